"""The two kernels of each shipped pipeline, for this toolkit and chip."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import NamedTuple

from .._launch import declarations
from .._launch.submission import Launcher, open_library
from .._launch.types import DType, members
from .._toolchain import host_tilers
from .._toolkit.shipped import SOURCES, prebuilt_library
from ..compiler import build_library
from ..compiler.library import find_launcher
from ..kernels.launchers import DEFINES
from ..kernels.operands import Result
from ..runtime.lifecycle import running

# What a kernel may lay out. The top 8 KB are left to the API's own scratch.
_UB_BYTES = {"dav-2201": 184 * 1024, "dav-3510": 240 * 1024}

# Each pipeline's name in native/kernels/pipelines.h, and its method.
_METHODS = {"abs": "abs", "rows": "gather_rows", "swiglu": "dequant_swiglu_quant"}


class Plan(NamedTuple):
    """A launch of a shipped pipeline, without its arrays. So it serves all of the same shapes."""

    struct: DType
    tiler: Launcher
    tiler_args: bytes
    kernel: Launcher
    args: bytes
    results: tuple[Result, ...]
    #: See `recipes.Tiling`.
    number: tuple[int, int] = (0, 0)

    def with_number(self, field: str, most: int) -> Plan:
        """Return a plan whose repeats may have any value in that int64 field of the tiler's."""
        [(_, start, struct)] = self.tiler.fields
        offset = next(each.offset for each in members(struct) if each.name == f".{field}")
        return self._replace(number=(start + offset, most))


class Target(NamedTuple):
    """What a plan depends on, besides shapes and dtypes."""

    arch: str
    cores: int
    on_host: bool

    @property
    def ub_bytes(self) -> int:
        """How much of UB a kernel may use."""
        return _UB_BYTES[self.arch]

    def plan(self, name: str, fields: Mapping[str, object], blocks: int, *results: Result) -> Plan:
        """Return a plan. `fields` are those of the tiler's struct, but for `tiling` and `cores`."""
        struct, tiler, kernel = _find_shipped(self.arch, self.on_host)[name]
        tiler_args = tiler.pack_without_arrays([{"tiling": None, "cores": blocks, **fields}])
        args = kernel.pack_without_arrays([None] * (len(kernel.names) - 1) + [blocks])
        return Plan(struct, tiler, tiler_args, kernel, args, results)


@functools.cache
def _find_shipped(arch: str, on_host: bool) -> dict[str, tuple[DType, Launcher, Launcher]]:
    """Return each one's tiling, tiler and core kernel. With CANN, the first call may compile."""
    # A struct's layout is known only as a parameter's.
    probes = "".join(f"void {name}(struct {name.title()}Tiling tiling);" for name in _METHODS)
    functions = declarations.parse((SOURCES / "pipelines.h").read_text() + probes)

    source = SOURCES / "pipelines.asc"
    path = prebuilt_library(running()._toolkit.install, source, arch)
    kernels = open_library(path or build_library(source, SOURCES / "tilers.aicpu", defines=DEFINES))
    tilers = open_library(host_tilers.PREBUILT) if on_host else kernels
    shipped = {}
    for name, method in _METHODS.items():
        kernel, tiler, label = f"launch_{name}", f"launch_{name}_tiler", f"TilingPipeline.{method}"
        shipped[name] = (
            functions[name].parameters[0][1].dtype,
            find_launcher(tilers, tiler, functions[tiler], f"{label} (tiler)").as_shipped(),
            find_launcher(kernels, kernel, functions[kernel], label).as_shipped(),
        )
    return shipped
