// GlobalTensor and LocalTensor: typed views of GM and UB.
#pragma once

#include "pyacl/simd/basic/tensor_info.h"
#include "pyacl/simd/builtins.h"
#include "pyacl/simd/runtime/queues.h"

namespace pyacl::simd {

template <class T>
T& scalar_access(Space space, Access kind, T* address, const char* api) {
  access(space, kind, Pipe::kScalar, address, sizeof(T), api);
  return *address;
}

// How many elements a tensor counts for each T in memory: two of a 4-bit type.
template <class T>
inline constexpr uint32_t kPacking = AscendC::IsHalfByteDataType<T>() ? 2 : 1;

template <class T>
constexpr uint64_t bytes_of(uint64_t elements) {
  return elements * sizeof(T) / kPacking<T>;
}

template <class T>
T* advance(T* start, uint64_t elements, const char* api) {
  if (elements % kPacking<T>) {
    fault("%s: the offset is %lu, but must be even for 4-bit elements", api, elements);
  }
  return start + elements / kPacking<T>;
}

template <class T>
T get_element(Space space, T* start, uint64_t index) {
  const T& element = scalar_access(space, Access::kRead, start + index / kPacking<T>, "GetValue");
  if constexpr (kPacking<T> == 2) {
    return narrow::bit_cast<T>(uint8_t(narrow::bit_cast<uint8_t>(element) >> index % 2 * 4 & 15));
  } else {
    return element;
  }
}

template <class T>
void set_element(Space space, T* start, uint64_t index, T value) {
  if constexpr (kPacking<T> == 2) {
    set_half_byte(space, start, index, narrow::bit_cast<uint8_t>(value));
  } else {
    scalar_access(space, Access::kWrite, start + index, "SetValue") = value;
  }
}

// The right side of `dst = a + b` and the like: `compute(dst)` fills the whole of dst.
template <class Compute>
struct TensorExpression {
  Compute compute;
};
template <class Compute>
TensorExpression(Compute) -> TensorExpression<Compute>;

}  // namespace pyacl::simd

namespace AscendC {

template <class T>
class GlobalTensor : public pyacl::simd::TensorInfo<T> {
 public:
  using PrimType = PrimT<T>;

  GlobalTensor() {}

  void SetGlobalBuffer(PrimType* buffer, uint64_t bufferSize = 0) {
    data_ = buffer;
    size_ = bufferSize;
  }

  const PrimType* GetPhyAddr() const { return data_; }
  PrimType* GetPhyAddr(uint64_t offset) const {
    return pyacl::simd::advance(data_, offset, "GetPhyAddr");
  }
  uint64_t GetSize() const { return size_; }

  PrimType GetValue(uint64_t offset) const {
    return pyacl::simd::get_element(pyacl::Space::kGm, data_, offset);
  }
  void SetValue(uint64_t offset, PrimType value) const {
    pyacl::simd::set_element(pyacl::Space::kGm, data_, offset, value);
  }
  PrimType& operator()(uint64_t offset) const {
    return pyacl::simd::scalar_access(pyacl::Space::kGm, pyacl::Access::kReference, data_ + offset,
                                      "operator()");
  }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor view = *this;
    view.SetGlobalBuffer(pyacl::simd::advance(data_, offset, "operator[]"),
                         offset < size_ ? size_ - offset : 0);
    return view;
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> view;
    view.SetGlobalBuffer(reinterpret_cast<PrimT<U>*>(data_),
                         size_ * SizeOfBits<PrimType>::value / SizeOfBits<PrimT<U>>::value);
    if constexpr (std::is_same_v<T, PrimType> && std::is_same_v<U, PrimT<U>>) {
      view.SetShapeInfo(this->GetShapeInfo());
    }
    return view;
  }

