#include "ops/composite/view.h"

namespace emu {

View::View(const char* name, size_t slot, const Layout& layout)
    : Layout{layout.dtype, layout.format, layout.shape, layout.strides, 0, {}},
      name(name),
      slot(slot) {}

[[gnu::noinline]] View::View(const View&) = default;
[[gnu::noinline]] View& View::operator=(const View&) = default;
[[gnu::noinline]] View::~View() = default;

std::byte* View::address(const std::vector<std::byte*>& first_elements) const {
  std::byte* const first = slot == kWorkspace ? first_elements.back() : first_elements[slot];
  return first ? first + offset * int64_t(item_size(dtype)) : nullptr;
}

View View::narrowed(size_t axis, int64_t start, int64_t size) const {
  View view = *this;
  view.offset = saturating_add(offset, saturating_multiply(start, strides[axis]));
  view.shape[axis] = size;
  return view;
}

View View::flipped(size_t axis) const {
  if (shape[axis] <= 1) return *this;
  View view = narrowed(axis, shape[axis] - 1, shape[axis]);
  view.strides[axis] = -strides[axis];
  return view;
}

View View::axes(size_t first, size_t end) const { return without(end, rank()).without(0, first); }

View View::without(size_t first, size_t end) const {
  View view = *this;
  for (Dims* dims : {&view.shape, &view.strides}) {
    dims->erase(dims->begin() + first, dims->begin() + end);
  }
  return view;
}

View View::with_axis(size_t axis, int64_t size, int64_t stride) const {
  View view = *this;
  view.shape.insert(view.shape.begin() + axis, size);
  view.strides.insert(view.strides.begin() + axis, stride);
  return view;
}

View View::split(size_t axis, int64_t outer, int64_t inner) const {
  return narrowed(axis, 0, inner).with_axis(axis, outer, saturating_multiply(inner, strides[axis]));
}

View View::broadcast_to(const Dims& whole) const {
  View view = reshaped(whole);
  for (size_t axis = 0; axis < whole.size(); ++axis) view.strides[axis] = stride_in(whole, axis);
  return view;
}

View View::reshaped(const Dims& sizes) const {
  View view = *this;
  view.shape = sizes;
  view.strides = dense_strides(sizes);
  return view;
}

View View::with_an_axis() const { return rank() == 0 ? with_axis(0, 1) : *this; }

Dims View::offsets() const {
  Dims all(elements());
  if (all.empty()) return all;
  int64_t done = 1;
  for (size_t axis = rank(); axis-- > 0; done *= shape[axis]) {
    for (int64_t i = done; i < done * shape[axis]; ++i) all[i] = all[i - done] + strides[axis];
  }
  return all;
}

Dims View::offsets(Dims positions) const {
  if (is_dense()) return positions;
  for (int64_t& position : positions) {
    int64_t distance = 0;
    for (size_t axis = rank(); axis-- > 0; position /= shape[axis]) {
      distance += position % shape[axis] * strides[axis];
    }
    position = distance;
  }
  return positions;
}

Dims coordinates(int64_t position, const Dims& shape) {
  Dims place(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; position /= shape[axis]) {
    place[axis] = position % shape[axis];
  }
  return place;
}

}  // namespace emu
