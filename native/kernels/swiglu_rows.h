// Dequantisation, SwiGLU and dynamic quantisation, one row at a time.
//
// In UB the two halves of a row lie `pitch` elements apart. Only the first `columns` of each are
// ever touched. SwigluUbBytes in tilers.aicpu adds up the buffers that are laid out here.
#pragma once

#include "pipelines.h"
#include "simd_support.h"

struct SwigluArrays {
  GM_ADDR x;
  GM_ADDR weight_scale;
  GM_ADDR activation_scale;
  GM_ADDR bias;
  GM_ADDR quant_scale;
  GM_ADDR y;
  GM_ADDR scale;
};

template <typename T>
class SwigluRows {
  using Bytes = AscendC::LocalTensor<uint8_t>;
  using Floats = AscendC::LocalTensor<float>;
  static constexpr bool kIsInt32 = sizeof(T) == 4;

 public:
  __aicore__ inline SwigluRows(AscendC::TPipe& pipe, const SwigluArrays& arrays,
                               __gm__ SwigluTiling* tiling, uint8_t buffers)
      : pipe_(pipe),
        arrays_(arrays),
        columns_(static_cast<int32_t>(tiling->columns)),
        pitch_(tiling->pitch),
        bias_type_(tiling->bias_type),
        activate_left_(tiling->activate_left != 0) {
    const uint32_t half_row = pitch_ * sizeof(float);
    pipe.InitBuffer(inputs_, buffers, 2 * pitch_ * sizeof(T));
    pipe.InitBuffer(results_, buffers, pitch_ + 32);  // The row's scale follows its int8 values.
    pipe.InitBuffer(work_, half_row);
    pipe.InitBuffer(quant_scale_, half_row);
    pipe.InitBuffer(maximum_, 32);
    if constexpr (kIsInt32) {
      pipe.InitBuffer(weight_scale_, 2 * half_row);
      pipe.InitBuffer(bias_, 2 * half_row);
    } else {
      pipe.InitBuffer(widened_, 2 * half_row);
    }
    LoadParameters();
  }

  __aicore__ inline void Load(uint64_t row) {
    const Bytes input = inputs_.AllocTensor<uint8_t>();
    LoadHalves(input, arrays_.x + row * 2 * columns_ * sizeof(T), sizeof(T));
    inputs_.EnQue(input);
  }

  // Takes the oldest row that has been loaded.
  __aicore__ inline void Process(uint64_t row) {
    Bytes input = inputs_.DeQue<uint8_t>();
    Bytes result = results_.AllocTensor<uint8_t>();
    const Floats values = Dequantise(input, row);
    const Floats gate = values[activate_left_ ? 0 : pitch_];
    const Floats other = values[activate_left_ ? pitch_ : 0];
    Activate(gate, other);
    Quantise(result, gate, other);
    inputs_.FreeTensor(input);
    results_.EnQue(result);

    result = results_.DeQue<uint8_t>();
    CopyOut(InGm(arrays_.y + row * columns_), result, columns_);
    CopyOut(InGm(arrays_.scale + row * sizeof(float)), result[pitch_], sizeof(float));
    results_.FreeTensor(result);
  }

 private:
  __aicore__ inline AscendC::GlobalTensor<uint8_t> InGm(GM_ADDR address) {
    AscendC::GlobalTensor<uint8_t> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
  }

  __aicore__ inline void LoadHalves(const Bytes& to, GM_ADDR from, uint32_t item_bytes) {
    const uint32_t bytes = columns_ * item_bytes;
    CopyIn(to, InGm(from), bytes);
    CopyIn(to[pitch_ * item_bytes], InGm(from + bytes), bytes);
  }

  template <typename Narrow>
  __aicore__ inline void WidenHalves(const Floats& to, const Bytes& from) {
    const AscendC::LocalTensor<Narrow> narrow = from.ReinterpretCast<Narrow>();
    AscendC::Cast(to, narrow, AscendC::RoundMode::CAST_NONE, columns_);
    AscendC::Cast(to[pitch_], narrow[pitch_], AscendC::RoundMode::CAST_NONE, columns_);
  }

  __aicore__ inline void LoadParameters() {
    const bool bias_is_narrow = bias_type_ == kSwigluHalf || bias_type_ == kSwigluBfloat16;
    if (arrays_.quant_scale != nullptr) {
      CopyIn(quant_scale_.Get<uint8_t>(), InGm(arrays_.quant_scale), columns_ * sizeof(float));
    }
    if (kIsInt32) LoadHalves(weight_scale_.Get<uint8_t>(), arrays_.weight_scale, sizeof(float));
    if (bias_is_narrow) {
      LoadHalves(work_.Get<uint8_t>(), arrays_.bias, 2);
    } else if (bias_type_ != kSwigluNone) {
      LoadHalves(bias_.Get<uint8_t>(), arrays_.bias, 4);
    }
    Order<AscendC::HardEvent::MTE2_V>(pipe_);
    if (bias_type_ == kSwigluHalf) WidenHalves<half>(bias_.Get<float>(), work_.Get<uint8_t>());
    if (bias_type_ == kSwigluBfloat16) {
      WidenHalves<bfloat16_t>(bias_.Get<float>(), work_.Get<uint8_t>());
    }
  }

