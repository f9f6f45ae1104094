// Copies between GM and UB, the modes that change them, and atomics.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/operands.h"

namespace pyacl::simd {

enum class Route : uint8_t { kGmToUb, kUbToGm, kUbToUb };

struct Copy {
  const char* api;
  Route route;
  void* dst;
  const void* src;
  uint32_t element_bytes;
  Type type = kOther;  // Unknown for untyped pointers.
};

// A gap runs from the end of one burst to the start of the next.
struct Bursts {
  uint32_t count;
  uint32_t length;
  int64_t src_gap;
  int64_t dst_gap;
};

// The same in bytes, with steps from the start of one row to the start of the next.
struct Rows {
  uint32_t count;
  uint32_t bytes;
  int64_t src_step;
  int64_t dst_step;
};

struct Padding {
  uint32_t left;  // In elements.
  uint32_t right;
  const void* value;  // Null for that of set_pad_value.
};

// Tells observers of a size that is no multiple of 32 bytes.
void check_whole_blocks(const Copy& copy, uint64_t bytes);
// Rounds down to 32 bytes.
void copy_contiguous(const Copy& copy, uint64_t bytes);
// The length and both gaps are in units of 32 bytes.
void copy_blocks(const Copy& copy, const Bursts& bursts);
// The length and the gap in GM are in bytes, the gap in UB in units of 32 bytes.
void copy_bytes(const Copy& copy, const Bursts& bursts, const Padding& padding = {});
// The same, but in UB each burst follows the last at once.
void copy_compactly(const Copy& copy, const Bursts& bursts, const Padding& padding = {});
// The form of dav-3510's C API. It pads with the pad value, or else with a row's first element.
void copy_rows(const Copy& copy, const Rows& rows, uint32_t left = 0, uint32_t right = 0,
               bool pads_with_value = false);

// Within UB, on the vector pipe. `repeats.a` is the source.
void copy_repeats(const Copy& copy, const Repeats& repeats);
void copy_elements(const Copy& copy, uint32_t count);

void fill_gm(const char* api, Type type, void* dst, uint64_t count, const void* value);

// Modes, which last until they are changed or the block ends

// Ends loops and atomics.
void reset_copy_modes();
void set_pad_value(const void* value, size_t bytes);
// `route` is that of the copies which are to be repeated, and `loop` is 1 or 2.
void set_loop_sizes(Route route, uint64_t inner, uint64_t outer, const char* api);
void set_loop_strides(Route route, int loop, uint64_t src, uint64_t dst, const char* api);
// Copies to GM are atomic while there is a type. kOther ends that.
void set_atomic_type(Type type);
// One of the rows CopyAtomicAdd, CopyAtomicMax and CopyAtomicMin.
void set_atomic_operation(Op op);

struct StoreAtomicConfig {
  uint16_t type;
  uint16_t op;
};
StoreAtomicConfig& store_atomic_config();

// Slices and matrices

struct Slice {
  uint32_t first;
  uint32_t last;
  uint32_t gap;
  uint32_t burst_blocks;
  uint32_t extent;
};

// The innermost dimension comes first in both arrays.
struct SlicedShape {
  const void* slices;            // With the layout of Slice.
  const uint32_t* tensor_shape;  // Stands in for extents of 0.
  uint32_t tensor_dimensions;
};

void copy_slices(const Copy& copy, SlicedShape dst, SlicedShape src, uint32_t dimensions);

// The members of Nd2NzParams or Nz2NdParamsFull, in their units.
struct Matrices {
  uint64_t count;
  uint64_t rows;
  uint64_t columns;
  uint64_t nd_matrix_stride;
  uint64_t nd_row_stride;
  uint64_t nz_matrix_stride;
  uint64_t nz_column_stride;
  uint64_t nz_row_stride;
};

void copy_nd_to_nz(const Copy& copy, const Matrices& matrices, bool has_small_c0);
void copy_nz_to_nd(const Copy& copy, const Matrices& matrices);

// The NDDMA of dav-3510

constexpr int kNdDmaDimensions = 5;

// In elements, the innermost dimension first.
struct NdDma {
  uint64_t src_strides[kNdDmaDimensions];
  uint64_t dst_strides[kNdDmaDimensions];
  uint32_t sizes[kNdDmaDimensions];
  uint8_t left[kNdDmaDimensions];
  uint8_t right[kNdDmaDimensions];
  uint64_t pad_value;
};

// The arrays of an NdDmaLoopInfo. A common padding above 255 is none.
struct NdDmaArrays {
  int dimensions;
  const uint64_t* src_strides;
  const uint32_t* dst_strides;
  const uint32_t* sizes;
  const uint8_t* left;
  const uint8_t* right;
  uint16_t common_left;
  uint16_t common_right;
};

// What the C API sets before a copy.
NdDma& nd_dma_registers();
// A byte for the left and one for the right, for each dimension but the first.
void set_nd_dma_paddings(uint64_t counts);
void copy_dimensions(const Copy& copy, const NdDma& shape, bool pads_with_nearest);
// A null value pads with the nearest element.
void copy_dimensions(const Copy& copy, const NdDmaArrays& arrays, const void* pad_value);

// Scalars that go past the data cache

// `value` is replaced by what was there. `expected` is for AtomicCas.
void update_scalar(Op op, Type type, void* address, void* value, const void* expected = nullptr);
uint64_t read_past_cache(Type type, const void* address, const char* api);
void write_past_cache(Type type, void* address, uint64_t value, const char* api);

}  // namespace pyacl::simd
