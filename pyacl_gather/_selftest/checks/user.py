"""A user's own kernels and programs, through the toolkit's compiler."""

from __future__ import annotations

import subprocess
import tempfile
from pathlib import Path

import numpy as np

import pyacl_gather as pg

from ..cases import SOURCES, Log, Skip, needs_kernels, python_command
from .data import expect, positions, require, values

_PROGRAM = """
#include "acl/acl.h"
#include "aclnnop/aclnn_gather.h"

int main() {
  if (aclInit(nullptr) || aclrtSetDevice(0)) return 3;
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  if (!aclnnGatherGetWorkspaceSize(nullptr, 0, nullptr, nullptr, &size, &executor)) return 4;
  return aclrtResetDevice(0) || aclFinalize() ? 5 : 0;
}
"""


def simd_kernel(log: Log) -> None:
    """A kernel in the C++ API, with a struct by value, and as a template of half and bfloat16_t."""
    needs_kernels()
    module = pg.compile(SOURCES / "vector.asc")
    with log.step("arithmetic"):
        x, y = values((4, 64)), pg.empty((4, 64), np.float32)
        module.kernel("affine")(pg.asarray(x), y, {"factor": 0.5, "offset": 3.0}, blocks=4)
        expect(y, x * 0.5 + 3)
    for dtype in ("float16", "bfloat16"):
        with log.step(f"deduced for {dtype}"):
            x, y = values(64, dtype), pg.empty(64, dtype)
            module.kernel("copy")(pg.asarray(x), y, blocks=1)
            expect(y, x)


def simt_kernel(log: Log) -> None:
    """A SIMT kernel with shared memory, a barrier and atomics."""
    needs_kernels("SIMT", "dav-3510")
    with log.step("a histogram"):
        x, counts = positions(64, 8 * 256, "int32"), pg.zeros(64, np.int32)
        histogram = pg.compile(SOURCES / "threads.asc").kernel("histogram")
        histogram(pg.asarray(x), counts, blocks=8, threads=256)
        expect(counts, np.bincount(x, minlength=64).astype(np.int32))


def program(log: Log) -> None:
    """A C++ program, built by ``pyacl-gather cc`` against the toolkit's headers."""
    with log.step("build and run"), tempfile.TemporaryDirectory() as folder:
        source, built = Path(folder, "main.cpp"), Path(folder, "main")
        source.write_text(_PROGRAM)
        cli = python_command("from pyacl_gather.cli import main; sys.exit(main())")
        for command in ([*cli, "cc", source, "-o", built], [built]):
            done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
            text = done.stderr.decode(errors="replace")
            if "no compiler was found" in text:
                raise Skip(text)
            require(not done.returncode, f"exit status {done.returncode}: {text}")


CASES = (simd_kernel, simt_kernel, program)
