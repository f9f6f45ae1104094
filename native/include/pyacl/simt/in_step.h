// Runs a strided loop one round at a time over a row of threads, so that neighbours share their
// cache lines. rewrite/in_step.py chooses the loops, and spells a function of SIMT threads thus:
//
//   in_step(trial, [=](Turn& turn, dim3 threadIdx, ...) {
//     const int row = turn.once(0, [&] { return index[blockIdx.x]; });
//     int i = threadIdx.x;
//     if (turn.resume(1, i)) for (; i < n; ({ i += stride; if (turn.pause(1, i)) return; })) body;
//     if (turn.leave(1, i)) return;
//     rest;
//   });
//
// The first thread to start in a row runs ahead: it calls that for each thread and round. Then each
// thread starts as usual, and goes on from where it was left. So only `rest` may wait for other
// threads.
#pragma once

#include "pyacl/builtins.h"

#define PYACL_INLINE __attribute__((always_inline))

namespace pyacl {

enum class Progress : uint8_t { kRowIsFresh, kFresh, kInLoop, kPastLoop, kReturned };

// What the threads of a block keep between their turns.
struct Row {
  static constexpr int kSlots = 16;
  Progress progress[kMostThreads];
  // The spare elements keep a thread's slots in different sets of the cache.
  uint64_t slots[kSlots][kMostThreads + 40];
};
extern PYACL_PER_CORE Row* simt_row;

// Divides by multiplying, which is several times faster, and exact for operands of 32 bits.
struct Reciprocal {
  uint64_t divisor, factor;
  uint64_t limit;  // For dividends. 0 if there is no factor.
};

template <class T>
PYACL_INLINE inline Reciprocal reciprocal_of(T value) {
  const auto divisor = static_cast<uint64_t>(value);
  if (divisor - 1 >= UINT32_MAX) return {divisor, 0, 0};
  return {divisor, UINT64_MAX / divisor, uint64_t{1} << 32};
}

void divided_by_zero(const char* file, unsigned line);

template <class T>
struct Divisor {
  template <bool kRemainder, class A>
  PYACL_INLINE auto divide(A dividend) const {
    using Result = decltype(dividend / value);
    const Result left = dividend, right = value;
    const auto wide = static_cast<uint64_t>(left);
    if (__builtin_expect(wide < by.limit && static_cast<uint64_t>(value) == by.divisor, 1)) {
      __extension__ const auto product = static_cast<unsigned __int128>(wide + 1) * by.factor;
      const auto quotient = static_cast<uint64_t>(product >> 64);
      return static_cast<Result>(kRemainder ? wide - quotient * by.divisor : quotient);
    }
    if (right == 0) divided_by_zero(file, line);
    return kRemainder ? left % right : left / right;
  }

  template <class A>
  PYACL_INLINE friend auto operator/(A dividend, Divisor self) {
    if constexpr (std::is_integral_v<A> && sizeof(A) <= 8) {
      return self.divide<false>(dividend);
    } else {
      return dividend / self.value;
    }
  }

  template <class A>
  PYACL_INLINE friend auto operator%(A dividend, Divisor self) {
    if constexpr (std::is_integral_v<A> && sizeof(A) <= 8) {
      return self.divide<true>(dividend);
    } else {
      return dividend % self.value;
    }
  }

  T value;
  Reciprocal by;
  const char* file;
  unsigned line;
};

// One call of the rewritten function. Its constraints fail the compile, which is then tried again
// without this rewriting.
struct Turn {
  // A pointer might lead into the frame of an earlier turn.
  template <class Result, class... T>
  using ForNumbers = std::enable_if_t<
      (((std::is_arithmetic_v<T> || std::is_enum_v<T>) && sizeof(T) <= sizeof(uint64_t)) && ...),
      Result>;

  PYACL_INLINE bool is_fresh() const { return from == Progress::kFresh; }

  // An initial value that might differ if it were worked out again.
  template <class Initial>
  PYACL_INLINE auto once(int number, Initial initial)
      -> ForNumbers<decltype(initial()), decltype(initial())> {
    using T = decltype(initial());
    if (!is_fresh()) return slot<T>(number);
    return is_ahead ? slot<T>(number) = initial() : initial();
  }

  // These three take the variables that change, and the number of the first one's slot.

  template <class... T>
  PYACL_INLINE ForNumbers<bool, T...> resume([[maybe_unused]] int number, T&... variables) {
    if (!is_fresh()) ((variables = slot<T>(number++)), ...);
    return from != Progress::kPastLoop;
  }