  // Returns the row as floats. Those from int32 take the place of the input.
  __aicore__ inline Floats Dequantise(const Bytes& input, uint64_t row) {
    if constexpr (kIsInt32) {
      float factor = 1.0f;
      if (arrays_.activation_scale != nullptr) {
        AscendC::GlobalTensor<float> factors;
        factors.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(arrays_.activation_scale));
        factor = factors.GetValue(row);
      }
      DequantiseHalf(input, 0, factor);
      DequantiseHalf(input, pitch_, factor);
      return input.ReinterpretCast<float>();
    } else {
      WidenHalves<T>(widened_.Get<float>(), input);
      return widened_.Get<float>();
    }
  }

  __aicore__ inline void DequantiseHalf(const Bytes& input, uint32_t start, float factor) {
    const AscendC::LocalTensor<int32_t> integers = input.ReinterpretCast<int32_t>()[start];
    const Floats values = input.ReinterpretCast<float>()[start];
    if (bias_type_ == kSwigluInt32) {
      AscendC::Add(integers, integers, bias_.Get<int32_t>()[start], columns_);
    }
    AscendC::Cast(values, integers, AscendC::RoundMode::CAST_RINT, columns_);
    AscendC::Mul(values, values, weight_scale_.Get<float>()[start], columns_);
    AscendC::Muls(values, values, factor, columns_);
    if (bias_type_ != kSwigluInt32 && bias_type_ != kSwigluNone) {
      AscendC::Add(values, values, bias_.Get<float>()[start], columns_);
    }
  }

  // gate = gate / (1 + exp(-gate)) * other * quant_scale
  __aicore__ inline void Activate(const Floats& gate, const Floats& other) {
    const Floats divisor = work_.Get<float>();
    AscendC::Muls(divisor, gate, -1.0f, columns_);
    AscendC::Exp(divisor, divisor, columns_);
    AscendC::Adds(divisor, divisor, 1.0f, columns_);
    AscendC::Div(gate, gate, divisor, columns_);
    AscendC::Mul(gate, gate, other, columns_);
    if (arrays_.quant_scale != nullptr) {
      AscendC::Mul(gate, gate, quant_scale_.Get<float>(), columns_);
    }
  }

  __aicore__ inline void Quantise(const Bytes& result, const Floats& values, const Floats& spare) {
    const Floats magnitudes = work_.Get<float>();
    AscendC::Abs(magnitudes, values, columns_);
    AscendC::ReduceMax(maximum_.Get<float>(), magnitudes, spare, columns_);
    Order<AscendC::HardEvent::V_S>(pipe_);
    float maximum = maximum_.Get<float>().GetValue(0);
    Order<AscendC::HardEvent::S_V>(pipe_);
    AscendC::Duplicate(result[pitch_].ReinterpretCast<float>(), maximum / 127.0f, 1);

    if (maximum < 1e-30f) {  // 127 / maximum could overflow.
      AscendC::Muls(values, values, 1e20f, columns_);
      maximum *= 1e20f;
    }
    AscendC::Muls(values, values, maximum > 0.0f ? 127.0f / maximum : 0.0f, columns_);
    // There is no cast from float to int8. Rounding comes first, so that half adds no error.
    AscendC::Cast(spare, values, AscendC::RoundMode::CAST_RINT, columns_);
    AscendC::Cast(work_.Get<half>(), spare, AscendC::RoundMode::CAST_RINT, columns_);
    AscendC::Cast(result.ReinterpretCast<int8_t>(), work_.Get<half>(),
                  AscendC::RoundMode::CAST_RINT, columns_);
  }

  AscendC::TPipe& pipe_;
  const SwigluArrays& arrays_;
  const int32_t columns_;
  const uint32_t pitch_;
  const uint32_t bias_type_;
  const bool activate_left_;
  AscendC::TQue<AscendC::TPosition::VECIN, 2> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> results_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> maximum_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> widened_;
  // Copies fill these, and on dav-2201 DataCopyPad has no VECCALC target.
  AscendC::TBuf<AscendC::TPosition::VECIN> work_;
  AscendC::TBuf<AscendC::TPosition::VECIN> quant_scale_;
  AscendC::TBuf<AscendC::TPosition::VECIN> weight_scale_;
  AscendC::TBuf<AscendC::TPosition::VECIN> bias_;
};
