// GlobalTensor and LocalTensor: typed views of GM and UB.
#pragma once

#include "pyacl/simd/builtins.h"
#include "pyacl/simd/runtime/queues.h"

namespace pyacl::simd {

template <class T>
T& scalar_access(Space space, Access kind, T* address, const char* api) {
  access(space, kind, Pipe::kScalar, address, sizeof(T), api);
  return *address;
}

}  // namespace pyacl::simd

namespace AscendC {

// The cube core's positions are left out, so that naming one fails to compile.
enum class TPosition : uint8_t { GM, VECIN, VECOUT, VECCALC, LCM = VECCALC };
using QuePosition = TPosition;
enum class Hardware : uint8_t { GM, UB };

template <class T>
class GlobalTensor {
 public:
  using PrimType = T;

  void SetGlobalBuffer(T* buffer, uint64_t elements = 0) {
    data_ = buffer;
    size_ = elements;
  }

  const T* GetPhyAddr() const { return data_; }
  T* GetPhyAddr(uint64_t offset) const { return data_ + offset; }
  uint64_t GetSize() const { return size_; }

  T GetValue(uint64_t offset) const { return at(offset, pyacl::Access::kRead, "GetValue"); }
  void SetValue(uint64_t offset, T value) const {
    at(offset, pyacl::Access::kWrite, "SetValue") = value;
  }
  T& operator()(uint64_t offset) const {
    return at(offset, pyacl::Access::kReference, "operator()");
  }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor view;
    view.SetGlobalBuffer(data_ + offset, offset < size_ ? size_ - offset : 0);
    return view;
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> view;
    view.SetGlobalBuffer(reinterpret_cast<U*>(data_), size_ * sizeof(T) / sizeof(U));
    return view;
  }

 private:
  T& at(uint64_t offset, pyacl::Access kind, const char* api) const {
    return pyacl::simd::scalar_access(pyacl::Space::kGm, kind, data_ + offset, api);
  }

  T* data_ = nullptr;
  uint64_t size_ = 0;
};

template <class T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;
  LocalTensor(TPosition, uint32_t address, uint32_t elements)
      : buffer_(pyacl::simd::buffer_at(address, uint64_t{elements} * sizeof(T), "LocalTensor")) {}

  uint64_t GetPhyAddr(uint32_t offset = 0) const {
    if (pyacl::kIsInstrumented) tell_observers(pyacl::Note::kTensorAddress, buffer_.start);
    return reinterpret_cast<uint64_t>(pyacl_data() + offset);
  }
  uint32_t GetSize() const {
    if (pyacl::kIsInstrumented && buffer_.id >= 0)
      tell_observers(pyacl::Note::kTensorSize, buffer_.start);
    return buffer_.bytes / sizeof(T);
  }
  void SetSize(uint32_t elements) { buffer_.bytes = elements * sizeof(T); }

  T GetValue(uint32_t offset) const { return at(offset, pyacl::Access::kRead, "GetValue"); }
  template <class U>
  void SetValue(uint32_t offset, U value) const {
    at(offset, pyacl::Access::kWrite, "SetValue") = static_cast<T>(value);
  }
  T& operator()(uint32_t offset) const {
    return at(offset, pyacl::Access::kReference, "operator()");
  }

  LocalTensor operator[](uint32_t offset) const {
    const size_t skipped = offset * sizeof(T);
    const uint32_t left = skipped < buffer_.bytes ? buffer_.bytes - uint32_t(skipped) : 0;
    return LocalTensor(pyacl::simd::Buffer{buffer_.start + skipped, left, buffer_.id});
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(buffer_);
  }

  // For the emulator's own headers.
  explicit LocalTensor(pyacl::simd::Buffer buffer) : buffer_(buffer) {}
  T* pyacl_data() const {
    if (pyacl::kIsInstrumented && !buffer_.bytes)
      tell_observers(pyacl::Note::kEmptyTensor, buffer_.start);
    return reinterpret_cast<T*>(buffer_.start);
  }
  int32_t pyacl_id() const { return buffer_.id; }

 private:
  T& at(uint32_t offset, pyacl::Access kind, const char* api) const {
    if (pyacl::kIsInstrumented && offset >= buffer_.bytes / sizeof(T)) {
      tell_observers(pyacl::Note::kEmptyTensor, pyacl_data() + offset);
    }
    return pyacl::simd::scalar_access(pyacl::Space::kUb, kind, pyacl_data() + offset, api);
  }

  pyacl::simd::Buffer buffer_;
};

// As on the device, sizes are not rounded up: an odd size misaligns the next tensor.
template <Hardware hardware = Hardware::UB>
class LocalMemAllocator {
  static_assert(hardware == Hardware::UB, "LocalMemAllocator allocates from Hardware::UB");

 public:
  uint32_t GetCurAddr() const { return next_; }

  template <class T>
  LocalTensor<T> Alloc(uint32_t elements) {
    const pyacl::simd::Buffer buffer =
        pyacl::simd::buffer_at(next_, uint64_t{elements} * sizeof(T), "LocalMemAllocator");
    next_ += buffer.bytes;
    return LocalTensor<T>(buffer);
  }
  template <class T, uint32_t elements>
  LocalTensor<T> Alloc() {
    return Alloc<T>(elements);
  }
  template <TPosition, class T>
  LocalTensor<T> Alloc(uint32_t elements) {
    return Alloc<T>(elements);
  }
  template <TPosition, class T, uint32_t elements>
  LocalTensor<T> Alloc() {
    return Alloc<T>(elements);
  }

 private:
  uint32_t next_ = 0;
};

}  // namespace AscendC
