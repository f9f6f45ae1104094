"""Runs many short statements in one kernel, each in a block of its own, and says what they give."""

import contextlib
import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from simd_support import BF16, numbers

import pyacl_gather as pg

ROW = 1024
C32 = np.dtype([("real", "f2"), ("imag", "f2")])
DTYPES = {
    **{f"{u}int{8 * n}_t": np.dtype(f"{u or 'i'}{n}") for u in ("", "u") for n in (1, 2, 4, 8)},
    "half": np.dtype("f2"),
    "float": np.dtype("f4"),
    "bfloat16_t": BF16,
    "complex32": C32,
    "complex64": np.dtype("c8"),
}

# A statement sees the rows as the tensors d, a, b and e, and as the pointers pd, pa, pb and pe.
# `s` is b[0]. d and e hold a D, and the others a T.
KERNEL = """
#include "kernel_operator.h"
#include "c_api/asc_simd.h"
using namespace AscendC;
#define ROW(X, name, k) LocalTensor<X> name(TPosition::VECCALC, k * 1024, 1024 / sizeof(X)); \\
  __ubuf__ X* p##name = (__ubuf__ X*)name.GetPhyAddr();
#define CASE(n, To, From, ...) case n: { using D = To; using T = From; \\
  ROW(D, d, 0) ROW(T, a, 1) ROW(T, b, 2) ROW(D, e, 3) T s = *pb; PipeBarrier<PIPE_ALL>(); \\
  __VA_ARGS__; } break;
%s
__global__ __vector__ void run(__gm__ uint8_t* rows, int first) {
  GlobalTensor<uint8_t> all;
  all.SetGlobalBuffer(rows + 4096 * GetBlockIdx());
  LocalTensor<uint8_t> ub(TPosition::VECCALC, 0, 4096);
  DataCopy(ub, all, 4096);
  PipeBarrier<PIPE_ALL>();
  switch (first + GetBlockIdx()) { %s }
  PipeBarrier<PIPE_ALL>();
  DataCopy(all, ub, 4096);
}
"""


class Case(NamedTuple):
    """`expect(d, a, b, e)` changes the rows as the statement should."""

    type: str
    code: str
    expect: Callable | None = None
    result: str | None = None
    prepare: Callable | None = None
    is_exact: bool = True


def wide(row):
    if row.dtype == C32:
        return row["real"].astype("f8") + 1j * row["imag"].astype("f8")
    return row if row.dtype.kind in "iu" else row.astype("c16" if row.dtype.kind == "c" else "f8")


def put(row, where, values):
    values = np.broadcast_to(values, np.shape(row[where]))
    if row.dtype == C32:
        row["real"][where], row["imag"][where] = values.real, values.imag
    else:
        row[where] = values.astype(row.dtype)


def typed(case, block):
    types = [case.result or case.type, case.type, case.type, case.result or case.type]
    return [row.view(DTYPES[name]) for row, name in zip(block, types, strict=True)]


def rows_for(case):
    block = np.zeros((4, ROW), "u1")
    for seed, row in enumerate(typed(case, block)):
        parts = row.view({C32: "f2", np.dtype("c8"): "f4"}.get(row.dtype, row.dtype))
        parts[:] = numbers(parts.size, parts.dtype, seed)
    if case.prepare:
        case.prepare(*typed(case, block))
    return block


@functools.cache
def _kernel(source, arch):
    return pg.compile_source(source, options=["-O0"]).kernel("run")


def run(cases, prelude="", only=None):
    """Return the rows that each case leaves, or that the case `only` does."""
    lines = (f"CASE({n}, {c.result or c.type}, {c.type}, {c.code})\n" for n, c in enumerate(cases))
    kernel = _kernel(KERNEL % (prelude, "".join(lines)), pg.backend().arch)
    chosen = cases if only is None else [only]
    rows = pg.asarray(np.stack([rows_for(case) for case in chosen]))
    kernel(rows, cases.index(chosen[0]), blocks=len(chosen))
    return rows.numpy()


def verify(cases, prelude="", checked=False):
    with pg.check() if checked else contextlib.nullcontext():
        results = run(cases, prelude)
    for case, block in zip(cases, results, strict=True):
        expected = typed(case, rows_for(case))
        with np.errstate(all="ignore"):
            case.expect(*expected)
        for actual, row in zip(typed(case, block), expected, strict=True):
            label = f"{case.code} on {case.type}"
            if case.is_exact or row.dtype.kind in "iu":
                assert_array_equal(wide(actual), wide(row), err_msg=label)
            else:
                ulp = 2.0**-10 if row.dtype in (C32, "f2") else 2.0**-23
                assert_allclose(wide(actual), wide(row), rtol=ulp, err_msg=label)


