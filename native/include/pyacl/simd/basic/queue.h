// The queues and buffers that a TPipe or a TBufPool lays out in UB.
#pragma once

#include "pyacl/simd/basic/sync.h"

namespace AscendC {

// Only bufferLen and bufferNumber matter to a queue in UB.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(int32_t mask) {
  return {(mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0};
}
constexpr TQueConfig GetTQueConfig(const TQueConfig* conf) { return *conf; }
constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool scmBlockGroup, uint32_t bufferLen,
                                   uint32_t bufferNumber, uint32_t consumerSize,
                                   const TPosition c[], bool enableStaticEvtId,
                                   bool enableLoopQueue = false) {
  return {nd2nz,
          nz2nd,
          scmBlockGroup,
          bufferLen,
          bufferNumber,
          consumerSize,
          {c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]},
          enableStaticEvtId,
          enableLoopQueue};
}

}  // namespace AscendC

namespace pyacl::simd {

// The pipes at the two ends of a queue that carries data from `src` to `dst`.
constexpr Flow flow_of(AscendC::TPosition src, AscendC::TPosition dst) {
  using P = AscendC::TPosition;
  if (src == P::GM) return {Pipe::kMte2, Pipe::kVector};
  if (dst == P::GM) return {Pipe::kVector, Pipe::kMte3};
  if (src != dst && src != P::VECCALC && dst != P::VECCALC) return {Pipe::kMte2, Pipe::kMte3};
  return {Pipe::kVector, Pipe::kVector};
}

}  // namespace pyacl::simd

namespace AscendC {

#define PYACL_REQUIRE_DEPTH(function)                            \
  static_assert(depth > 0, "a queue of depth 0 has no " function \
                           ": it works on a tensor in "          \
                           "place")

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
  static constexpr TPosition kPosition = dst == TPosition::GM ? src : dst;
  PYACL_REQUIRE_UB("a queue", kPosition);
  PYACL_REQUIRE_UB("a queue", (src == TPosition::GM ? TPosition::VECIN : src));
  static_assert(depth >= 0, "the depth of a queue must not be negative");

 public:
  template <class T>
  LocalTensor<T> AllocTensor() {
    PYACL_REQUIRE_DEPTH("AllocTensor<T>()");
    return LocalTensor<T>(pyacl::simd::allocate(queue_, kFlow), kPosition);
  }
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "AllocTensor(tensor) needs a queue of depth 0");
    tensor.pyacl_move_to(pyacl::simd::allocate(queue_, kFlow), kPosition);
  }
  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor) {
    pyacl::simd::release(queue_, kFlow, tensor.pyacl_id());
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    return EnQue<src, dst, T>(tensor);
  }
  template <class T>
  LocalTensor<T> DeQue() {
    return DeQue<src, dst, T>();
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "DeQue(tensor) needs a queue of depth 0");
    pyacl::simd::dequeue_in_place(queue_, kFlow, tensor.pyacl_id());
  }

  // One leg of a buffer that is copied in, computed on and copied out.
  template <TPosition from, TPosition to, class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    return pyacl::simd::enqueue(queue_, pyacl::simd::flow_of(from, to), tensor.pyacl_id(), depth);
  }
  template <TPosition from, TPosition to, class T>
  LocalTensor<T> DeQue() {
    PYACL_REQUIRE_DEPTH("DeQue<T>()");
    return LocalTensor<T>(pyacl::simd::dequeue(queue_, pyacl::simd::flow_of(from, to)), kPosition);
  }

  bool VacantInQue() const { return GetTensorCountInQue() < depth; }
  bool HasTensorInQue() const { return GetTensorCountInQue() > 0; }
  int32_t GetTensorCountInQue() const {
    PYACL_REQUIRE_DEPTH("count of its tensors");
    return queue_.queued;
  }
  bool HasIdleBuffer() const {
    PYACL_REQUIRE_DEPTH("HasIdleBuffer");
    return pyacl::simd::has_idle_buffer(queue_);
  }
  void FreeAllEvent() {
    PYACL_REQUIRE_DEPTH("FreeAllEvent");
    pyacl::simd::free_events(queue_);
  }

  // For pools that the kernel defines with EXTERN_IMPL_BUFPOOL.
  void InitStartBufHandle(TBufHandle startBufhandle, uint8_t num, uint32_t len) {
    pyacl_init(reinterpret_cast<pyacl::simd::Slot*>(startBufhandle), num, len);
  }
  template <class Pool>
  void InitBufHandle(Pool* bufPool, uint32_t index, TBufHandle bufhandle, uint32_t curPoolAddr,
                     uint32_t len) {
    pyacl::simd::place_buffer(bufPool->pyacl_pool,
                              reinterpret_cast<pyacl::simd::Slot*>(bufhandle) + index, curPoolAddr,
                              len);
  }

  // For the emulator's own headers.
  void pyacl_init(pyacl::simd::Slot* slots, uint8_t count, uint32_t bytes) {
    constexpr TQueConfig config = GetTQueConfig(mask);
    if constexpr (config.bufferNumber || config.bufferLen) {
      pyacl::simd::require_config(count, bytes, config.bufferNumber, config.bufferLen);
    }
    pyacl::simd::init_queue(queue_, slots, count);
  }

 private:
  static constexpr pyacl::simd::Flow kFlow = pyacl::simd::flow_of(src, dst);

  pyacl::simd::Queue queue_;
};

#undef PYACL_REQUIRE_DEPTH

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<pos == TPosition::VECIN ? TPosition::GM : pos,
                             pos == TPosition::VECOUT ? TPosition::GM : pos, depth, mask> {};

template <TPosition pos = TPosition::LCM>
class TBuf {
  PYACL_REQUIRE_UB("a TBuf", pos);

 public:
  template <class T>
  LocalTensor<T> Get() const {
    return LocalTensor<T>(pyacl_buffer, pos);
  }
  template <class T>
  LocalTensor<T> Get(uint32_t len) const {
    return GetWithOffset<T>(len, 0);
  }
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset) const {
    LocalTensor<T> view = Get<uint8_t>()[bufOffset].template ReinterpretCast<T>();
    // Observers know a view past the buffer's end by its being empty.
    if (!pyacl::kIsInstrumented || bufOffset < pyacl_buffer.bytes) view.SetSize(size);
    return view;
  }

  // As on a device, these let a TBuf stand in for a queue, and order nothing.
  template <class T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <class T>
  LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <class T>
  void EnQue(const LocalTensor<T>&) const {}
  template <class T>
  void FreeTensor(const LocalTensor<T>&) const {}

  void InitStartBufHandle(TBufHandle, uint8_t num, uint32_t) {
    if (num != 1) pyacl::fault("InitStartBufHandle: num is %d, but must be 1 for a TBuf", num);
  }
  template <class Pool>
  void InitBufHandle(Pool* bufPool, uint32_t index, TBufHandle bufhandle, uint32_t curPoolAddr,
                     uint32_t len) {
    pyacl::simd::Slot* slot = reinterpret_cast<pyacl::simd::Slot*>(bufhandle) + index;
    pyacl::simd::place_buffer(bufPool->pyacl_pool, slot, curPoolAddr, len);
    pyacl_buffer = slot->buffer;
  }

  pyacl::simd::Buffer pyacl_buffer;  // For the emulator's own headers.
};

}  // namespace AscendC