  // A hint that changes no result.
  template <CacheRwMode rwMode = CacheRwMode::RW>
  void SetL2CacheHint([[maybe_unused]] CacheMode mode) {
    if constexpr (pyacl::kIsInstrumented && rwMode != CacheRwMode::WRITE) {
      const bool bypasses = mode == CacheMode::CACHE_MODE_DISABLE;
      tell_observers(bypasses ? pyacl::Note::kPastL2 : pyacl::Note::kThroughL2, GetPhyAddr());
    }
  }

 private:
  PrimType* data_ = nullptr;
  uint64_t size_ = 0;
};

template <class T>
class LocalTensor : public pyacl::simd::TensorInfo<T> {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() {}
  LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize)
      : address_{uint8_t(pos)},
        buffer_(pyacl::simd::buffer_at(addr, pyacl::simd::bytes_of<PrimType>(tileSize),
                                       "LocalTensor")) {
    if (!pyacl::simd::is_in_ub(pos)) pyacl::simd::fault_on_position(int(pos));
  }
  // These two are for a TensorTrait, which has the position and the size.
  template <class Trait = T>
  LocalTensor(uint32_t addr, const typename Trait::LiteLayoutType& layout)
      : LocalTensor(Trait::tPos, addr, layout.GetSize()) {
    PYACL_REQUIRE_UB("a LocalTensor", Trait::tPos);
    this->SetTensorTrait(Trait(layout));
  }
  template <class Trait = T, class Layout = typename Trait::LiteLayoutType>
  LocalTensor(uint32_t addr) : LocalTensor(addr, Layout{}) {}

  uint64_t GetPhyAddr(uint32_t offset = 0) const {
    if (pyacl::kIsInstrumented) tell_observers(pyacl::Note::kTensorAddress, buffer_.start);
    return reinterpret_cast<uint64_t>(pyacl::simd::advance(pyacl_data(), offset, "GetPhyAddr"));
  }
  int32_t GetPosition() const { return address_.logicPos; }

  uint32_t GetLength() const {
    if (pyacl::kIsInstrumented && buffer_.id >= 0)
      tell_observers(pyacl::Note::kTensorSize, buffer_.start);
    return buffer_.bytes;
  }
  uint32_t GetSize() const { return GetLength() * kPacking / sizeof(PrimType); }
  void SetSize(uint32_t size) { buffer_.bytes = pyacl::simd::bytes_of<PrimType>(size); }
  void SetBufferLen(uint32_t dataLen) { SetSize(dataLen); }

  // The tag belongs to the buffer, so it travels through a queue.
  void SetUserTag(TTagType tag) { pyacl::simd::user_tag(buffer_.id, "SetUserTag") = tag; }
  TTagType GetUserTag() const { return pyacl::simd::user_tag(buffer_.id, "GetUserTag"); }

  PrimType GetValue(uint32_t index) const {
    return pyacl::simd::get_element(pyacl::Space::kUb, data_for(index / kPacking), index);
  }
  template <class S>
  void SetValue(uint32_t index, S value) const {
    pyacl::simd::set_element(pyacl::Space::kUb, data_for(index / kPacking), index,
                             static_cast<PrimType>(value));
  }
  PrimType& operator()(uint32_t offset) const {
    return pyacl::simd::scalar_access(pyacl::Space::kUb, pyacl::Access::kReference,
                                      data_for(offset) + offset, "operator()");
  }

  LocalTensor operator[](uint32_t offset) const {
    LocalTensor view = *this;
    const size_t skipped = pyacl::simd::bytes_of<PrimType>(offset);
    view.buffer_.start = reinterpret_cast<uint8_t*>(
        pyacl::simd::advance(reinterpret_cast<PrimType*>(buffer_.start), offset, "operator[]"));
    view.buffer_.bytes = skipped < buffer_.bytes ? buffer_.bytes - uint32_t(skipped) : 0;
    return view;
  }
  template <class S>
  void SetAddrWithOffset(const LocalTensor<S>& src, uint32_t offset) {
    *this = src[offset].template ReinterpretCast<T>();
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    LocalTensor<U> view(buffer_, TPosition(address_.logicPos));
    if constexpr (std::is_same_v<T, U>) static_cast<pyacl::simd::TensorInfo<T>&>(view) = *this;
    return view;
  }

  template <class Compute>
  void operator=(const pyacl::simd::TensorExpression<Compute>& expression) {
    expression.compute(*this);
  }

  // The older ways to place a tensor by hand.
  void SetAddr(const TBuffAddr& address) {
    if (!pyacl::simd::is_in_ub(TPosition(address.logicPos))) {
      pyacl::simd::fault_on_position(address.logicPos);
    }
    pyacl_move_to(pyacl::simd::buffer_at(address.bufferAddr, address.dataLen, "SetAddr"),
                  TPosition(address.logicPos));
  }
  void InitBuffer(uint32_t bufferOffset, uint32_t bufferSize) {
    buffer_ = pyacl::simd::buffer_at(bufferOffset, pyacl::simd::bytes_of<PrimType>(bufferSize),
                                     "LocalTensor::InitBuffer");
  }
  struct {
    uint8_t logicPos = uint8_t(TPosition::VECCALC);
  } address_;

  // For the emulator's own headers.
  explicit LocalTensor(pyacl::simd::Buffer buffer, TPosition position = TPosition::VECCALC)
      : address_{uint8_t(position)}, buffer_(buffer) {}
  PrimType* pyacl_data() const {
    if (pyacl::kIsInstrumented && !buffer_.bytes)
      tell_observers(pyacl::Note::kEmptyTensor, buffer_.start);
    return reinterpret_cast<PrimType*>(buffer_.start);
  }
  int32_t pyacl_id() const { return buffer_.id; }
  void pyacl_move_to(pyacl::simd::Buffer buffer, TPosition position) {
    address_.logicPos = uint8_t(position);
    buffer_ = buffer;
  }

 private:
  static constexpr uint32_t kPacking = pyacl::simd::kPacking<PrimType>;

  PrimType* data_for(uint32_t offset) const {
    if (pyacl::kIsInstrumented && offset >= buffer_.bytes / sizeof(PrimType)) {
      tell_observers(pyacl::Note::kEmptyTensor, pyacl_data() + offset);
    }
    return pyacl_data();
  }

  pyacl::simd::Buffer buffer_;
};