def divide(a, b):
    if a.dtype.kind not in "iu":
        return a / b
    pairs = zip(a.tolist(), np.broadcast_to(b, a.shape).tolist(), strict=True)
    return np.array([abs(x) // abs(y) * (-1 if x * y < 0 else 1) for x, y in pairs], a.dtype)


def shift_left(a, distance):
    sign = a.dtype.type(np.iinfo(a.dtype).min)
    return (a << distance) & ~sign | a & sign


def relu(a):
    return np.maximum(a, 0)


#: Functions of the wide destination and sources.
FUNCTIONS = {
    "Add": lambda d, a, b: a + b,
    "Sub": lambda d, a, b: a - b,
    "Mul": lambda d, a, b: a * b,
    "Div": lambda d, a, b: divide(a, b),
    "Max": lambda d, a, b: np.maximum(a, b),
    "Min": lambda d, a, b: np.minimum(a, b),
    "And": lambda d, a, b: a & b,
    "Or": lambda d, a, b: a | b,
    "Xor": lambda d, a, b: a ^ b,
    "Prelu": lambda d, a, b: np.where(a < 0, a * b, a),
    "AddRelu": lambda d, a, b: relu(a + b),
    "SubRelu": lambda d, a, b: relu(a - b),
    "AbsSub": lambda d, a, b: abs(a - b),
    "ExpSub": lambda d, a, b: np.exp((a - b).astype("f4").astype("f8")),
    "MulAddDst": lambda d, a, b: a * b + d,
    "MulDstAdd": lambda d, a, b: a * d + b,
    "MulAddRelu": lambda d, a, b: relu(a * d + b),
    "ShiftLeft": lambda d, a, b: shift_left(a, b),
    "ShiftRight": lambda d, a, b: a >> b,
    "Duplicate": lambda d, a, b: b,
    "Abs": lambda d, a, b: abs(a),
    "Neg": lambda d, a, b: -a,
    "Not": lambda d, a, b: ~a,
    "Relu": lambda d, a, b: relu(a),
    "Exp": lambda d, a, b: np.exp(a),
    "Ln": lambda d, a, b: np.log(a),
    "Log2": lambda d, a, b: np.log2(a),
    "Log10": lambda d, a, b: np.log10(a),
    "Sqrt": lambda d, a, b: np.sqrt(a),
    "Rsqrt": lambda d, a, b: 1 / np.sqrt(a),
    "Reciprocal": lambda d, a, b: 1 / a,
}
APPROXIMATE = {"Exp", "Ln", "Log2", "Log10", "Sqrt", "Rsqrt", "ExpSub"}
ACCUMULATING = {"MulAddDst", "MulDstAdd", "MulAddRelu"}


def prepare_for(function):
    def distances(d, a, b, e):
        b[:] = (np.arange(b.size) + 3) % (8 * b.itemsize)

    def exact_products(*rows):
        for row in rows:
            if row.dtype.kind not in "iu":
                row[:] = np.round(row * 2) / 2

    if function in ACCUMULATING:
        return exact_products
    return distances if function.startswith("Shift") else None


def mapping(function, type_, code, lanes, *, scalar=False, result=None, cleared=0):
    """A case that computes `lanes` of d, and zeroes the others among the first `cleared`."""

    def expect(d, a, b, e):
        second = wide(b)[0] if scalar else wide(b)[lanes]
        values = FUNCTIONS[function](wide(d)[lanes], wide(a)[lanes], second)
        put(d, slice(cleared), 0)
        put(d, lanes, values)

    is_exact = function not in APPROXIMATE and "complex" not in type_
    return Case(type_, code, expect, result, prepare_for(function), is_exact)


def setting(type_, code, values, *, given=None, result=None):
    """A case whose first results are `values`, if the rows start with those in `given`."""

    def prepare(*rows):
        for name, start in (given or {}).items():
            rows["dabe".index(name)][: len(start)] = start

    def expect(d, a, b, e):
        results = np.asarray(values(d, a, b) if callable(values) else values)
        put(d, slice(len(results)), results)

    return Case(type_, code, expect, result, prepare)
