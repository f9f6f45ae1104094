// Calls of kernel launchers: C functions of any signature, which hold a <<<>>>.
#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "context.h"
#include "stream.h"

using namespace pg;

namespace {

using Word = uint64_t;
using Words = std::array<Word, PG_FLOAT_WORDS + PG_MOST_WORDS>;
constexpr size_t kFewWords = 16;

template <size_t>
using WordAt = Word;

// On x86-64 and AArch64 the doubles fill the float registers, and the words the integer registers
// and then the stack. A function ignores what it does not declare.
template <size_t... Index>
Word call(void* function, const Words& words, std::index_sequence<Index...>) {
  using Function =
      Word (*)(double, double, double, double, double, double, double, double, WordAt<Index>...);
  double f[PG_FLOAT_WORDS];
  std::memcpy(f, words.data(), sizeof f);
  return reinterpret_cast<Function>(function)(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7],
                                              words[PG_FLOAT_WORDS + Index]...);
}

// The packed arguments of one call, with the addresses filled in.
class Arguments {
 public:
  Arguments(const pg_launcher& launcher, const char* packed) : launcher_(launcher) {
    std::memcpy(bytes_, packed, launcher.size);
  }

  void* pointer(size_t offset) const {
    void* address;
    std::memcpy(&address, bytes_ + offset, sizeof address);
    return address;
  }

  void set_pointer(size_t offset, void* address) {
    std::memcpy(bytes_ + offset, &address, sizeof address);
  }

  Word call_launcher() {
    const bool are_few = launcher_.word_count <= PG_FLOAT_WORDS + kFewWords;
    Words words;
    std::fill_n(words.begin(), are_few ? PG_FLOAT_WORDS + kFewWords : words.size(), 0);
    for (size_t i = 0; i < launcher_.word_count; ++i) {
      char* source = bytes_ + launcher_.words[i].offset;
      const void* value = launcher_.words[i].is_address ? static_cast<void*>(&source) : source;
      std::memcpy(&words[i], value, sizeof(Word));
    }
    return are_few ? call(launcher_.function, words, std::make_index_sequence<kFewWords>())
                   : call(launcher_.function, words, std::make_index_sequence<PG_MOST_WORDS>());
  }

 private:
  const pg_launcher& launcher_;
  alignas(512) char bytes_[PG_MOST_ARGUMENT_BYTES + sizeof(Word)];
};

// The block that holds an address, or else one that ends there.
std::shared_ptr<Block> block_at(const void* address) {
  std::shared_ptr<Block> found;
  const std::lock_guard lock(books());
  for (const auto& [handle, object] : objects()) {
    const auto* block = dynamic_cast<const Block*>(object.get());
    if (!block || address < block->address()) continue;
    const void* end = block->address() + block->bytes();
    if (address < end) return std::static_pointer_cast<Block>(object);
    if (address == end) found = std::static_pointer_cast<Block>(object);
  }
  return found;
}

// A bare address stands for the elements from there to the end of its block.
std::optional<Access> access_at(const void* address, Mode mode) {
  auto block = block_at(address);
  if (!block) return std::nullopt;
  const int64_t bytes = block->bytes();
  const int64_t offset = static_cast<const std::byte*>(address) - block->address();
  const int item_size = block->item_size;
  // Counted in bytes, the whole block covers its elements whatever their size.
  if (!item_size) return Access{std::move(block), {0, offset < bytes ? bytes : 0, {}}, 1, mode};
  return Access{std::move(block), {offset / item_size, bytes / item_size, {}}, item_size, mode};
}

std::vector<Access> resolve(const pg_launcher& launcher, const pg_view** views,
                            Arguments& arguments) {
  std::vector<Access> accesses;
  accesses.reserve(launcher.pointer_count);
  for (size_t i = 0; i < launcher.pointer_count; ++i) {
    const pg_pointer& pointer = launcher.pointers[i];
    // A plain GM_ADDR may be an input or an output. As a write, it is marked by a fault and
    // cleared by the next launch, so that the same call can be made again.
    const Mode mode = pointer.is_const ? Mode::kRead : Mode::kWrite;
    if (views[i]) {
      accesses.push_back(Access::of(*views[i], mode));
      arguments.set_pointer(pointer.offset, accesses.back().address());
    } else if (const void* address = arguments.pointer(pointer.offset)) {
      if (auto access = access_at(address, mode)) accesses.push_back(std::move(*access));
    }
  }
  return accesses;
}

// <<<>>> has no value. Its failure is left in the thread's last error, which reading clears.
int take_last_error() { return acl.aclrtGetLastError(ACL_RT_THREAD_LEVEL); }

}  // namespace

pg_status pg_device_at(uintptr_t address, int* device) {
  return guarded([&] {
    const auto block = block_at(reinterpret_cast<const void*>(address));
    *device = block && !block->is_pinned() ? block->context().device() : -1;
  });
}

pg_status pg_launch(const pg_launcher* launcher, int device, const char* packed,
                    const pg_view** views, pg_handle stream_handle, const char* label,
                    uint64_t* result) {
  return guarded([&] {
    Context& context = Context::of(device);
    const auto stream = find_stream(context, stream_handle);
    Arguments arguments(*launcher, packed);
    std::vector<Access> accesses = resolve(*launcher, views, arguments);
    arguments.set_pointer(0, stream->handle());
    const Bound bound(context);
    std::optional<Failure> failure;
    stream->submit(bound, accesses, label, [&] {
      if (take_last_error()) take_error_text();
      const Word returned = arguments.call_launcher();
      if (result) *result = returned;
      int code = take_last_error();
      if (!code && launcher->returns_status) code = static_cast<int>(returned);
      if (!code) return;
      // It may have queued some kernels before it failed, so the submission still counts.
      failure = Failure{code, launcher->name, take_error_text(), {}};
      for (Access& access : accesses) {
        if (access.mode == Mode::kWrite) access.mode = Mode::kUnknown;
      }
    });
    if (failure) stream->explain(bound, *failure);
  });
}
