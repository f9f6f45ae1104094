// The host side of Matmul, for a package in which only some operators need the Cube unit. With it
// their definitions compile, so that their API can say why it fails. No tiling can be computed.
#pragma once

#include <stdexcept>

#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

// clang-format off
#define PYACL_CUBE_FIELDS(F) \
  F(usedCoreNum) F(M) F(N) F(Ka) F(Kb) F(singleCoreM) F(singleCoreN) F(singleCoreK) F(baseM) \
  F(baseN) F(baseK) F(depthA1) F(depthB1) F(stepM) F(stepN) F(isBias) F(transLength) \
  F(iterateOrder) F(shareMode) F(shareL1Size) F(shareL0CSize) F(shareUbSize) F(batchM) F(batchN) \
  F(singleBatchM) F(singleBatchN) F(stepKa) F(stepKb) F(depthAL1CacheUB) F(depthBL1CacheUB) \
  F(dbL0A) F(dbL0B) F(dbL0C) F(ALayoutInfoB) F(ALayoutInfoS) F(ALayoutInfoN) F(ALayoutInfoG) \
  F(ALayoutInfoD) F(BLayoutInfoB) F(BLayoutInfoS) F(BLayoutInfoN) F(BLayoutInfoG) F(BLayoutInfoD) \
  F(CLayoutInfoB) F(CLayoutInfoS1) F(CLayoutInfoN) F(CLayoutInfoG) F(CLayoutInfoS2) F(BatchNum) \
  F(mxTypePara)

#define PYACL_CUBE_METHODS(F) \
  F(SetAType) F(SetBType) F(SetCType) F(SetBiasType) F(SetScaleAType) F(SetScaleBType) \
  F(SetDequantType) F(SetShape) F(SetOrgShape) F(SetALayout) F(SetBLayout) F(SetCLayout) \
  F(SetBatchInfoForNormal) F(SetBatchNum) F(EnableBias) F(SetBias) F(SetFixSplit) \
  F(SetBufferSpace) F(SetTraverse) F(SetMadType) F(SetSplitRange) F(SetDoubleBuffer) \
  F(SetMatmulConfigParams) F(SetSparse) F(GetBaseM) F(GetBaseN) F(GetBaseK) F(GetTiling) \
  F(EnableL1BankConflictOptimise) F(EnableMultiCoreSplitK) F(GetCoreNum) F(GetSingleShape) \
  F(SetAlignSplit) F(SetBatch) F(SetDim) F(SetSingleBatch) F(SetSingleRange) F(SetSingleShape) \
  F(SetSplitK)

namespace matmul_tiling {

enum class DataType : int32_t {
  DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64,
  DT_UINT64, DT_DOUBLE, DT_BOOL, DT_STRING, DT_DUAL_SUB_INT8, DT_DUAL_SUB_UINT8, DT_COMPLEX64,
  DT_COMPLEX128, DT_QINT8, DT_QINT16, DT_QINT32, DT_QUINT8, DT_QUINT16, DT_RESOURCE, DT_STRING_REF,
  DT_DUAL, DT_VARIANT, DT_BF16, DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_BFLOAT16,
  DT_HIFLOAT8, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2,
  DT_MAX
};
enum class TPosition : int32_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM,
  MAX
};
enum class CubeFormat : int32_t {
  ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND
};
// clang-format on
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

[[noreturn]] inline void refuse() {
  throw std::runtime_error("matmul_tiling is part of Ascend C, but the emulator has no Cube unit");
}

struct SysTilingTempBufSize {
  int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
  template <class... T>
  MatmulConfigParams(T...) {
    refuse();
  }

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

#define PYACL_REFUSED(name)  \
  template <class... T>      \
  int32_t name(T&&...) {     \
    matmul_tiling::refuse(); \
  }

struct MatmulApiTilingBase {
  template <class... T>
  explicit MatmulApiTilingBase(const T&...) {
    refuse();
  }
  PYACL_CUBE_METHODS(PYACL_REFUSED)
};
using MatmulApiTiling = MatmulApiTilingBase;
using MultiCoreMatmulTiling = MatmulApiTilingBase;
using BatchMatmulTiling = MatmulApiTilingBase;

}  // namespace matmul_tiling

PYACL_REFUSED(MatmulGetTmpBufSize)
PYACL_REFUSED(MatmulGetTmpBufSizeV2)
PYACL_REFUSED(MultiCoreMatmulGetTmpBufSize)
PYACL_REFUSED(MultiCoreMatmulGetTmpBufSizeV2)
PYACL_REFUSED(BatchMatmulGetTmpBufSize)
PYACL_REFUSED(BatchMatmulGetTmpBufSizeV2)
#undef PYACL_REFUSED

#define PYACL_FIELD(name) int32_t name = 0;
namespace AscendC::tiling {
struct TCubeTiling {
  PYACL_CUBE_FIELDS(PYACL_FIELD)
};
}  // namespace AscendC::tiling
using AscendC::tiling::TCubeTiling;
#undef PYACL_FIELD

#define PYACL_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name);
namespace optiling {
BEGIN_TILING_DATA_DEF(TCubeTiling)
PYACL_CUBE_FIELDS(PYACL_FIELD)
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(TCubeTilingOp, TCubeTiling)
}  // namespace optiling
#undef PYACL_FIELD
