"""Runs an instruction on four buffers of UB: dst, a, b and a temporary one."""

import contextlib
from pathlib import Path

import numpy as np
from simd_support import launch

import pyacl_gather as pg

ROW = 16384
#: What dst holds before the instruction.
UNTOUCHED = 0x3C


def untouched(dtype):
    return np.full(ROW, UNTOUCHED, "u1").view(dtype)


def runner(file, kernel):
    """Give a function that runs `kernel`, by default under the checker, and returns dst.

    With `stored`, it runs without the checker and returns that many buffers.
    """

    def run(which, a, *numbers, b=None, dst=None, loaded=ROW, stored=None, checked=True):
        rows = np.full((4, ROW), UNTOUCHED, "u1")
        for row, values in zip(rows, (dst, a, b), strict=False):
            if values is not None:
                row[: values.nbytes] = np.ascontiguousarray(values).ravel().view("u1")
        words = np.array([int(n) % 2**64 for n in numbers] + [0] * 12, "u8").view("i8")
        checks = checked and not stored and pg.backend().name == "emulator"
        path = Path(__file__).parent / file
        with pg.check() if checks else contextlib.nullcontext():
            rows, _ = launch(path, kernel, rows, loaded, stored or 1, a.dtype, which, words)
        return rows[:stored].view(a.dtype) if stored else rows[0].view(a.dtype)

    return run


def assert_bits(actual, expected):
    """Compare all of dst: `expected` first, and nothing written behind it."""
    whole = untouched("u1")
    expected = np.ascontiguousarray(expected).ravel().view("u1")
    whole[: expected.size] = expected
    np.testing.assert_array_equal(actual.view("u1"), whole)


def tree_sum(values):
    """Add neighbours along the last axis, level by level."""
    while values.shape[-1] > 1:
        if values.shape[-1] % 2:
            values = np.concatenate([values, np.zeros_like(values[..., :1])], -1)
        values = values[..., ::2] + values[..., 1::2]
    return values[..., 0]
