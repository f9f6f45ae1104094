"""Runs a few lines of the high-level API on known tensors. A module's cases share one kernel.

The lines see a LocalTensor for each named array, and `tmp`, a buffer of TMP_BYTES. Only the inputs
have been written. To keep a case in one place, its lines call the host's tiling functions too,
which only the emulator allows.
"""

import contextlib
from dataclasses import dataclass, field

import numpy as np
import pytest
from simd_support import A2, A5

import pyacl_gather as pg

SLOTS, SLOT_BYTES, TMP_BYTES = 10, 10240, 65536
TYPE_NAMES = {
    "float16": "half",
    "float32": "float",
    "bool": "bool",
    "float8_e4m3fn": "fp8_e4m3fn_t",
    "float8_e5m2": "fp8_e5m2_t",
    "float8_e8m0fnu": "fp8_e8m0_t",
}
TOLERANCES = {"float16": 1e-3, "bfloat16": 8e-3, "float32": 4e-6}

SOURCE = """
#include "kernel_operator.h"
#include "tiling/tiling_api.h"
using namespace AscendC;
using Bytes = LocalTensor<uint8_t>;
template <int64_t... sizes> const TensorShape dims({sizes...});
Bytes first(Bytes buffer, uint32_t bytes) { buffer.SetSize(bytes); return buffer; }
CASES
__global__ __vector__ void run(GM_ADDR in, GM_ADDR out, __gm__ uint32_t* sizes, int32_t which) {
  TPipe pipe;
  Bytes slots[SLOTS + 1];
  GlobalTensor<uint8_t> from, to;
  from.SetGlobalBuffer(in);
  to.SetGlobalBuffer(out);
  for (int i = 0; i <= SLOTS; ++i) {
    TBuf<> buffer;
    pipe.InitBuffer(buffer, i < SLOTS ? SLOT_BYTES : TMP_BYTES);
    slots[i] = buffer.Get<uint8_t>();
  }
  for (int i = 0; i < SLOTS; ++i) {
    if (sizes[i]) DataCopyPad(slots[i], from[i * SLOT_BYTES], {1, sizes[i], 0, 0, 0}, {});
  }
  PipeBarrier<PIPE_ALL>();
  CALLS
  PipeBarrier<PIPE_ALL>();
  for (int i = 0; i < SLOTS; ++i) {
    const DataCopyExtParams bytes{1, sizes[SLOTS + i], 0, 0, 0};
    if (bytes.blockLen) DataCopyPad(to[i * SLOT_BYTES], slots[i], bytes);
  }
}
"""


def uniform(shape, dtype, low=-4, high=4, seed=0):
    return np.random.default_rng(seed).uniform(low, high, shape).astype(dtype)


def wide(*arrays):
    return [np.asarray(array).astype("f8") for array in arrays]


def garbage(shape, dtype):
    """What UB holds where the device leaves nothing of use."""
    return np.full(np.prod(shape) * np.dtype(dtype).itemsize, 0xFF, "u1").view(dtype).reshape(shape)


def padded(array, length):
    rest = garbage((*array.shape[:-1], length - array.shape[-1]), array.dtype)
    return np.concatenate([array, rest], axis=-1)


@dataclass
class Case:
    lines: str
    inputs: dict
    outputs: dict
    chips: tuple = (A2, A5)
    fault: str = ""
    finding: str = ""
    has_garbage: bool = False
    exact: bool = False

    @property
    def tensors(self):
        return self.outputs | self.inputs

    def function(self, number):
        text = f"void case{number}(Bytes* slots) {{\n  const Bytes tmp = slots[SLOTS];\n"
        for slot, (name, array) in enumerate(self.tensors.items()):
            element = TYPE_NAMES.get(array.dtype.name, f"{array.dtype.name}_t")
            text += f"  auto {name} = first(slots[{slot}], {array.nbytes})"
            text += f".ReinterpretCast<{element}>();\n"
        return f"{text}  {self.lines};\n}}\n"


@dataclass
class Cases:
    all: list = field(default_factory=list)
    kernels: dict = field(default_factory=dict)

    def add(self, lines, inputs, outputs, **options):
        self.all.append(Case(lines, inputs, outputs, **options))

    def parametrize(self):
        pairs = [
            pytest.param(
                soc, number, id=f"{soc[6:9]} {number} {' '.join(case.lines.split())[-60:]}"
            )
            for soc in (A2, A5)
            for number, case in enumerate(self.all)
            if soc in case.chips
        ]
        return pytest.mark.parametrize(("soc", "number"), pairs)

    def kernel(self, soc):
        if soc not in self.kernels:
            self.kernels[soc] = None  # So that a failed compile is not repeated for each case.
            chosen = {i: case for i, case in enumerate(self.all) if soc in case.chips}
            text = SOURCE.replace("CASES", "".join(c.function(i) for i, c in chosen.items()))
            text = text.replace(
                "CALLS", "".join(f"if (which == {i}) case{i}(slots);" for i in chosen)
            )
            sizes = {"SLOTS": SLOTS, "SLOT_BYTES": SLOT_BYTES, "TMP_BYTES": TMP_BYTES}
            self.kernels[soc] = pg.compile_source(text, defines=sizes)
        assert self.kernels[soc], "the cases did not compile: see the first failure"
        return self.kernels[soc].kernel("run")

    def run(self, soc, number):
        case = self.all[number]
        data, sizes = np.zeros((SLOTS, SLOT_BYTES), "u1"), np.zeros((2, SLOTS), "u4")
        for slot, (name, array) in enumerate(case.tensors.items()):
            sizes[:, slot] = [array.nbytes * (name in side) for side in (case.inputs, case.outputs)]
            data[slot, : array.nbytes] = np.ascontiguousarray(array).ravel().view("u1")
        out = pg.asarray(np.zeros_like(data))
        self.kernel(soc)(pg.asarray(data), out, pg.asarray(sizes), number, blocks=1)
        rows = dict(zip(case.tensors, out.numpy(), strict=False))
        return {
            name: rows[name][: like.nbytes].view(like.dtype).reshape(like.shape)
            for name, like in case.outputs.items()
        }

    def verify(self, soc, number):
        case = self.all[number]
        if case.fault:
            with pytest.raises(pg.DeviceFault, match=case.fault):
                self.run(soc, number)
            return
        if case.finding:
            with pytest.raises(pg.CheckError) as caught, pg.check():
                self.run(soc, number)
            assert {finding.rule for finding in caught.value.findings} == {case.finding}
            return
        with contextlib.nullcontext() if case.has_garbage else pg.check():
            results = self.run(soc, number)
        for name, expected in case.outputs.items():
            tolerance = 0 if case.exact else TOLERANCES.get(expected.dtype.name, 0)
            if tolerance:
                actual, expected = wide(results[name], expected)
                np.testing.assert_allclose(
                    actual, expected, tolerance, tolerance / 16, err_msg=name
                )
            else:
                assert results[name].tobytes() == expected.tobytes(), (results[name], expected)
