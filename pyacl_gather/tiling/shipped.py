"""The two kernels of each shipped pipeline, for this toolkit and chip."""

from __future__ import annotations

import functools
from typing import NamedTuple

from .._toolkit import host_tilers
from .._toolkit.shipped import SOURCES, prebuilt_library
from ..compiler import Library, build_library, declarations
from ..compiler.submission import Launcher
from ..compiler.types import DType
from ..runtime.lifecycle import running

#: What a kernel may lay out. The top 8 KB are left to the API's own scratch.
UB_BYTES = {"dav-2201": 184 * 1024, "dav-3510": 240 * 1024}

_NAMES = ("abs", "rows", "swiglu")


class Shipped(NamedTuple):
    """One pipeline of native/kernels/pipelines.h."""

    tiler: Launcher
    kernel: Launcher
    struct: DType


@functools.cache
def find_shipped(arch: str, on_host: bool) -> dict[str, Shipped]:
    """Return all of them by name. With CANN, the first call may compile."""
    # A struct's layout is known only as a parameter's.
    probes = "".join(f"void {name}(struct {name.title()}Tiling tiling);" for name in _NAMES)
    functions = declarations.parse((SOURCES / "pipelines.h").read_text() + probes)
    structs = {name: functions.pop(name).parameters[0][1].dtype for name in _NAMES}

    path = prebuilt_library(running()._toolkit.install, SOURCES / f"pipelines-{arch}")
    path = path or build_library(SOURCES / "pipelines.asc", SOURCES / "tilers.aicpu")
    kernels = tilers = Library(path, functions)
    if on_host:
        wanted = {name: each for name, each in functions.items() if name.endswith("_tiler")}
        tilers = Library(host_tilers.PREBUILT, wanted)
    return {
        name: Shipped(
            vars(tilers)[f"launch_{name}_tiler"]._launcher,
            vars(kernels)[f"launch_{name}"]._launcher,
            structs[name],
        )
        for name in _NAMES
    }
