// Layout and TensorTrait: a tensor's shape, strides and position as part of its type.
#pragma once

#include "pyacl/simd/basic/tensor_info.h"
#include "utils/std/tuple.h"

namespace pyacl::simd {

template <class Shape>
constexpr auto elements_in(const Shape& shape) {
  if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
    return shape;
  } else if constexpr (AscendC::Std::tuple_size_v<Shape> == 0) {
    return AscendC::Std::Int<1>{};
  } else {
    return elements_in(shape.pyacl_first) * elements_in(shape.pyacl_rest);
  }
}

// The largest product of a dimension and its stride.
template <class Shape, class Stride>
constexpr size_t span_of(const Shape& shape, const Stride& stride) {
  if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
    return shape * stride;
  } else if constexpr (AscendC::Std::tuple_size_v<Shape> == 0) {
    return 0;
  } else {
    const size_t first = span_of(shape.pyacl_first, stride.pyacl_first);
    const size_t rest = span_of(shape.pyacl_rest, stride.pyacl_rest);
    return first > rest ? first : rest;
  }
}

// The whole tuple, or a tuple of the elements at `indices`.
template <size_t... indices, class Tuple>
constexpr decltype(auto) elements_at(Tuple& whole) {
  if constexpr (sizeof...(indices) == 0) {
    return whole;
  } else {
    return AscendC::Std::make_tuple(AscendC::Std::get<indices>(whole)...);
  }
}

}  // namespace pyacl::simd

namespace AscendC {

template <class... Ts>
using Shape = Std::tuple<Ts...>;
template <class... Ts>
using Stride = Std::tuple<Ts...>;
template <class... Ts>
using Coord = Std::tuple<Ts...>;

template <class... Ts>
constexpr Shape<Ts...> MakeShape(const Ts&... t) {
  return {t...};
}
template <class... Ts>
constexpr Stride<Ts...> MakeStride(const Ts&... t) {
  return {t...};
}
template <class... Ts>
constexpr Coord<Ts...> MakeCoord(const Ts&... t) {
  return {t...};
}

// One number for several dimensions counts through the first of them fastest.
template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  if constexpr (!Std::is_tuple_v<ShapeType>) {
    return coord * stride;
  } else if constexpr (Std::is_tuple_v<CoordType>) {
    static_assert(Std::tuple_size_v<CoordType> == Std::tuple_size_v<ShapeType> &&
                      Std::tuple_size_v<CoordType> == Std::tuple_size_v<StrideType>,
                  "Crd2Idx: the coordinate, the shape and the stride must have the same rank");
    const auto first = Crd2Idx(coord.pyacl_first, shape.pyacl_first, stride.pyacl_first);
    if constexpr (Std::tuple_size_v<CoordType> == 1) {
      return first;
    } else {
      return first + Crd2Idx(coord.pyacl_rest, shape.pyacl_rest, stride.pyacl_rest);
    }
  } else if constexpr (Std::tuple_size_v<ShapeType> == 1) {
    return Crd2Idx(coord, shape.pyacl_first, stride.pyacl_first);
  } else {
    const auto inner = pyacl::simd::elements_in(shape.pyacl_first);
    return Crd2Idx(coord % inner, shape.pyacl_first, stride.pyacl_first) +
           Crd2Idx(coord / inner, shape.pyacl_rest, stride.pyacl_rest);
  }
}

template <class ShapeType, class StrideType>
struct Layout {
  static_assert(Std::is_tuple_v<ShapeType> && Std::is_tuple_v<StrideType>,
                "a Layout takes tuples: use MakeShape and MakeStride");

  // 0 unless the dimensions are Std::Int.
  static constexpr size_t size = pyacl::simd::span_of(ShapeType{}, StrideType{});

  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {})
      : shape_(shape), stride_(stride) {}

  constexpr Layout& layout() { return *this; }
  constexpr const Layout& layout() const { return *this; }
  // Without strides, the elements lie side by side.
  constexpr uint32_t GetSize() const {
    const size_t span = pyacl::simd::span_of(shape_, stride_);
    return uint32_t(span ? span : size_t(pyacl::simd::elements_in(shape_)));
  }

  template <size_t... indices>
  constexpr decltype(auto) GetShape() {
    return pyacl::simd::elements_at<indices...>(shape_);
  }
  template <size_t... indices>
  constexpr decltype(auto) GetShape() const {
    return pyacl::simd::elements_at<indices...>(shape_);
  }
  template <size_t... indices>
  constexpr decltype(auto) GetStride() {
    return pyacl::simd::elements_at<indices...>(stride_);
  }
  template <size_t... indices>
  constexpr decltype(auto) GetStride() const {
    return pyacl::simd::elements_at<indices...>(stride_);
  }

  template <class CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return Crd2Idx(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape,
                                                   const StrideType& stride) {
  return {shape, stride};
}

template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

template <class T>
struct is_layout : Std::false_type {};
template <class ShapeType, class StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};
template <class T>
inline constexpr bool is_layout_v = is_layout<T>::value;

template <class T, TPosition pos = TPosition::GM, class LayoutType = Layout<Shape<>, Stride<>>>
struct TensorTrait {
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = pos;

  constexpr TensorTrait(const LayoutType& t = {}) : layout_(t) {}

  LayoutType& GetLayout() { return layout_; }
  const LayoutType& GetLayout() const { return layout_; }
  void SetLayout(const LayoutType& t) { layout_ = t; }
  decltype(auto) GetShape() const { return layout_.GetShape(); }
  decltype(auto) GetStride() const { return layout_.GetStride(); }

 private:
  LayoutType layout_;
};

template <class T, TPosition pos, class LayoutType>
constexpr TensorTrait<T, pos, LayoutType> MakeTensorTrait(const LayoutType& t) {
  return {t};
}

template <class T>
struct is_tensorTrait : Std::false_type {};
template <class T, TPosition pos, class LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : Std::true_type {};
template <class T>
inline constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;

}  // namespace AscendC

namespace pyacl::simd {

template <class T, AscendC::TPosition pos, class Layout>
struct Primitive<AscendC::TensorTrait<T, pos, Layout>> {
  using Type = T;
};

template <class T, AscendC::TPosition pos, class Layout>
inline constexpr Type kTypeOf<AscendC::TensorTrait<T, pos, Layout>> = type_of<T>();

template <class T, AscendC::TPosition pos, class Layout>
class TensorInfo<AscendC::TensorTrait<T, pos, Layout>> {
  using Trait = AscendC::TensorTrait<T, pos, Layout>;

 public:
  Trait& GetTensorTrait() { return trait_; }
  const Trait& GetTensorTrait() const { return trait_; }
  void SetTensorTrait(const Trait& newTrait) { trait_ = newTrait; }
  decltype(auto) GetLayout() const { return trait_.GetLayout(); }
  decltype(auto) GetShape() const { return trait_.GetShape(); }
  decltype(auto) GetStride() const { return trait_.GetStride(); }

 private:
  Trait trait_;
};

}  // namespace pyacl::simd
