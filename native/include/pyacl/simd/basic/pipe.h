// TPipe and TBufPool, which lay out UB.
#pragma once

#include "pyacl/simd/basic/queue.h"
#include "pyacl/simd/runtime/system.h"
#include "utils/std/tuple.h"

// What every pool has, also one that the kernel defines.
#define EXTERN_IMPL_BUFPOOL(EXT_BUFPOOL, POSITION, BUFID_SIZE)             \
 public:                                                                   \
  static constexpr AscendC::TPosition poolPos = POSITION;                  \
  PYACL_REQUIRE_UB("a TBufPool", poolPos);                                 \
  ~EXT_BUFPOOL() { Reset(); }                                              \
  void Init() { pyacl_pool = {pyacl_slots, BUFID_SIZE}; }                  \
  void Reset() { pyacl::simd::reset_pool(pyacl_pool); }                    \
  AscendC::TBufHandle GetBufHandle(uint8_t offset) {                       \
    return reinterpret_cast<AscendC::TBufHandle>(pyacl_slots + offset);    \
  }                                                                        \
  void SetCurAddr(uint32_t curAddr) { pyacl_pool.next = curAddr; }         \
  uint32_t GetCurAddr() const { return pyacl_pool.next; }                  \
  void SetCurBufSize(uint8_t curBufSize) { pyacl_pool.used = curBufSize; } \
  uint8_t GetCurBufSize() const { return uint8_t(pyacl_pool.used); }       \
  pyacl::simd::Slot pyacl_slots[BUFID_SIZE];                               \
  pyacl::simd::Pool pyacl_pool{pyacl_slots, BUFID_SIZE};                   \
                                                                           \
 private:                                                                  \
  static_assert(BUFID_SIZE > 0, "a TBufPool needs room for a buffer")

namespace AscendC {

struct DataCopyParams;

template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool {
  static_assert(bufIDSize <= 16, "a TBufPool has at most 16 buffers");
  EXTERN_IMPL_BUFPOOL(TBufPool, pos, bufIDSize);

 public:
  template <class T>
  bool InitBuffer(T& que, uint8_t num, uint32_t len) {
    que.pyacl_init(pyacl::simd::lay_out(&pyacl_pool, num, len), num, len);
    return true;
  }
  template <TPosition bufPos>
  bool InitBuffer(TBuf<bufPos>& buf, uint32_t len) {
    buf.pyacl_buffer = pyacl::simd::lay_out(&pyacl_pool, 1, len)->buffer;
    return true;
  }

  template <class T>
  bool InitBufPool(T& bufPool, uint32_t len) {
    pyacl::simd::init_pool(&pyacl_pool, bufPool.pyacl_pool, len);
    return true;
  }
  template <class T, class U>
  bool InitBufPool(T& bufPool, uint32_t len, U& shareBuf) {
    pyacl::simd::share_pool(bufPool.pyacl_pool, len, shareBuf.pyacl_pool);
    return true;
  }
};

// Its state is the block's, since only one has buffers at a time.
class TPipe {
 public:
  TPipe() {
    pyacl::simd::init_soc_state();
    Init();
  }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe& source) {
    spm_ = source.spm_;
    pyacl::simd::use_pipe(this);
    return *this;
  }
  ~TPipe() { Destroy(); }

  void Init() { pyacl::simd::open_pipe(this); }
  void Reset() {
    pyacl::simd::reset_pipe();
    pyacl::simd::use_pipe(this);
    pyacl::simd::init_soc_state();
  }
  void Destroy() { pyacl::simd::close_pipe(this, true); }
  void DestroyWithoutPipeAll() { pyacl::simd::close_pipe(this, false); }

  template <class T>
  bool InitBuffer(T& que, uint8_t num, uint32_t len) {
    pyacl::simd::use_pipe(this);
    que.pyacl_init(pyacl::simd::lay_out(nullptr, num, len), num, len);
    return true;
  }
  // Each tuple is the address and the size of one buffer.
  template <class T, class U, class V, class... Addrs>
  bool InitBuffer(T& que, const Std::tuple<U, V>& addr0, const Addrs&... addrs) {
    pyacl::simd::use_pipe(this);
    pyacl::simd::Slot* first = pyacl::simd::place_buffer(Std::get<0>(addr0), Std::get<1>(addr0));
    (pyacl::simd::place_buffer(Std::get<0>(addrs), Std::get<1>(addrs)), ...);
    que.pyacl_init(first, 1 + sizeof...(addrs), Std::get<1>(addr0));
    return true;
  }
  template <TPosition pos>
  bool InitBuffer(TBuf<pos>& buf, uint32_t len) {
    pyacl::simd::use_pipe(this);
    buf.pyacl_buffer = pyacl::simd::lay_out(nullptr, 1, len)->buffer;
    return true;
  }

