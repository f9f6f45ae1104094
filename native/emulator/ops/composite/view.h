// A view of one of a call's tensors, or of its workspace, before any address is known.
#pragma once

#include "ops/framework/layout.h"

namespace emu {

// Its offset counts from the first element of the tensor, and its strides may be negative.
struct View : Layout {
  static constexpr size_t kWorkspace = SIZE_MAX;

  // Out of line, since operators copy many of these and compile time matters.
  View(const char* name, size_t slot, const Layout& layout);
  View(const View&);
  View& operator=(const View&);
  ~View();

  std::byte* address(const std::vector<std::byte*>& first_elements) const;

  View narrowed(size_t axis, int64_t start, int64_t size) const;
  View flipped(size_t axis) const;
  // Only the axes in [first, end), or all but those. The others are at position 0.
  View axes(size_t first, size_t end) const;
  View without(size_t first, size_t end) const;
  View without(size_t axis) const { return without(axis, axis + 1); }
  View along(size_t axis) const { return axes(axis, axis + 1); }
  View element() const { return axes(0, 0); }
  View with_axis(size_t axis, int64_t size, int64_t stride = 0) const;
  // One axis as two.
  View split(size_t axis, int64_t outer, int64_t inner) const;
  View broadcast_to(const Dims& whole) const;
  // For a dense one.
  View reshaped(const Dims& sizes) const;
  // A 0-d one gets an axis.
  View with_an_axis() const;

  // How far from its first element each one is, in row-major order; or those at some positions.
  Dims offsets() const;
  Dims offsets(Dims positions) const;

  const char* name;
  size_t slot;
};

// The coordinates of a position that counts through `shape` in row-major order.
Dims coordinates(int64_t position, const Dims& shape);

}  // namespace emu
