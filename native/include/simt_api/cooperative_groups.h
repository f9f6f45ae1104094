// Cooperative groups: a block, its tiles, and the lanes of a warp that are active together.
#pragma once

#include "simt_api/asc_bf16.h"

#if __NPU_ARCH__ == 3510
#include "pyacl/simt/groups.h"

#define PYACL_CALLER const char *file = __builtin_FILE(), int line = __builtin_LINE()

namespace cooperative_groups {

// A device keeps the barriers of large tiles here. The emulator has its own.
template <unsigned MaxBlockSize = 1024>
struct alignas(8) block_tile_memory {
  static_assert(MaxBlockSize >= 32 && MaxBlockSize <= 2048 && MaxBlockSize % 32 == 0,
                "block_tile_memory: MaxBlockSize must be a multiple of 32, from 32 to 2048");
  unsigned char storage[40 + MaxBlockSize / 4];
};

enum class group_type : unsigned { thread_block_type, tiled_group_type, coalesced_group_type };

class thread_group {
 public:
  thread_group(group_type type, pyacl::simt::Group group) : group_(group), type_(type) {}

  unsigned long long size() const { return group_.size; }
  unsigned long long num_threads() const { return group_.size; }
  unsigned long long thread_rank() const { return group_.rank; }
  group_type get_type() const { return type_; }

  void sync(PYACL_CALLER) const {
    if (type_ == group_type::thread_block_type) return asc_syncthreads(file, line);
    if (group_.size <= 32) return pyacl::fence_warp();
    pyacl::tile_exchange(group_.size, 0, file, line);
  }

  friend const pyacl::simt::Group& pyacl_group(const thread_group& group) { return group.group_; }

 protected:
  pyacl::simt::Group group_;
  group_type type_;
};

class thread_block : public thread_group {
 public:
  explicit thread_block(pyacl::simt::Group group)
      : thread_group(group_type::thread_block_type, group) {}

  static void sync(PYACL_CALLER) { asc_syncthreads(file, line); }
  static unsigned thread_rank() { return pyacl::index_in(blockDim, threadIdx); }
  static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

inline thread_block this_thread_block() {
  return thread_block(pyacl::simt::block_group(nullptr, pyacl::kMostThreads));
}

template <unsigned MaxBlockSize>
thread_block this_thread_block(block_tile_memory<MaxBlockSize>& scratch) {
  return thread_block(pyacl::simt::block_group(&scratch, MaxBlockSize));
}

class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(pyacl::simt::Group group)
      : thread_group(group_type::coalesced_group_type, group) {}

  unsigned long long meta_group_size() const { return group_.meta_size; }
  unsigned long long meta_group_rank() const { return group_.meta_rank; }

  template <class T>
  T shfl(T var, int src_rank) const {
    return group_.read(var, unsigned(src_rank) % group_.size);
  }
  template <class T>
  T shfl_up(T var, unsigned delta) const {
    return group_.read(var, group_.rank - (delta <= group_.rank ? delta : 0));
  }
  template <class T>
  T shfl_down(T var, unsigned delta) const {
    return group_.read(var, group_.rank + (delta < group_.size - group_.rank ? delta : 0));
  }

  unsigned ballot(int predicate) const { return group_.ballot(predicate); }
  int any(int predicate) const { return ballot(predicate) != 0; }
  int all(int predicate) const { return unsigned(__popc(ballot(predicate))) == group_.size; }
};

inline coalesced_group coalesced_threads() {
  return coalesced_group(pyacl::simt::Group::of_lanes(asc_activemask()));
}

template <unsigned Size, class ParentT = void>
class thread_block_tile : public thread_group {
  static_assert(Size && Size <= 2048 && !(Size & (Size - 1)),
                "thread_block_tile: Size must be a power of two, from 1 to 2048");

 public:
  explicit thread_block_tile(pyacl::simt::Group group)
      : thread_group(group_type::tiled_group_type, group) {}
  template <class Other, class Own = ParentT, class = std::enable_if_t<std::is_void_v<Own>>>
  thread_block_tile(const thread_block_tile<Size, Other>& tile) : thread_group(tile) {}

  static constexpr unsigned long long size() { return Size; }
  static constexpr unsigned long long num_threads() { return Size; }
  static unsigned long long thread_rank() { return thread_block::thread_rank() % Size; }
  unsigned meta_group_size() const { return group_.meta_size; }
  unsigned meta_group_rank() const { return group_.meta_rank; }

  template <class T>
  T shfl(T var, int src_rank, PYACL_CALLER) const {
    if (Size <= 32) return asc_shfl(var, src_rank, Size);
    return pyacl::from_bits<T>(
        pyacl::simt::read_in_tile(Size, pyacl::to_bits(var), src_rank, file, line));
  }
  template <class T>
  T shfl_up(T var, unsigned delta) const {
    return asc_shfl_up(var, delta, width());
  }
  template <class T>
  T shfl_down(T var, unsigned delta) const {
    return asc_shfl_down(var, delta, width());
  }
  template <class T>
  T shfl_xor(T var, unsigned lane_mask) const {
    if (lane_mask >= Size) {
      pyacl::fault("shfl_xor: lane_mask is %u, but must be below the tile's %u threads", lane_mask,
                   Size);
    }
    return asc_shfl_xor(var, lane_mask, width());
  }

  unsigned ballot(int predicate) const { return width(), group_.ballot(predicate); }
  int any(int predicate, PYACL_CALLER) const { return count(predicate, file, line) > 0; }
  int all(int predicate, PYACL_CALLER) const { return count(predicate, file, line) == Size; }

 private:
  static int width() {
    static_assert(Size <= 32,
                  "ballot, shfl_up, shfl_down and shfl_xor need a tile of at most 32 threads");
    return Size;
  }
  unsigned count(bool predicate, const char* file, int line) const {
    if (Size <= 32) return __popc(group_.ballot(predicate));
    return pyacl::simt::count_in_tile(Size, predicate, file, line);
  }
};

template <unsigned Size, class ParentT>
thread_block_tile<Size, ParentT> tiled_partition(const ParentT& g) {
  if constexpr (!std::is_same_v<ParentT, thread_block>) {
    static_assert(Size < ParentT::size(), "tiled_partition: Size must be below the parent's");
  }
  return thread_block_tile<Size, ParentT>(pyacl::simt::fixed_tile(pyacl_group(g), Size));
}

inline thread_group tiled_partition(const thread_group& parent, unsigned tilesz) {
  const bool is_coalesced = parent.get_type() == group_type::coalesced_group_type;
  return {is_coalesced ? group_type::coalesced_group_type : group_type::tiled_group_type,
          pyacl::simt::tile_within_warp(pyacl_group(parent), tilesz)};
}

inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned tilesz) {
  return coalesced_group(pyacl::simt::tile_within_warp(pyacl_group(parent), tilesz));
}

inline coalesced_group binary_partition(const coalesced_group& g, bool pred) {
  const uint32_t lanes = pyacl_group(g).lanes, votes = asc_ballot(pred);
  pyacl::simt::Group part = pyacl::simt::Group::of_lanes(lanes & (pred ? votes : ~votes));
  if (part.lanes != lanes) {
    part.meta_size = 2;
    part.meta_rank = pred;
  }
  return coalesced_group(part);
}

template <unsigned Size, class ParentT>
coalesced_group binary_partition(const thread_block_tile<Size, ParentT>& g, bool pred) {
  static_assert(Size <= 32, "binary_partition needs a tile of at most 32 threads");
  return binary_partition(coalesced_group(pyacl_group(g)), pred);
}

}  // namespace cooperative_groups

#undef PYACL_CALLER
#endif
