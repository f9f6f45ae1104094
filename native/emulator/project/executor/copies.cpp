#include "project/executor/copies.h"

#include <cstring>

#include "acl/error_codes/rt_error_codes.h"
#include "check/footprint.h"
#include "ops/framework/loops.h"

namespace emu::project {
namespace {

class StridedCopy final : public Work {
 public:
  StridedCopy(const char* name, Dims shape, int64_t elements, size_t item_bytes, Strided to,
              Strided from)
      : Work(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        shape_(std::move(shape)),
        elements_(elements),
        item_(item_bytes),
        to_(std::move(to)),
        from_(std::move(from)) {
    divide(divide_up(elements_, kMostChunkElements), elements_ <= kSmallElements);
  }

  void trace(check::Footprint& footprint) const override {
    for_each_run(0, elements_, [&](std::byte* to, const std::byte* from, size_t bytes) {
      footprint.copy(to, from, bytes);
    });
  }

 private:
  void run(size_t chunk) noexcept override {
    const int64_t first = chunk * kMostChunkElements;
    const int64_t end = std::min(elements_, first + kMostChunkElements);
    for_each_run(first, end, [](std::byte* to, const std::byte* from, size_t bytes) {
      std::memmove(to, from, bytes);
    });
  }

  std::byte* element(const Strided& tensor, int64_t number) const {
    int64_t offset = 0;
    for (size_t axis = shape_.size(); axis-- > 0; number /= shape_[axis]) {
      offset += number % shape_[axis] * tensor.strides[axis];
    }
    return tensor.first + offset * item_;
  }

  // A run is adjacent elements on both sides.
  template <class Visit>
  void for_each_run(int64_t first, int64_t end, Visit visit) const {
    const int64_t to_step = to_.strides.back() * item_, from_step = from_.strides.back() * item_;
    for (int64_t count; first < end; first += count) {
      count = std::min(end - first, shape_.back() - first % shape_.back());
      std::byte* to = element(to_, first);
      const std::byte* from = element(from_, first);
      if (to_step == item_ && from_step == item_) {
        visit(to, from, count * item_);
        continue;
      }
      for (int64_t i = 0; i < count; ++i) visit(to + i * to_step, from + i * from_step, item_);
    }
  }

  const Dims shape_;
  const int64_t elements_;  // The first so many are copied.
  const int64_t item_;
  const Strided to_;
  const Strided from_;
};

}  // namespace

std::unique_ptr<Work> make_copy(const char* name, Dims shape, size_t item_bytes, Strided to,
                                Strided from) {
  int64_t elements = 1;
  for (const int64_t size : shape) elements = saturating_multiply(elements, size);
  return std::make_unique<StridedCopy>(name, std::move(shape), elements, item_bytes, std::move(to),
                                       std::move(from));
}

std::unique_ptr<Work> make_fill(const char* name, std::byte* to, int64_t bytes, std::byte* pattern,
                                int64_t pattern_bytes) {
  return std::make_unique<StridedCopy>(name, Dims{divide_up(bytes, pattern_bytes), pattern_bytes},
                                       bytes, 1, Strided{to, {pattern_bytes, 1}},
                                       Strided{pattern, {0, 1}});
}

}  // namespace emu::project