  template <class T>
  bool InitBufPool(T& bufPool, uint32_t len) {
    pyacl::simd::use_pipe(this);
    pyacl::simd::init_pool(nullptr, bufPool.pyacl_pool, len);
    return true;
  }
  template <class T, class U>
  bool InitBufPool(T& bufPool, uint32_t len, U& shareBuf) {
    pyacl::simd::share_pool(bufPool.pyacl_pool, len, shareBuf.pyacl_pool);
    return true;
  }

  template <TPosition pos, class T>
  LocalTensor<T> GetAbsAddr(int32_t offset, int32_t size) const {
    return LocalTensor<T>(pos, offset, size);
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

#if __NPU_ARCH__ == 3510
  MutexID AllocMutexID() { return AscendC::AllocMutexID(); }
  void ReleaseMutexID(MutexID id) { AscendC::ReleaseMutexID(id); }
#endif

  // The SPM buffer is GM that holds what UB has no room for.
  template <class T>
  void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t /* bufferSize */) {
    spm_ = workspace.GetPhyAddr(0);
  }
  template <class T>
  void WriteSpmBuffer(const LocalTensor<T>& writeBuffer, const DataCopyParams& copyParams,
                      int32_t writeOffset = 0) {
    write_spm(writeBuffer, copyParams, writeOffset);
  }
  template <class T>
  void WriteSpmBuffer(const LocalTensor<T>& writeBuffer, int32_t writeSize,
                      int32_t writeOffset = 0) {
    write_spm(writeBuffer, spm_count(writeBuffer, writeSize), writeOffset);
  }
  template <class T>
  void ReadSpmBuffer(const LocalTensor<T>& readBuffer, const DataCopyParams& copyParams,
                     int32_t readOffset = 0) {
    read_spm(readBuffer, copyParams, readOffset);
  }
  template <class T>
  void ReadSpmBuffer(const LocalTensor<T>& readBuffer, int32_t readSize, int32_t readOffset = 0) {
    read_spm(readBuffer, spm_count(readBuffer, readSize), readOffset);
  }

 private:
  using Pipe = pyacl::Pipe;

  static TEventID free_id(HardEvent event, bool reserve, const char* api) {
    return TEventID(pyacl::simd::free_event_id(pyacl::simd::setter(event),
                                               pyacl::simd::waiter(event), reserve, api));
  }

  template <class T>
  static uint32_t spm_count(const LocalTensor<T>& tensor, int32_t size) {
    return size ? size : uint32_t(GetShapeSize(tensor.GetShapeInfo()));
  }
  template <class T>
  GlobalTensor<T> spm_at(int32_t offset) const {
    if (!spm_) pyacl::fault("the TPipe has no SPM buffer. Call InitSpmBuffer first");
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(static_cast<T*>(spm_) + offset);
    return tensor;
  }
  template <class T, class Extent>
  void write_spm(const LocalTensor<T>& tensor, const Extent& extent, int32_t offset) {
    pyacl::simd::order_pipes(Pipe::kVector, Pipe::kMte3, "WriteSpmBuffer");
    pyacl::simd::order_pipes(Pipe::kMte2, Pipe::kMte3, "WriteSpmBuffer");
    DataCopy(spm_at<T>(offset), tensor, extent);
    pyacl::simd::order_pipes(Pipe::kMte3, Pipe::kMte2, "WriteSpmBuffer");
    pyacl::simd::order_pipes(Pipe::kMte3, Pipe::kVector, "WriteSpmBuffer");
  }
  template <class T, class Extent>
  void read_spm(const LocalTensor<T>& tensor, const Extent& extent, int32_t offset) {
    pyacl::simd::order_pipes(Pipe::kVector, Pipe::kMte2, "ReadSpmBuffer");
    DataCopy(tensor, spm_at<T>(offset), extent);
    pyacl::simd::order_pipes(Pipe::kMte2, Pipe::kVector, "ReadSpmBuffer");
    pyacl::simd::order_pipes(Pipe::kMte2, Pipe::kMte3, "ReadSpmBuffer");
  }

  void* spm_ = nullptr;
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() {
  return static_cast<AscendC::TPipe*>(pyacl::simd::current_pipe());
}
