// How much of a launch's traffic stays in L2, and how much goes to GM.
//
// Blocks run at once on a device but by turns here. So each is given an equal share of L2, and what
// several blocks read of a small array counts once.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "pyacl/kernel_runtime.h"

namespace emu::profile {

constexpr uint64_t kLineBytes = 128;

// In bytes.
struct Traffic {
  double l2 = 0;
  double gm_reads = 0, gm_writes = 0;
  double missed = 0;  // What the blocks, each by itself, have taken to come from GM.
};

class LaunchTraffic {
 public:
  // For when all blocks have ended.
  Traffic total(uint64_t l2_bytes) const;

 private:
  friend class BlockTraffic;

  // Its counts are of lines.
  struct Array {
    explicit Array(pyacl::Range whole)
        : range(whole), read(lines() / 64 + 1), written(lines() / 64 + 1) {}
    size_t lines() const { return range.bytes / kLineBytes + 2; }

    const pyacl::Range range;
    std::vector<std::atomic<uint64_t>> read, written;  // One bit for each line.
    std::atomic<uint64_t> misses{0}, bypassed{0}, through_l2{0};
    // For each host thread, when it last brought each line in.
    std::map<const void*, std::unique_ptr<uint32_t[], void (*)(void*)>> stamps;
  };

  std::mutex mutex_;
  std::map<const void*, Array> arrays_;
};

class BlockTraffic {
 public:
  void enter_block(LaunchTraffic& launch, uint64_t l2_share);
  void leave_block();
  // Returns how many of the bytes come from GM. SIMT threads have a cache before L2.
  uint64_t access(const void* address, size_t bytes, bool writes, bool is_simt);
  // From now on the block's reads of this array go past L2, or through it again.
  void set_bypass(const void* address, bool bypasses);

 private:
  struct Use {
    LaunchTraffic::Array* array;
    uint32_t* stamps;
    bool bypasses;
    uint64_t misses, bypassed, through_l2;
  };

  Use* use_at(const void* address);

  LaunchTraffic* launch_ = nullptr;
  std::vector<Use> uses_;
  uint32_t now_ = 0, block_start_ = 0, share_ = 0;  // In lines that were brought in.
};

}  // namespace emu::profile
