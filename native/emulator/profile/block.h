// Watches one block on its core: counts what it does, and advances the clocks of its pipes.
#pragma once

#include <optional>

#include "aicore/core.h"
#include "check/user_lines.h"
#include "profile/clocks.h"
#include "profile/vector_cost.h"
#include "profile/warps.h"

namespace emu::profile {

class BlockProfiler final : public Observer {
 public:
  explicit BlockProfiler(Core& core);

 private:
  void on_block_start(Kernel& kernel, pyacl::Block& block) override;
  void on_block_end(const BlockEnd& end) override;
  void on_repeats(size_t count) override { next_repeats_ = count; }
  void on_instruction(Op op, pyacl::simd::Type type, size_t elements) override;
  void on_access(pyacl::Space space, Access kind, Pipe pipe, const volatile void* address,
                 size_t bytes, const char* api) override;
  void on_operand_piece(Access, const char*, const void* start, const void*, size_t) override;
  void on_raw_access(Access kind, const void* address, size_t bytes, const void* frame) override;
  void on_raw_copy(void* dst, const void* src, size_t bytes, const void* frame) override;
  void on_note(pyacl::Note note, const void* address) override;
  void on_pipe_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id) override;
  void on_thread_barrier(const char* file, int line, bool is_first) override;
  void on_threads_start(uint32_t count) override;
  void on_warp_meeting(uint32_t) override { warps().flush(); }
  void on_signal_sent(const void* signal, uint32_t round) override;
  void on_signal_received(const void* signal, uint32_t round) override;

  // Its accesses follow it, so it is judged when the next thing happens.
  struct Instruction {
    Op op;
    pyacl::simd::Type type;
    Pipe pipe;
    const Line* line;
    uint64_t elements, repeats;
    uint64_t bytes = 0, bursts = 0, missed_bytes = 0;
    BankUse banks{};
  };

  Warps& warps() { return *warps_; }
  const Line* line_here() {
    return user_lines_.innermost(launch_->instrumented ? __builtin_frame_address(0) : nullptr);
  }
  LineProfile& profile_of(const Line* line);
  // Ends what is under way, before scalar code does something.
  void catch_up(const Line* line);
  void finish_instruction();
  void finish_vector(Instruction& instruction, LineProfile& line);
  void finish_copy(const Instruction& instruction, LineProfile& line);
  void work(Pipe pipe, Cost cost, double amount, const Line* line);
  void work(Pipe pipe, const Time& time, const Line* line, const Time* latency = nullptr);
  void scalar_access(Access kind, const void* address, size_t bytes, const Line* line, bool waits);
  void thread_access(Warps::Place place, const void* address);
  void note_atomic(const void* address, bool is_posted, const Line* line);
  void note_ub(const void* address, size_t bytes);
  void hand_in();

  Core& core_;
  const pyacl::Range gm_;
  const std::array<pyacl::Range, 2> stacks_;
  std::shared_ptr<Launch> launch_;
  pyacl::Block* block_ = nullptr;
  check::UserLines user_lines_;

  LineProfiles lines_;
  std::map<Flag, Waits> waits_;
  InstructionCounts instructions_{};
  std::unordered_map<uintptr_t, Atomics> atomics_;
  uint64_t ub_end_ = 0;
  uint32_t most_threads_ = 0;

  PipeClocks clocks_;
  BlockTraffic traffic_;
  std::optional<Warps> warps_;
  const Line* threads_line_ = nullptr;
  std::optional<Instruction> instruction_;
  uint64_t operations_ = 0;  // Those that have been accounted for.
  uint64_t operations_before_ = 0;
  size_t next_repeats_ = 0;
  bool is_in_vector_function_ = false, drops_result_ = false, is_loosely_aligned_ = false;
  // What each pipe has written in UB since the scalar pipe last waited for it.
  std::array<std::pair<uintptr_t, uintptr_t>, kPipes> written_{};
};

}  // namespace emu::profile
