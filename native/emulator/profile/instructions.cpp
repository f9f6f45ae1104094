// The part of BlockProfiler that times copies and vector instructions.
#include "profile/block.h"
#include "simd/elements.h"

namespace emu::profile {

void BlockProfiler::on_instruction(Op op, pyacl::simd::Type type, size_t elements) {
  InstructionCount& count = instructions_[static_cast<int>(op)];
  ++count.calls;
  count.elements += elements;
  const size_t repeats = std::exchange(next_repeats_, 0);
  const Pipe pipe = pyacl::simd::instruction(op).pipe;
  if (pipe == Pipe::kScalar || pyacl::simt_threads.count) return;  // Its access says the rest.
  const Line* const line = line_here();
  catch_up(line);
  if (!is_in_vector_function_) work(Pipe::kScalar, Cost::issue, 1, line);
  instruction_.emplace(Instruction{op, type, pipe, line, elements, repeats});
}

void BlockProfiler::finish_instruction() {
  LineProfile& line = profile_of(instruction_->line);
  instruction_->pipe == Pipe::kVector ? finish_vector(*instruction_, line)
                                      : finish_copy(*instruction_, line);
  instruction_.reset();
}

void BlockProfiler::finish_vector(Instruction& instruction, LineProfile& line) {
  const Costs& costs = launch_->costs;
  const uint64_t lanes = pyacl::simd::kVectorBytes / std::max<size_t>(size_of(instruction.type), 1);
  const uint64_t repeats =
      std::max({instruction.repeats, (instruction.elements + lanes - 1) / lanes,
                uint64_t{is_in_vector_function_}});
  const uint32_t turns = instruction.banks.turns(block_->arch, repeats);
  ++line.counters.vector_instructions;
  line.counters.vector_active_lanes += instruction.elements;
  line.counters.vector_lanes += repeats * lanes;
  line.counters.ub_bank_conflicts += repeats * (turns - 1);

  const double unhindered =
      std::max<double>(repeats * cycles_per_repeat(instruction.op, instruction.type),
                       instruction.banks.least_cycles());
  const double cycles = std::max<double>(unhindered, repeats * turns);
  const Cost cycle = is_in_vector_function_ ? Cost::register_cycle : Cost::vector_cycle;
  line.conflict_ps += LineProfile::picoseconds((cycles - unhindered) * costs[int(cycle)]);
  Time time;
  time.add(costs, cycle, cycles);
  time.add(costs, Cost::vector_start, !is_in_vector_function_);
  add_division(time, costs, instruction.op, instruction.type, repeats);
  work(Pipe::kVector, time, instruction.line);
}

void BlockProfiler::finish_copy(const Instruction& copy, LineProfile& line) {
  const Costs& costs = launch_->costs;
  const bool is_in = copy.pipe == Pipe::kMte2;
  Counters& counters = line.counters;
  ++(is_in ? counters.aiv_mte2_instructions : counters.aiv_mte3_instructions);
  (is_in ? counters.mte2_bytes : counters.mte3_bytes) += copy.bytes;
  (is_in ? counters.mte2_bursts : counters.mte3_bursts) += copy.bursts;

  Time starting, moving, latency;
  starting.add(costs, Cost::copy_start, 1);
  starting.add(costs, Cost::burst, copy.bursts);
  // The cores share L2 and GM, and each has a limit of its own.
  const auto move = [&](Cost shared, double bytes) {
    const bool is_own = costs[int(Cost::core_byte)] > costs[int(shared)] * launch_->active_cores;
    moving.add(costs, is_own ? Cost::core_byte : shared,
               is_own ? bytes : bytes * launch_->active_cores);
  };
  move(Cost::gm_byte, copy.missed_bytes);
  move(Cost::l2_byte, copy.bytes - std::min(copy.bytes, copy.missed_bytes));
  latency.add(costs, Cost::copy_latency, 1);
  work(copy.pipe, overlapped(starting, moving), copy.line, &latency);
}

}  // namespace emu::profile
