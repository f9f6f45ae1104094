"""An operator project, through the toolkit's own build."""

from __future__ import annotations

import numpy as np

import pyacl_gather as pg

from ..cases import SOURCES, Log, needs_kernels
from .data import expect, values


def compiled() -> pg.Operator:
    """Return the project's operator. On CANN, no other operator may have run before."""
    needs_kernels("operator projects")
    return pg.compile_operator(SOURCES / "project")


def calls(log: Log) -> None:
    """A project's operator, with two dtypes and two tiling keys, also through its aclnn API."""
    scale = compiled()
    for dtype, factor in ("float32", 0.5), ("float16", -3.0):
        with log.step(f"{dtype} times {factor}"):
            x = values((4, 64), dtype)
            y, _ = scale(pg.asarray(x), factor=factor)
            expect(y, (x * factor).astype(dtype))
    with log.step("aclnn.call"):
        x, y, facts = values((3, 64)), pg.empty((3, 64), np.float32), pg.empty(11, np.uint64)
        pg.aclnn.call("aclnnSelftestScale", pg.asarray(x), 4.0, 1024, y, facts)
        expect(y, x * 4)


CASES = (calls,)
