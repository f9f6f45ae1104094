// One call of a kernel launcher: a C function of any signature, which holds a <<<>>>.
#pragma once

#include <cstring>
#include <optional>

#include "launch/convention.h"
#include "stream/stream.h"

namespace pg {

class LauncherCall {
 public:
  // There is a view for each pointer. One without a block stands for `slot`.
  LauncherCall(const pg_launcher& launcher, const char* packed, const pg_view** views,
               const Access* slot = nullptr);

  // The memory that the pointers lead to, as far as it is ours.
  std::vector<Access>& accesses() { return accesses_; }
  // Whether a pointer leads to memory that is not.
  bool has_foreign_memory() const { return !foreign_.empty(); }
  // Points the argument behind `accesses()[number]` elsewhere.
  void redirect(size_t number, void* address) { set_pointer(offsets_[number], address); }

  // Adds the memory that a user's kernel may reach by other ways than our own arrays among its
  // arguments. Not for a call on the host.
  void add_hidden_accesses(const ContextGuard& guard, Context& context);
  // For a kernel that may be handed the pointers of another.
  void add_accesses_of(const LauncherCall& other);

  // Calls the function, with no stream and no bookkeeping.
  Word call() {
    return call_packed(launcher_.function, launcher_.words, launcher_.word_count, bytes_);
  }

  // Calls it as a submission, and returns that one's number. `first` runs in the stream's turn.
  template <class First>
  uint64_t submit(const ContextGuard& guard, Stream& stream, const char* label, First&& first,
                  int traits = kPlain) {
    set_pointer(0, stream.handle());
    std::optional<Failure> failure;
    const auto enqueue = [&] {
      first();
      failure = launch(stream);
    };
    traits |= launcher_.is_shipped ? kPlain : kOpaque;
    traits |= launcher_.takes_indices ? kIndexed : kPlain;
    const uint64_t number = stream.submit(guard, accesses_, label, enqueue, traits);
    if (failure) stream.explain(guard, *failure);
    return number;
  }

  const char* name() const { return launcher_.name; }
  [[noreturn]] void refuse(const char* reason) const;
  Word result() const { return result_; }

 private:
  void set_pointer(size_t offset, void* address) {
    std::memcpy(bytes_ + offset, &address, sizeof address);
  }
  std::optional<Failure> launch(const Stream& stream);

  alignas(512) char bytes_[PG_MOST_ARGUMENT_BYTES + sizeof(Word)];
  const pg_launcher& launcher_;
  std::vector<Access> accesses_;
  uint16_t offsets_[PG_MOST_ARGUMENT_BYTES / sizeof(void*)];
  std::vector<std::pair<void*, Mode>> foreign_;
  Word result_ = 0;
};

}  // namespace pg
