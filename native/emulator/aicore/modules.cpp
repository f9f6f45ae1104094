#include "aicore/modules.h"

#include <utility>

#include "device/arena.h"

namespace emu {

pyacl::Range Module::segment_around(const void* address) const {
  for (const Segment& segment : *this) {
    const void* start = segment.p_type == PT_TLS ? thread_locals : nullptr;
    if (segment.p_type == PT_LOAD) start = reinterpret_cast<const void*>(base + segment.p_vaddr);
    const pyacl::Range range{start, segment.p_memsz};
    if (start && range.holds(address, 1)) return range;
  }
  return {};
}

// It reads the gaps between variables too.
[[gnu::no_sanitize_address]] bool Module::has_pointer_into(uintptr_t first, uintptr_t last) const {
  for (const Segment& segment : *this) {
    if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_W)) continue;
    const auto* words = reinterpret_cast<const uintptr_t*>(round_up(base + segment.p_vaddr, 8));
    for (size_t i = 0; i < segment.p_memsz / sizeof *words; ++i) {
      if (words[i] >= first && words[i] <= last) return true;
    }
  }
  return false;
}

Module module_at(const void* address) {
  std::pair<const void*, Module> search{address, {}};
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* data) -> int {
        auto& [wanted, found] = *static_cast<decltype(search)*>(data);
        const Module module{info->dlpi_addr, info->dlpi_name, info->dlpi_phdr, info->dlpi_phnum,
                            info->dlpi_tls_data};
        if (module.holds(wanted)) found = module;
        return found.count != 0;
      },
      &search);
  return search.second;
}

}  // namespace emu