  template <class... T>
  PYACL_INLINE bool pause([[maybe_unused]] int number, T... variables) {
    if (is_ahead) ((slot<T>(number++) = variables), ...);
    to = Progress::kInLoop;
    return is_ahead;
  }

  template <class... T>
  PYACL_INLINE bool leave(int number, T... variables) {
    pause(number, variables...);
    to = Progress::kPastLoop;
    return is_ahead;
  }

  // Stands for a parameter on the right of / or %.
  template <class T>
  PYACL_INLINE Divisor<T> divisor(int number, T value, const char* file = __builtin_FILE(),
                                  unsigned line = __builtin_LINE()) const {
    return {value, is_ahead ? reciprocals[number] : Reciprocal{}, file, line};
  }

  template <class T>
  PYACL_INLINE T& slot(int number) {
    return static_cast<T*>(static_cast<void*>(row->slots[number]))[thread];
  }

  Row* row;
  const Reciprocal* reciprocals;
  size_t thread;
  bool is_ahead;
  Progress from;
  Progress to = Progress::kReturned;
};

// The calling thread goes first, for `trial` rounds. If its loop ends by then, the threads run one
// by one, which is faster while each touches few lines. Otherwise the others run in step. One that
// leaves the loop takes those above it out of step, since they usually leave it too.
template <class Body, class... Divisors>
[[gnu::noinline]] void run_ahead(size_t trial, const Body body, Divisors... divisors) {
  // A tile takes one thread of each cache line first, so that their misses overlap.
  constexpr size_t kTile = 512, kLine = 16;
  // Copies, which no store through a kernel's pointer can change.
  const dim3 first = builtins::threadIdx, block = builtins::blockIdx;
  const dim3 shape = builtins::blockDim, grid = builtins::gridDim;
  const Reciprocal reciprocals[] = {reciprocal_of(divisors)..., {}};
  Row* const row = simt_row;
  const size_t row_start = index_in(shape, first) - first.x;
  size_t low = first.x, high = low + 1, skipped = SIZE_MAX;

  const auto run_tile = [&](size_t start, Progress from) PYACL_INLINE {
    size_t stop = start + kTile < high ? start + kTile : high;
    for (size_t lane = start; lane < start + kLine && lane < stop; ++lane) {
      for (size_t thread = lane; thread < stop; thread += kLine) {
        if (__builtin_expect(thread == skipped, 0)) continue;
        builtins::threadIdx.x = static_cast<uint32_t>(thread);
        __asm__ volatile("" : : "m"(builtins::threadIdx.x));  // As in thread_loop.
        Turn turn{row, reciprocals, row_start + thread, true, from};
        body(turn, dim3(static_cast<uint32_t>(thread), first.y, first.z), block, shape, grid);
        if (turn.to != from) row->progress[turn.thread] = turn.to;
        if (__builtin_expect(turn.to != Progress::kInLoop, 0)) stop = high = thread;
      }
    }
  };

  __builtin_memset(row->progress + row_start, static_cast<int>(Progress::kFresh), shape.x);
  for (size_t round = 0; low < high; ++round) {
    for (size_t start = low; start < high; start += kTile) {
      round == 0 || round == trial ? run_tile(start, Progress::kFresh)
                                   : run_tile(start, Progress::kInLoop);
    }
    if (round + 1 == trial && low < high) skipped = low, low = 0, high = shape.x;
    low += low == skipped;
  }
  builtins::threadIdx.x = first.x;
}

template <class Body, class... Divisors>
PYACL_INLINE inline void in_step([[maybe_unused]] size_t trial, const Body& body,
                                 [[maybe_unused]] Divisors... divisors) {
  Turn turn{nullptr, nullptr, 0, false, Progress::kFresh};
  if constexpr (!kIsInstrumented) {
    turn.row = simt_row;
    turn.thread = index_in(builtins::blockDim, builtins::threadIdx);
    if (turn.row->progress[turn.thread] == Progress::kRowIsFresh) {
      run_ahead(trial, body, divisors...);
    }
    turn.from = turn.row->progress[turn.thread];
    if (turn.from == Progress::kReturned) return;
  }
  body(turn, builtins::threadIdx, builtins::blockIdx, builtins::blockDim, builtins::gridDim);
}

}  // namespace pyacl

#undef PYACL_INLINE
