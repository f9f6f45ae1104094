#include "device/output.h"

#include <cstdio>
#include <utility>

#include "device/handles.h"

namespace emu {

KernelOutput& kernel_output() { return immortal<KernelOutput>(); }

void KernelOutput::add(const void* kernel, uint32_t block, std::string_view text) {
  const std::lock_guard lock(mutex_);
  unfinished_[kernel][block] += text;
}

void KernelOutput::publish(const void* kernel) {
  const std::lock_guard lock(mutex_);
  if (const auto entry = unfinished_.extract(kernel)) deliver(entry.mapped());
}

void KernelOutput::publish_all() {
  const std::lock_guard lock(mutex_);
  for (const auto& [kernel, blocks] : std::exchange(unfinished_, {})) deliver(blocks);
}

void KernelOutput::deliver(const Blocks& blocks) {
  if (is_held_) {
    for (const auto& [block, text] : blocks) held_ += text;
    has_held_text_ = 1;
  } else {
    for (const auto& [block, text] : blocks) std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  }
}

const volatile int* KernelOutput::hold() {
  const std::lock_guard lock(mutex_);
  is_held_ = true;
  return &has_held_text_;
}

std::string KernelOutput::take() {
  const std::lock_guard lock(mutex_);
  has_held_text_ = 0;
  return std::exchange(held_, {});
}

}  // namespace emu
