// _toolkit/emulator_build/twin.py writes the notes and tables that are read here.
#include "check/code.h"

#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <sstream>

#include "device/arena.h"
#include "device/error.h"
#include "device/handles.h"

namespace emu::check {
namespace {

constexpr char kNoteName[] = "pyacl.c";
constexpr uint32_t kNoteVersion = 1;

template <class T>
struct Relative {
  const T* get() const {
    return reinterpret_cast<const T*>(reinterpret_cast<uintptr_t>(this) + offset);
  }
  int32_t offset;
};

struct Site {
  Relative<char> return_address, file;
  int32_t line;
};

struct EntryPair {
  pyacl::Entry plain, checked;
};

struct Twin {
  Relative<char> code, code_end;
  Relative<Site> sites;
  uint32_t site_count;
  Relative<EntryPair> entries;
  uint32_t entry_count;
};

struct Module {
  bool holds(const void* address) const {
    return std::any_of(segments, segments + count, [&](const ElfW(Phdr) & segment) {
      const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - base - segment.p_vaddr;
      return segment.p_type == PT_LOAD && offset < segment.p_memsz;
    });
  }

  uintptr_t base = 0;
  const char* path = nullptr;
  const ElfW(Phdr) * segments = nullptr;
  size_t count = 0;
};

Module module_at(const void* address) {
  std::pair<const void*, Module> search{address, {}};
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* data) -> int {
        auto& [wanted, found] = *static_cast<decltype(search)*>(data);
        const Module module{info->dlpi_addr, info->dlpi_name, info->dlpi_phdr, info->dlpi_phnum};
        if (module.holds(wanted)) found = module;
        return found.count != 0;
      },
      &search);
  return search.second;
}

// There is one for each file of device code in the module.
std::vector<const Twin*> twins_around(const void* address) {
  std::vector<const Twin*> twins;
  const Module module = module_at(address);
  for (const auto* segment = module.segments; segment != module.segments + module.count;
       ++segment) {
    if (segment->p_type != PT_NOTE || segment->p_align != 4) continue;
    const char* next = reinterpret_cast<const char*>(module.base + segment->p_vaddr);
    for (const char* const end = next + segment->p_memsz; next < end;) {
      const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(next);
      const char* name = next + sizeof *note;
      const char* content = name + round_up(note->n_namesz, 4);
      if (note->n_type == kNoteVersion && note->n_namesz == sizeof kNoteName &&
          std::memcmp(name, kNoteName, sizeof kNoteName) == 0) {
        twins.push_back(reinterpret_cast<const Twin*>(content));
      }
      next = content + round_up(note->n_descsz, 4);
    }
  }
  return twins;
}

const Site* site_up_to(const void* address) {
  for (const Twin* twin : twins_around(address)) {
    if (address < twin->code.get() || address >= twin->code_end.get()) continue;
    const Site* first = twin->sites.get();
    const Site* after = std::partition_point(
        first, first + twin->site_count,
        [&](const Site& site) { return site.return_address.get() <= address; });
    if (after != first) return after - 1;
  }
  return nullptr;
}

// Empty if the program cannot be run.
std::string output_of(std::vector<std::string> command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return {};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child;
  const bool started =
      posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string text;
  char piece[512];
  for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(ends[0], piece, sizeof piece))) > 0;) {
    text.append(piece, size);
  }
  close(ends[0]);
  if (started) TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  return text;
}

// With the calls that were inlined there, the innermost first.
std::vector<const Line*> debug_lines(const void* return_address) {
  std::vector<const Line*> lines;
  const Module module = module_at(return_address);
  if (!module.count) return lines;
  const std::string path = *module.path ? module.path : concat("/proc/", getpid(), "/exe");
  const char* offset = static_cast<const char*>(return_address) - module.base - 1;
  std::istringstream answer(
      output_of({"addr2line", "-i", "-e", path, concat(static_cast<const void*>(offset))}));
  for (std::string text; std::getline(answer, text);) {
    const size_t colon = text.rfind(':');
    const int number = colon == text.npos ? 0 : std::atoi(&text[colon + 1]);
    const bool is_ours = text.find("/include/pyacl/") != text.npos;
    if (number > 0 && !is_ours) lines.push_back(line_at(text.substr(0, colon), number));
  }
  return lines;
}

}  // namespace

const Line* line_at(const std::string& file, int number) {
  struct Known {
    std::mutex mutex;
    std::map<std::pair<std::string, int>, Line> lines;
  };
  Known& known = immortal<Known>();
  const std::lock_guard lock(known.mutex);
  return &known.lines.try_emplace({file, number}, Line{file, number}).first->second;
}

std::string to_text(const Line& line) {
  return concat(line.file.substr(line.file.rfind('/') + 1), ":", line.number);
}

pyacl::Entry twin_of(pyacl::Entry entry) {
  for (const Twin* twin : twins_around(reinterpret_cast<const void*>(entry))) {
    for (uint32_t i = 0; i < twin->entry_count; ++i) {
      if (twin->entries.get()[i].plain == entry) return twin->entries.get()[i].checked;
    }
  }
  return nullptr;
}

const Line* line_of_call(const void* return_address) {
  const Site* site = site_up_to(return_address);
  if (!site || site->return_address.get() != return_address) return nullptr;
  return line_at(site->file.get(), site->line);
}

const Line* line_before(const void* instruction) {
  const Site* site = site_up_to(instruction);
  return site ? line_at(site->file.get(), site->line) : nullptr;
}

// It reads the gaps between variables too.
[[gnu::no_sanitize_address]] bool module_holds_value(pyacl::Entry entry, uintptr_t first,
                                                     uintptr_t last) {
  const Module module = module_at(reinterpret_cast<const void*>(entry));
  for (const auto* segment = module.segments; segment != module.segments + module.count;
       ++segment) {
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
    const auto* words =
        reinterpret_cast<const uintptr_t*>(round_up(module.base + segment->p_vaddr, 8));
    for (size_t i = 0; i < segment->p_memsz / sizeof *words; ++i) {
      if (words[i] >= first && words[i] <= last) return true;
    }
  }
  return false;
}

HostFrames host_frames() {
  struct Walk {
    HostFrames frames{};
    size_t count = 0;
  } walk;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        static const Module emulator = module_at(reinterpret_cast<const void*>(host_frames));
        auto& [frames, count] = *static_cast<Walk*>(data);
        const void* address = reinterpret_cast<const void*>(_Unwind_GetIP(context));
        if (!emulator.holds(address)) frames[count++] = address;
        return count == frames.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &walk);
  return walk.frames;
}

bool in_same_module(const void* a, const void* b) { return module_at(a).holds(b); }

bool is_in_libffi(const void* address) {
  const char* path = module_at(address).path;
  // Some builds of Python link it into the extension.
  return path && (std::strstr(path, "/libffi") || std::strstr(path, "/_ctypes."));
}

const Line* line_of_frames(const HostFrames& frames, int skip) {
  for (const void* frame : frames) {
    if (!in_same_module(frames[0], frame)) break;
    for (const Line* line : debug_lines(frame)) {
      if (skip-- == 0) return line;
    }
  }
  return nullptr;
}

}  // namespace emu::check
