#include "aicore/missing_flags.h"

#include <algorithm>

#include "aicore/observer.h"

namespace emu {
namespace {

// An instruction has up to so many operands, whose pieces come by turns.
constexpr uint32_t kMostOperands = 4;

}  // namespace

[[gnu::always_inline]] inline const MissingFlags::Use* MissingFlags::conflict(
    Pipe earlier, Pipe later, bool writes, uintptr_t begin, uintptr_t end) {
  const uint32_t latest = order_.latest(earlier);
  for (uint32_t left = std::min(latest - order_.over(earlier, later), kUses); left--;) {
    const Use& known = use(earlier, latest - left);
    if (known.begin < end && begin < known.end && (writes || known.writes)) return &known;
  }
  return nullptr;
}

// The compiler makes a tensor's scalar access wait for the pipes that use its bytes.
[[gnu::noinline]] void MissingFlags::follow_scalars() {
  const auto [begin, end] = std::exchange(pyacl::this_block().scalar_ub, {});
#pragma GCC unroll 3
  for (int number = 1; number < PipeOrder::kPipes; ++number) {
    const auto pipe = Pipe(number);
    const bool has_forgotten = order_.latest(pipe) - order_.over(pipe, Pipe::kScalar) > kUses;
    if (has_forgotten || conflict(pipe, Pipe::kScalar, true, begin, end)) {
      order_.assume_flag(pipe, Pipe::kScalar);
    }
  }
}

[[gnu::noinline, gnu::cold]] void MissingFlags::restart() { order_ = {}; }

[[gnu::noinline, gnu::cold]] void MissingFlags::fail(Pipe earlier, const Use& first, Pipe later,
                                                     Use second) {
  const auto ub = reinterpret_cast<uintptr_t>(pyacl::this_block().ub);
  pyacl::fault(
      "%s %s bytes [%td, %td) of UB on pipe %s, while %s may still be %s them on pipe %s. Put a "
      "flag from %s to %s between the two, or pass the tensor through a queue. The checker names "
      "both lines: use pg.check(), or set PYACL_GATHER_CHECK=1",
      second.api, second.writes ? "writes" : "reads",
      ptrdiff_t(std::max(first.begin, second.begin) - ub),
      ptrdiff_t(std::min(first.end, second.end) - ub), name_of(later), first.api,
      first.writes ? "writing" : "reading", name_of(earlier), name_of(earlier), name_of(later));
}

template <pyacl::Pipe kPipe>
[[gnu::always_inline]] inline void MissingFlags::access(bool writes, uintptr_t begin, uintptr_t end,
                                                        const char* api) {
#pragma GCC unroll 3
  for (int number = 1; number < PipeOrder::kPipes; ++number) {
    const auto other = Pipe(number);
    if (other == kPipe || order_.latest(other) == order_.over(other, kPipe)) continue;
    if (const Use* known = conflict(other, kPipe, writes, begin, end)) {
      fail(other, *known, kPipe, {begin, end, api, writes});
    }
  }
  const uint32_t latest = order_.latest(kPipe);
#pragma GCC unroll 4
  for (uint32_t back = 0; back < kMostOperands; ++back) {
    if (!order_.is_since_last_event(kPipe, latest - back)) break;
    Use& known = use(kPipe, latest - back);
    if (begin > known.end || begin < known.begin || writes != known.writes || api != known.api) {
      continue;
    }
    known.end = std::max(known.end, end);
    return;
  }
  use(kPipe, order_.issue(kPipe)) = {begin, end, api, writes};
  if (PipeOrder::may_overflow(latest)) restart();
}

}  // namespace emu

namespace pyacl {

template <Pipe kPipe>
void require_flags(Access kind, const volatile void* address, size_t bytes, const char* api) {
  const Block* const block = running_block;
  auto* const flags = block ? static_cast<emu::MissingFlags*>(block->flags) : nullptr;
  if (!flags || !bytes) return;
  if (block->scalar_ub.end) flags->follow_scalars();
  const auto begin = reinterpret_cast<uintptr_t>(address);
  flags->access<kPipe>(kind != Access::kRead, begin, begin + bytes, api);
}

template void require_flags<Pipe::kVector>(Access, const volatile void*, size_t, const char*);
template void require_flags<Pipe::kMte2>(Access, const volatile void*, size_t, const char*);
template void require_flags<Pipe::kMte3>(Access, const volatile void*, size_t, const char*);

}  // namespace pyacl