// All the UB that the TPipe has not handed out.
template <class T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal) {
  PYACL_REQUIRE_UB("PopStackBuffer", pos);
  popLocal.pyacl_move_to(pyacl::simd::pop_stack_buffer(), pos);
  return true;
}

// As on the device, sizes are not rounded up: an odd size misaligns the next tensor.
template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
  static_assert(
      hard == Hardware::UB,
      "LocalMemAllocator allocates only from Hardware::UB: the emulator has no Cube unit");

 public:
  uint32_t GetCurAddr() const { return next_; }

  template <TPosition pos, class T>
  LocalTensor<T> Alloc(uint32_t tileSize) {
    PYACL_REQUIRE_UB("a LocalTensor", pos);
    const pyacl::simd::Buffer buffer = pyacl::simd::buffer_at(
        next_, pyacl::simd::bytes_of<PrimT<T>>(tileSize), "LocalMemAllocator");
    next_ += buffer.bytes;
    return LocalTensor<T>(buffer, pos);
  }
  template <TPosition pos, class T, uint32_t tileSize>
  LocalTensor<T> Alloc() {
    return Alloc<pos, T>(tileSize);
  }
  template <class T>
  LocalTensor<T> Alloc(uint32_t tileSize) {
    return Alloc<TPosition::VECCALC, T>(tileSize);
  }
  template <class T, uint32_t tileSize>
  LocalTensor<T> Alloc() {
    return Alloc<T>(tileSize);
  }
  template <class Trait>
  LocalTensor<Trait> Alloc(const typename Trait::LiteLayoutType& layout = {}) {
    LocalTensor<Trait> tensor = Alloc<Trait::tPos, Trait>(layout.GetSize());
    tensor.SetTensorTrait(Trait(layout));
    return tensor;
  }

 private:
  uint32_t next_ = 0;
};

}  // namespace AscendC
