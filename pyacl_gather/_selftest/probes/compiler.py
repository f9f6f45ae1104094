"""What the kernel compiler accepts. Code that it may mistranslate is never launched."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

import pyacl_gather as pg

from ..cases import SOURCES, Log, needs_kernels

_KERNEL = """
#include "kernel_operator.h"
__global__ __vector__ void k(__gm__ float* x, __gm__ half* h, uint32_t n) { STATEMENT; }
"""
_STATEMENTS = {
    "plain float": "x[0] = x[1] * 0.1f",
    "double": "x[0] = static_cast<float>(static_cast<double>(x[1]) * 0.1)",
    "unsigned to float": "x[0] = static_cast<float>(n)",
    "scalar half arithmetic": "half a = h[1], b = h[2]; h[0] = a * b",
}


def _build(log: Log, name: str, build: Callable[[], pg.Module]) -> pg.Module | None:
    try:
        module = build()
    except pg.CompileError as error:
        log.answer(name, False)
        log.note(f"{name}: {error}")
        return None
    log.answer(name, True)
    return module


def language(log: Log) -> None:
    """Whether scalar code may use double, unsigned conversions and half arithmetic."""
    needs_kernels()
    for name, statement in _STATEMENTS.items():
        text = _KERNEL.replace("STATEMENT", statement)
        _build(log, name, lambda: pg.compile_source(text))  # noqa: B023 (called at once)


def debug_build(log: Log) -> None:
    """Whether a kernel builds with -O0 -g, and runs."""
    needs_kernels()
    if module := _build(log, "builds", lambda: pg.compile(SOURCES / "tiled.asc", debug=True)):
        out = pg.zeros(1, np.int32)
        module.kernel("tiled")(pg.asarray([21], np.int32), out, blocks=1)
        log.answer("twice 21", int(out.numpy()[0]))


def mixed_styles(log: Log) -> None:
    """Whether a SIMT source and a SIMD source link into one library."""
    needs_kernels("SIMT", "dav-3510")
    _build(log, "builds", lambda: pg.compile(SOURCES / "tiled.asc", SOURCES / "threads.asc"))


CASES = (language, debug_build, mixed_styles)
