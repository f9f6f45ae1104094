// Faults where instructions of two pipes share bytes of UB and nothing orders them.
//
// This runs without the checker, so it must be cheap. It remembers only the latest few ranges of
// each pipe, and where it is in doubt it assumes that a flag is there.
#pragma once

#include "aicore/pipe_order.h"

namespace emu {

class MissingFlags {
 public:
  using Access = pyacl::Access;
  using Pipe = pyacl::Pipe;

  void enter_block() { order_.finish_all(); }
  template <Pipe kPipe>
  void access(bool writes, uintptr_t begin, uintptr_t end, const char* api);
  void on_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id) {
    if (pyacl::this_block().scalar_ub.end) follow_scalars();
    order_.on_event(event, from, to, id);
  }
  void follow_scalars();
  // Scalar code may poll for the end of SIMT threads.
  void after_threads() { order_.assume_flag(Pipe::kVector, Pipe::kScalar); }

 private:
  struct Use {
    uintptr_t begin, end;
    const char* api;
    bool writes;
  };

  static constexpr uint32_t kUses = 32;

  // A use's number says where it is kept.
  Use& use(Pipe pipe, uint32_t number) { return uses_[int(pipe) - 1][number % kUses]; }
  const Use* conflict(Pipe earlier, Pipe later, bool writes, uintptr_t begin, uintptr_t end);
  void restart();
  [[noreturn]] static void fail(Pipe earlier, const Use& first, Pipe later, Use second);

  PipeOrder order_;
  Use uses_[PipeOrder::kPipes - 1][kUses] = {};
};

}  // namespace emu

namespace pyacl {

// The SIMD library keeps the flags, and defines this.
void require_no_flag_left_set();

}  // namespace pyacl
