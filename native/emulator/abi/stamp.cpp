// Refusing kernels that were built for another ABI. They would pass enum values and structs that
// mean something else to this library.
#include "abi/stamp.h"

#include <errno.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "abi/guard.h"
#include "pyacl/abi_stamp.h"
#include "pyacl/launch.h"

using namespace emu;

namespace {

// The ELF notes of one program or library. Each object of device code has a note that leads to its
// instrumented build, and one from pyacl/prelude.h with its stamp. The linker keeps them all.
class StampNotes {
 public:
  void read(std::string_view segment, size_t alignment) {
    using namespace std::string_view_literals;
    const size_t step = alignment == 8 ? 8 : 4;
    const auto padded = [&](size_t bytes) { return (bytes + step - 1) / step * step; };
    for (ElfW(Nhdr) note; segment.size() >= sizeof note;) {
      std::memcpy(&note, segment.data(), sizeof note);
      const size_t start = padded(sizeof note + note.n_namesz), end = start + note.n_descsz;
      if (end > segment.size()) return;
      const std::string_view name = segment.substr(sizeof note, note.n_namesz);
      if (name == "pyacl.c\0"sv) ++objects_;
      if (name == "pyacl.a\0"sv) {
        ++stamps_;
        has_other_stamp_ |= segment.substr(start, note.n_descsz) != PYACL_ABI_STAMP;
      }
      segment.remove_prefix(std::min(padded(end), segment.size()));
    }
  }

  bool is_stale() const { return has_other_stamp_ || stamps_ < objects_; }

 private:
  size_t objects_ = 0;
  size_t stamps_ = 0;
  bool has_other_stamp_ = false;
};

constexpr const char* kRebuild =
    "has kernels that were built for another version of the pyacl_gather emulator (this one's "
    "kernel ABI is " PYACL_ABI_STAMP "). Rebuild it, and every object and archive in it";

// What is no library has no notes here, and is left to the loader to refuse.
StampNotes notes_in_file(const char* path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const std::streamoff file_bytes = file.tellg();
  const auto read = [&](uint64_t offset, void* to, size_t bytes) {
    return bool(file.seekg(offset).read(static_cast<char*>(to), bytes));
  };
  StampNotes notes;
  ElfW(Ehdr) header;
  if (!read(0, &header, sizeof header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    return notes;
  }
  for (size_t number = 0; number < header.e_phnum; ++number) {
    ElfW(Phdr) segment;
    if (!read(header.e_phoff + number * sizeof segment, &segment, sizeof segment)) break;
    if (segment.p_type != PT_NOTE || segment.p_filesz > uint64_t(file_bytes)) continue;
    std::string content(segment.p_filesz, '\0');
    if (read(segment.p_offset, content.data(), content.size()))
      notes.read(content, segment.p_align);
  }
  return notes;
}

int exit_if_stale(dl_phdr_info* module, size_t, void*) {
  StampNotes notes;
  for (size_t number = 0; number < module->dlpi_phnum; ++number) {
    const ElfW(Phdr) & segment = module->dlpi_phdr[number];
    if (segment.p_type != PT_NOTE) continue;
    const auto* start = reinterpret_cast<const char*>(module->dlpi_addr + segment.p_vaddr);
    notes.read({start, segment.p_memsz}, segment.p_align);
  }
  if (!notes.is_stale()) return 0;
  // A constructor cannot make the loading fail, and a program may ignore a launch that is refused.
  const char* name = *module->dlpi_name ? module->dlpi_name : program_invocation_name;
  std::fprintf(stderr, "error: %s %s.\n", name, kRebuild);
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

// This runs before the constructors of whatever links the emulator.
[[gnu::constructor]] void require_abi_at_start() { pyacl::require_abi(); }

}  // namespace

void pyacl::require_abi() noexcept { dl_iterate_phdr(exit_if_stale, nullptr); }

bool emu::abi::has_stale_kernels(const char* path) { return notes_in_file(path).is_stale(); }

// For Python, which asks before it loads a library, so that it can raise an error and go on.
extern "C" aclError pyaclEmuCheckAbi(const char* path) {
  return abi::guarded(__func__, [&] {
    if (abi::has_stale_kernels(abi::non_null(path, "path")))
      fail(ACL_ERROR_INVALID_PARAM, kRebuild);
  });
}
