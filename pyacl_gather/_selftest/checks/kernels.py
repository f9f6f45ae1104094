"""The shipped kernels."""

from __future__ import annotations

import numpy as np

import pyacl_gather as pg

from ..cases import Log, needs_kernels
from .data import expect, positions, values


def gather_rows(log: Log) -> None:
    """Shipped kernel gather_rows."""
    needs_kernels()
    for dtype, width, index_dtype in (("float32", 128, "int32"), ("int8", 7, "int64")):
        with log.step(f"{dtype} rows of {width}"):
            x, index = values((3000, width), dtype), positions(3000, 2001, index_dtype)
            expect(pg.kernels.gather_rows(pg.asarray(x), pg.asarray(index)), x[index])
    with log.step("long rows, with 2048 threads"):
        x = values((3, 100_001))
        expect(pg.kernels.gather_rows(x, [2, 0], blocks=3, threads=2048), x[[2, 0]])
    with log.step("zeros out of range"):
        expect(pg.kernels.gather_rows(np.array([5, 6]), [1, -1, 2]), np.array([6, 0, 0]))


def gather_v2(log: Log) -> None:
    """Shipped kernel gather_v2."""
    needs_kernels()
    x, index = values((6, 50, 9), "float16"), positions(50, (6, 11))
    with log.step("along an axis"):
        expect(pg.kernels.gather_v2(x, index, axis=1), x[:, index])
    with log.step("in batches"):
        expect(pg.kernels.gather_v2(x, index, 1, 1), x[np.arange(6)[:, None], index])


def linearize_cache_indices(log: Log) -> None:
    """Shipped kernel linearize_cache_indices."""
    needs_kernels()
    cumsum = np.array([0, 120, -1, 240, 360])
    for dtype in ("int32", "int64"):
        with log.step(dtype):
            tables, rows = positions(4, 10_001, dtype), positions(125, 10_001, dtype) - 5
            is_cached = (cumsum[tables] >= 0) & (rows >= 0)
            expected = np.where(is_cached, cumsum[tables] + rows, 360).astype(dtype)
            expect(pg.kernels.linearize_cache_indices(cumsum, tables, rows), expected)


def reg_gather(log: Log) -> None:
    """Shipped kernel reg_gather, also with all 248 KB of dynamic UB."""
    needs_kernels("vector registers", "dav-3510")
    for dtype, size in (("float16", 1024), ("float32", 1000), ("float32", 240 * 256)):
        with log.step(f"{size} of {dtype}"):
            x, index = values(size, dtype), positions(size, 5003)
            expect(pg.kernels.reg_gather(x, index), x[index])


def reg_gather_datablock(log: Log) -> None:
    """Shipped kernel reg_gather_datablock."""
    needs_kernels("vector registers", "dav-3510")
    for count in (16, 301):
        with log.step(f"{count} blocks"):
            x, blocks = values((64, 16), "float16"), positions(64, count)
            expect(pg.kernels.reg_gather_datablock(x, 32 * blocks), x[blocks].ravel())


CASES = (gather_rows, gather_v2, linearize_cache_indices, reg_gather, reg_gather_datablock)
