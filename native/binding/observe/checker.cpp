#include "observe/checker.h"

#include <cstring>

#include "stream/context.h"

namespace pg {
namespace {

void list_arrays() {
  for (Context* context : Context::all()) {
    context->device_pool.show_cache_to_checker();
    context->pinned_pool.show_cache_to_checker();
  }
  const std::lock_guard lock(state_mutex());
  for (const auto& [handle, object] : objects()) {
    const auto* block = dynamic_cast<const Block*>(object.get());
    if (block && !block->is_borrowed()) checker->lend(block->address(), block->bytes(), true);
  }
}

}  // namespace

void CheckedSubmission::tell(const std::vector<Access>& accesses, const char* label) {
  std::vector<pyaclEmuRange> views;
  size_t item_size = 0;
  for (const Access& access : accesses) {
    if (access.is_implied) continue;
    views.push_back({access.address(), access.bytes()});
    item_size = access.region.item_size;
  }
  checker->setViews(views.data(), views.size());

  constexpr std::string_view kPlace = ", queued at ";
  const char* place = label ? std::strstr(label, kPlace.data()) : nullptr;
  const char* colon = place ? std::strrchr(place, ':') : nullptr;
  if (!colon) return;
  checker->setCaller(std::string(place + kPlace.size(), colon).c_str(), std::atoi(colon + 1),
                     item_size);
}

void CheckedSubmission::forget() {
  checker->setViews(nullptr, 0);
  checker->setCaller(nullptr, 0, 0);
}

}  // namespace pg

using namespace pg;

const volatile char* pg_bind_checker(void* get_table) {
  checker = reinterpret_cast<decltype(&pyaclEmuGetChecker)>(get_table)();
  checker->introduce(list_arrays);
  return checker_is_on = checker->isOn;
}

void pg_tell_checker(const char* file, int line, size_t item_size, bool is_relay) {
  checker->setCaller(file, line, item_size);
  checker->changeModes(is_relay ? PYACL_EMU_RELAY : 0, PYACL_EMU_RELAY);
}
