"""Runs a few lines of a vector function on known data. All of a module's cases share one kernel.

The lines see these, for their element type T:

- `x`, `y`: pointers to the input, and to the output, which starts as bytes of FILL;
- `a`, `b`: registers with the first two vectors of `x`, and `r`, `s`: two unwritten ones;
- `m`, `n`: masks of random bits, and `all`;
- `put(...)`, which stores registers and masks one after another in `y`.
"""

from dataclasses import dataclass, field

import numpy as np
from simd_support import numbers

import pyacl_gather as pg

FILL = 0xEE
BYTES = 2048
MASK_BYTES = numbers(64, "u1", seed=7)
M_BITS, N_BITS = np.unpackbits(MASK_BYTES, bitorder="little").astype(bool).reshape(2, -1)

NAMES = {"f2": "half", "f4": "float"} | {
    f"{kind}{size}": f"{name}{8 * size}_t"
    for kind, name in (("i", "int"), ("u", "uint"))
    for size in (1, 2, 4, 8)
}

HEAD = """
#include "c_api/asc_simd.h"
#include "kernel_operator.h"
using namespace AscendC;
using namespace AscendC::Reg;
constexpr auto kUpdate = PostLiteral::POST_MODE_UPDATE;
constexpr auto kBlocks = DataCopyMode::DATA_BLOCK_COPY;
template <class T> using Two = RegTensor<T, RegTraitNumTwo>;

[[gnu::noinline]] void put_one(uint8_t*& out, const void* lanes) {
  asc_store(out, *static_cast<const vector_uint8_t*>(lanes));
  out += 256;
}
template <class R> void put_one(uint8_t*& out, const R& r) {
  for (size_t at = 0; at < sizeof r; at += 256) put_one(out, (const void*)((const char*)&r + at));
}
void put_one(uint8_t*& out, const MaskReg& mask) { asc_storealign_postupdate(out, mask, 32); }

template <class T, class R>
struct Operands {
  [[gnu::noinline]] Operands(uint8_t* in, uint8_t* to, uint32_t* masks)
      : x((T*)in), y((T*)to), out(to) {
    asc_loadalign((vector_uint8_t&)a, in);
    asc_loadalign((vector_uint8_t&)b, in, 256);
    asc_loadalign(m, masks);
    asc_loadalign(n, masks, 32);
  }
  template <class... Values> void put(const Values&... values) { (put_one(out, values), ...); }

  T *x, *y;
  uint8_t* out;
  R a, b, r, s;
  MaskReg m, n, all = CreateMask<uint8_t>();
};
"""

CASE = """
struct Case{0} : Operands<{1}, {2}> {{
  using T = {1};
  using Operands::Operands;
  void run() {{ {3} }}
}};
__simd_vf__ void case{0}(uint8_t* x, uint8_t* y, uint32_t* masks) {{ Case{0}(x, y, masks).run(); }}
"""

KERNEL = """
__global__ __vector__ void run(__gm__ uint8_t* x, __gm__ uint8_t* y, __gm__ uint32_t* bits,
                               int32_t which) {{
  __ubuf__ uint32_t masks[16];
  __ubuf__ uint8_t out[2048], in[2048];
  asc_copy_gm2ub_sync(in, x, 2048);
  asc_copy_gm2ub_sync(out, y, 2048);
  asc_copy_gm2ub_sync(masks, bits, 64);
  {}
  asc_sync();
  asc_copy_ub2gm_sync(y, out, 2048);
}}
"""


@dataclass
class Case:
    dtype: str
    lines: str
    expected: object = None
    data: object = None

    def __str__(self):
        return f"{self.dtype} {' '.join(self.lines.split())}"[:120]

    def input(self):
        x = numbers(BYTES // np.dtype(self.dtype).itemsize, self.dtype, seed=3)
        if self.data is not None:
            x[: len(self.data)] = self.data
        return x


@dataclass
class Cases:
    """Lines with `asc_` in them get the C API's registers, and others RegTensors."""

    all: list = field(default_factory=list)
    _kernel: object = None

    def add(self, dtypes, lines, expected=None, data=None):
        self.all += [Case(dtype, lines, expected, data) for dtype in dtypes.split()]

    def source(self):
        text, calls = HEAD, ""
        for i, case in enumerate(self.all):
            name = NAMES[case.dtype]
            register = f"vector_{name}" if "asc_" in case.lines else f"RegTensor<{name}>"
            text += CASE.format(i, name, register, case.lines)
            calls += f"if (which == {i}) asc_vf_call<case{i}>(in, out, masks);\n"
        return text + KERNEL.format(calls)

    def run(self, case):
        self._kernel = self._kernel or pg.compile_source(self.source()).kernel("run")
        y = pg.asarray(np.full(BYTES, FILL, "u1"))
        x, masks = pg.asarray(case.input().view("u1")), pg.asarray(MASK_BYTES.view("u4"))
        self._kernel(x, y, masks, [each is case for each in self.all].index(True), blocks=1)
        return y.numpy()

    def verify(self, case):
        """`expected` gets the input in rows of one register, and the lanes that `m` enables.

        It returns the arrays that the output starts with. Booleans stand for the bits of a mask.
        """
        x = case.input()
        parts = case.expected(x.reshape(-1, 256 // x.itemsize), M_BITS[:: x.itemsize])
        expected = b"".join(
            np.packbits(part, bitorder="little").tobytes() if part.dtype == bool else part.tobytes()
            for part in (parts if isinstance(parts, tuple) else (parts,))
        )
        padded = np.frombuffer(expected.ljust(BYTES, bytes([FILL])), "u1")
        np.testing.assert_array_equal(self.run(case), padded)


def untouched(count, dtype):
    return np.full(count * np.dtype(dtype).itemsize, FILL, "u1").view(dtype)


def stored(values, enabled):
    return np.where(enabled, values, untouched(1, values.dtype))


def zeroed(values, enabled):
    return np.where(enabled, values, values.dtype.type(0))


def padded(values, count):
    return np.concatenate([values, np.zeros(count - len(values), values.dtype)])


def woven(*rows):
    return np.stack(rows, axis=-1).ravel()


def halves(values):
    """What two registers hold: the low half of each element, and then the high halves."""
    return values.ravel().view(f"u{values.itemsize // 2}").reshape(-1, 2).T.copy()
