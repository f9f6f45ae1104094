#include "profile/instruction_count.h"

#include <array>
#include <atomic>
#include <mutex>

#include "device/error.h"
#include "device/handles.h"
#include "pyacl/simd/instructions.h"
#include "simd/elements.h"

namespace emu::profile {
namespace {

using pyacl::simd::kInstructions;

struct Count {
  uint64_t calls;
  uint64_t elements;
  uint64_t cycles;
};
using Counts = std::array<Count, std::size(kInstructions)>;

struct Totals {
  std::atomic<bool> is_counting{false};
  std::mutex mutex;
  Counts counts{};
};

class BlockCount final : public Observer {
  void on_block_start(Kernel&, pyacl::Block& block) override {
    arch_ = block.arch;
    counts_ = {};
  }

  void on_instruction(Op op, pyacl::simd::Type type, size_t elements) override {
    Count& count = counts_[static_cast<int>(op)];
    ++count.calls;
    count.elements += elements;
    if (arch_ != 2201) return;
    const auto [of_16_bits, of_32_bits] = pyacl::simd::instruction(op).throughput;
    const size_t size = pyacl::simd::size_of(type);
    const size_t per_cycle = size == 2 ? of_16_bits : size == 4 ? of_32_bits : 0;
    if (per_cycle) count.cycles += (elements + per_cycle - 1) / per_cycle;
  }

  void on_block_end(const BlockEnd&) override {
    Totals& totals = immortal<Totals>();
    const std::lock_guard lock(totals.mutex);
    for (size_t i = 0; i < counts_.size(); ++i) {
      totals.counts[i].calls += counts_[i].calls;
      totals.counts[i].elements += counts_[i].elements;
      totals.counts[i].cycles += counts_[i].cycles;
    }
  }

  int arch_ = 0;
  Counts counts_{};
};

class CountPlugin final : public Plugin {
  bool watches(const Kernel&) const override { return immortal<Totals>().is_counting; }
  std::unique_ptr<Observer> make_observer(Core&) const override {
    return std::make_unique<BlockCount>();
  }
};

}  // namespace

const Plugin& instruction_counter() {
  static const CountPlugin instance;
  return instance;
}

void begin_instruction_count() {
  Totals& totals = immortal<Totals>();
  const std::lock_guard lock(totals.mutex);
  if (totals.is_counting.exchange(true)) {
    fail(ACL_ERROR_INVALID_PARAM, "instructions are being counted already. End that count first");
  }
  totals.counts = {};
}

std::string end_instruction_count() {
  Totals& totals = immortal<Totals>();
  const std::lock_guard lock(totals.mutex);
  if (!totals.is_counting.exchange(false)) {
    fail(ACL_ERROR_INVALID_PARAM, "no count has begun. Call pyaclEmuBeginInstructionCount first");
  }
  std::string report;
  for (size_t i = 0; i < totals.counts.size(); ++i) {
    const auto [calls, elements, cycles] = totals.counts[i];
    if (!calls) continue;
    report += concat(kInstructions[i].name, " ", name_of(kInstructions[i].pipe), " ", calls, " ",
                     elements, " ", cycles, "\n");
  }
  return report;
}

}  // namespace emu::profile
