// assert in device code. A format and its values may follow the condition.
// Like <assert.h>, this has no include guard: it replaces whichever assert came before.
#include <assert.h>

#include "utils/debug/asc_printf.h"

#undef assert
#undef ascendc_assert
#undef PYACL_ASSERT

#if defined(NDEBUG) || (defined(ASCENDC_DUMP) && !ASCENDC_DUMP)
#define PYACL_ASSERT(...) static_cast<void>(0)
#else
#define PYACL_ASSERT(text, ...)         \
  (::pyacl::holds(__VA_ARGS__) ? void() \
                               : ::pyacl::assert_failed(text, __FILE__, __LINE__, __func__))
#endif
#define assert(...) PYACL_ASSERT(#__VA_ARGS__, __VA_ARGS__)
#define ascendc_assert(...) PYACL_ASSERT(#__VA_ARGS__, __VA_ARGS__)

#ifndef PYACL_HAS_HOLDS
#define PYACL_HAS_HOLDS
namespace pyacl {

template <class Condition, class... Message>
constexpr bool holds(const Condition& condition, Message... message) {
  if (static_cast<bool>(condition)) return true;
  if constexpr (sizeof...(message) > 0) pyacl::printf(message...);
  return false;
}

}  // namespace pyacl
#endif
