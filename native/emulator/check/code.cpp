// _toolchain/emulator/instrumented.py writes the notes and tables that are read here.
#include "check/code.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "aicore/modules.h"
#include "device/arena.h"
#include "device/error.h"
#include "device/handles.h"

namespace emu::check {
namespace {

constexpr char kNoteName[] = "pyacl.c";
constexpr uint32_t kInstrumentedNote = 1;
constexpr uint32_t kFailureNote = 2;  // Its content is text.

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

struct InstrumentedBuild {
  Relative<char> code, code_end;
  Relative<Site> sites;
  uint32_t site_count;
  Relative<EntryPair> entries;
  uint32_t entry_count;
};

// There is a note for each file of device code in the module.
template <class Content>
std::vector<const Content*> notes_around(const void* address, uint32_t type) {
  std::vector<const Content*> notes;
  const Module module = module_at(address);
  for (const auto& segment : module) {
    if (segment.p_type != PT_NOTE || segment.p_align != 4) continue;
    const char* next = reinterpret_cast<const char*>(module.base + segment.p_vaddr);
    for (const char* const end = next + segment.p_memsz; next < end;) {
      const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(next);
      const char* name = next + sizeof *note;
      const char* content = name + round_up(note->n_namesz, 4);
      if (note->n_type == type && note->n_namesz == sizeof kNoteName &&
          std::memcmp(name, kNoteName, sizeof kNoteName) == 0) {
        notes.push_back(reinterpret_cast<const Content*>(content));
      }
      next = content + round_up(note->n_descsz, 4);
    }
  }
  return notes;
}

std::vector<const InstrumentedBuild*> instrumented_builds_around(const void* address) {
  return notes_around<InstrumentedBuild>(address, kInstrumentedNote);
}

const Site* site_up_to(const void* address) {
  for (const InstrumentedBuild* instrumented : instrumented_builds_around(address)) {
    if (address < instrumented->code.get() || address >= instrumented->code_end.get()) continue;
    const Site* first = instrumented->sites.get();
    const Site* after = std::partition_point(
        first, first + instrumented->site_count,
        [&](const Site& site) { return site.return_address.get() <= address; });
    if (after != first) return after - 1;
  }
  return nullptr;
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

pyacl::Entry instrumented_entry_of(pyacl::Entry entry) {
  for (const InstrumentedBuild* instrumented :
       instrumented_builds_around(reinterpret_cast<const void*>(entry))) {
    for (uint32_t i = 0; i < instrumented->entry_count; ++i) {
      if (instrumented->entries.get()[i].plain == entry)
        return instrumented->entries.get()[i].checked;
    }
  }
  return nullptr;
}

const char* instrumenting_failure(pyacl::Entry entry) {
  const auto failures = notes_around<char>(reinterpret_cast<const void*>(entry), kFailureNote);
  return failures.empty() ? nullptr : failures.front();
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

}  // namespace emu::check
