"""The dtypes and formats of an operator's definition, as its kernel's macros name them."""

from __future__ import annotations

# In the order of their numbers. After a colon comes the C++ type, if kernels have one.
_DTYPES = """
    FLOAT:float FLOAT16:half INT8:int8_t INT32:int32_t UINT8:uint8_t - INT16:int16_t UINT16:uint16_t
    UINT32:uint32_t INT64:int64_t UINT64:uint64_t DOUBLE:double BOOL:bool STRING DUAL_SUB_INT8
    DUAL_SUB_UINT8 COMPLEX64:complex64 COMPLEX128 QINT8 QINT16 QINT32 QUINT8 QUINT16 RESOURCE
    STRING_REF DUAL VARIANT BF16:bfloat16_t UNDEFINED INT4:int4b_t UINT1:uint1b_t INT2:int2b_t UINT2
    COMPLEX32:complex32 HIFLOAT8:hifloat8_t FLOAT8_E5M2:fp8_e5m2_t FLOAT8_E4M3FN:fp8_e4m3fn_t
    FLOAT8_E8M0:fp8_e8m0_t FLOAT6_E3M2 FLOAT6_E2M3 FLOAT4_E2M1:fp4x2_e2m1_t FLOAT4_E1M2:fp4x2_e1m2_t
    MAX
"""
_FORMATS = """
    NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1C0HWPAD NHWC1C0 FSR_NCHW FRACTAL_DECONV C1HWNC0
    FRACTAL_DECONV_TRANSPOSE FRACTAL_DECONV_SP_STRIDE_TRANS NC1HWC0_C04 FRACTAL_Z_C04 CHWN
    FRACTAL_DECONV_SP_STRIDE8_TRANS HWCN NC1KHKWHWC0 BN_WEIGHT FILTER_HWCK HASHTABLE_LOOKUP_LOOKUPS
    HASHTABLE_LOOKUP_KEYS HASHTABLE_LOOKUP_VALUE HASHTABLE_LOOKUP_OUTPUT HASHTABLE_LOOKUP_HITS
    C1HWNCoC0 MD NDHWC FRACTAL_ZZ FRACTAL_NZ NCDHW DHWCN NDC1HWC0 FRACTAL_Z_3D CN NC DHWNC
    FRACTAL_Z_3D_TRANSPOSE FRACTAL_ZN_LSTM FRACTAL_Z_G RESERVED ALL NULL ND_RNN_BIAS FRACTAL_ZN_RNN
    NYUV NYUV_A NCL FRACTAL_Z_WINO C1HWC0 FRACTAL_NZ_C0_16 FRACTAL_NZ_C0_32 FRACTAL_NZ_C0_2
    FRACTAL_NZ_C0_4 FRACTAL_NZ_C0_8
"""
_ROWS = [(at, *each.partition(":")) for at, each in enumerate(_DTYPES.split()) if each != "-"]
_CPP_TYPES = {number: spelling for number, _, _, spelling in _ROWS if spelling}

#: The value of each DT_ and FORMAT_ macro.
CONSTANTS = {
    **{f"DT_{name}": number for number, name, _, _ in _ROWS},
    **{f"FORMAT_{name}": number for number, name in enumerate(_FORMATS.split())},
    "FORMAT_MAX": 255,
}


def cpp_type(dtype: int) -> str:
    """Return what DTYPE_X stands for. As on CANN, that is no type if kernels have none."""
    return _CPP_TYPES.get(dtype, "unknown")
