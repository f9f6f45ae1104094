// The order between the pipes of one core, and the accesses to UB that lack it.
#pragma once

#include "aicore/mapping.h"
#include "aicore/observer.h"
#include "aicore/pipe_order.h"
#include "check/footprint.h"

namespace emu::check {

using emu::name_of;
using pyacl::Pipe;

// One access to UB, as far as reports need it.
struct UbAccess {
  // The compiler orders some accesses of the tensor API, whose names start with a capital.
  bool is_tensor_api() const { return api && (*api <= 'Z' || *api == 'o'); }

  Pipe pipe;
  Access kind;
  const char* api;  // Null for a raw pointer.
  Actor actor;
};

struct Hazard {
  UbAccess earlier;
  size_t begin;
  size_t end;
};

// Fills in the words of a finding. `bytes` names the memory.
void explain_hazard(Finding& finding, const Run& run, const UbAccess& earlier,
                    const UbAccess& later, const std::string& bytes);

class Pipes {
 public:
  explicit Pipes(size_t ub_bytes) : memory_(ub_bytes / kCell * sizeof(Cell)) {}

  void enter_block(int arch);
  // Offsets count from the start of UB. Returns the first earlier access that may not be over.
  std::optional<Hazard> access(const UbAccess& access, size_t offset, size_t bytes);
  // For accesses to GM, whose memory the caller keeps track of.
  uint32_t issue(Pipe pipe) { return order_.issue(pipe); }
  bool is_over(Pipe pipe, uint32_t number, Pipe later) const {
    return order_.over(pipe, later) >= number;
  }
  bool has_auto_sync() const { return has_auto_sync_; }
  bool is_since_last_event(Pipe pipe, uint32_t number) const {
    return order_.is_since_last_event(pipe, number);
  }
  // For an access of a SIMT thread.
  uint32_t issue_for_thread();
  void turn_auto_sync_off() { has_auto_sync_ = false; }
  void on_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id, Footprint& footprint,
                const Actor& actor);
  void report_flags_left_set(Footprint& footprint);
  // Goes on as if a hazard had been mended, so that one missing flag is one finding.
  void assume_flag(Pipe from, Pipe to) { order_.assume_flag(from, to); }
  // Scalar code may be polling for the end of the SIMT threads so far, but of no other work.
  void assume_threads_are_over();
  void mark_vector_function(bool is_entered);
  void mark_instruction() { instruction_start_ = order_.latest(Pipe::kVector); }
  bool is_in_vector_function() const { return function_start_ != kNever; }

 private:
  static constexpr int kPipes = PipeOrder::kPipes, kFlagIds = PipeOrder::kFlagIds;
  static constexpr size_t kCell = 32;
  static constexpr uint32_t kNever = UINT32_MAX;

  // For 32 bytes of UB: the latest write of each pipe, and then its latest read.
  struct Cell {
    uint32_t number[2 * kPipes];
    uint32_t bytes[2 * kPipes];  // One bit for each.
    uint32_t access[2 * kPipes];
  };

  struct Flag {
    Actor setter;
    bool is_set;
  };

  uint32_t own_limit(const UbAccess& access, bool against_reads) const;
  bool is_ordered_by_compiler(const UbAccess& earlier, uint32_t number, const UbAccess& later);
  uint32_t remember(const UbAccess& access);

  int arch_ = 0;
  bool has_auto_sync_ = true;
  GuardedMapping memory_;  // Most of it is never touched.
  Cell* const cells_ = reinterpret_cast<Cell*>(memory_.start());
  std::vector<UbAccess> accesses_;
  PipeOrder order_;
  uint32_t operation_start_ = 0;    // A vector operation is its reads, and then a write.
  uint32_t instruction_start_ = 0;  // An instruction may be many operations.
  uint32_t function_start_ = kNever;
  PipeOrder::Counts
      over_with_threads_{};  // What is over once the latest access of a SIMT thread is.
  Flag flags_[kPipes][kPipes][kFlagIds] = {};
};

}  // namespace emu::check
