// TPipe, and the queues and buffers that it lays out in UB.
#pragma once

#include "pyacl/simd/basic/sync.h"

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

class TPipe;

template <TPosition src, TPosition dst, int32_t depth>
class TQueBind {
  static_assert(depth > 0, "the emulator lacks queues of depth 0: use a depth of 1");
  PYACL_REQUIRE_UB("a queue", (dst == TPosition::GM ? src : dst));

 public:
  template <class T>
  LocalTensor<T> AllocTensor() {
    return LocalTensor<T>(pyacl::simd::allocate(queue_, kFlow));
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

  // One leg of a buffer that is copied in, computed on and copied out.
  template <TPosition from, TPosition to, class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    return pyacl::simd::enqueue(queue_, pyacl::simd::flow_of(from, to), tensor.pyacl_id(), depth);
  }
  template <TPosition from, TPosition to, class T>
  LocalTensor<T> DeQue() {
    return LocalTensor<T>(pyacl::simd::dequeue(queue_, pyacl::simd::flow_of(from, to)));
  }

  bool VacantInQue() const { return queue_.queued < depth; }
  bool HasTensorInQue() const { return queue_.queued > 0; }
  int32_t GetTensorCountInQue() const { return queue_.queued; }
  bool HasIdleBuffer() const { return queue_.held != (1 << queue_.count) - 1; }

 private:
  friend class TPipe;
  static constexpr pyacl::simd::Flow kFlow = pyacl::simd::flow_of(src, dst);

  pyacl::simd::Queue queue_;
};

template <TPosition position, int32_t depth>
class TQue : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                             position == TPosition::VECOUT ? TPosition::GM : position, depth> {};

template <TPosition position = TPosition::VECCALC>
class TBuf {
  PYACL_REQUIRE_UB("a TBuf", position);

 public:
  template <class T>
  LocalTensor<T> Get() const {
    return LocalTensor<T>(buffer_);
  }
  template <class T>
  LocalTensor<T> Get(uint32_t elements) const {
    return GetWithOffset<T>(elements, 0);
  }
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t elements, uint32_t byte_offset) const {
    LocalTensor<T> view = Get<uint8_t>()[byte_offset].template ReinterpretCast<T>();
    // Observers know a view past the buffer's end by its being empty.
    if (!pyacl::kIsInstrumented || byte_offset < buffer_.bytes) view.SetSize(elements);
    return view;
  }

 private:
  friend class TPipe;

  pyacl::simd::Buffer buffer_;
};

// Its state is the block's, since only one is alive at a time.
class TPipe {
 public:
  TPipe() { pyacl::simd::open_pipe(this); }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;
  ~TPipe() { Destroy(); }

  void Reset() { pyacl::simd::reset_pipe(); }
  void Destroy() { pyacl::simd::close_pipe(this); }

  template <TPosition src, TPosition dst, int32_t depth>
  bool InitBuffer(TQueBind<src, dst, depth>& queue, int64_t count, uint32_t bytes) {
    pyacl::simd::init_queue(queue.queue_, queue.kFlow, count, bytes);
    return true;
  }
  template <TPosition position>
  bool InitBuffer(TBuf<position>& buffer, uint32_t bytes) {
    buffer.buffer_ = pyacl::simd::init_buffer(bytes);
    return true;
  }

  TEventID FetchEventID(HardEvent event) { return free_id(event, false, "FetchEventID"); }
  template <HardEvent event>
  TEventID FetchEventID() {
    return FetchEventID(event);
  }
  template <HardEvent event>
  TEventID AllocEventID() {
    return free_id(event, true, "AllocEventID");
  }
  template <HardEvent event>
  void ReleaseEventID(TEventID id) {
    pyacl::simd::release_event_id(pyacl::simd::setter(event), pyacl::simd::waiter(event), id);
  }

 private:
  static TEventID free_id(HardEvent event, bool reserve, const char* api) {
    return TEventID(pyacl::simd::free_event_id(pyacl::simd::setter(event),
                                               pyacl::simd::waiter(event), reserve, api));
  }
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() {
  return static_cast<AscendC::TPipe*>(pyacl::simd::current_pipe());
}
