// What kernels print. It goes to stdout when they end, block by block, unless a host holds it.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace emu {

class KernelOutput {
 public:
  void add(const void* kernel, uint32_t block, std::string_view text);
  void publish(const void* kernel);
  // For a wait that gives up: what a stuck kernel has printed helps most of all.
  void publish_all();

  // From now on, published text waits for `take`. The flag says whether there is any.
  const volatile int* hold();
  std::string take();

 private:
  using Blocks = std::map<uint32_t, std::string>;

  void deliver(const Blocks& blocks);

  std::mutex mutex_;
  std::map<const void*, Blocks> unfinished_;
  bool is_held_ = false;
  std::string held_;
  volatile int has_held_text_ = 0;
};

KernelOutput& kernel_output();

}  // namespace emu
