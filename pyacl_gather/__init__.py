"""Drive a Huawei Ascend NPU from Python, or a strict emulator of one.

Importing the package loads no toolkit and initialises nothing; the first use does.

PYTEST_DONT_REWRITE: pytest would otherwise treat the whole package as a part of its plugin.
"""

import importlib as _importlib
import typing as _typing

from . import aclnn, emulator, raw
from .aclnn.family import embedding, gather_nd, index_select, take
from .aclnn.gather import gather
from .aclnn.scattering import index_add, scatter, scatter_add
from .aclnn.sorting import argsort, topk
from .array.creation import asarray, empty, empty_like, from_dlpack, zeros, zeros_like
from .array.device_array import DeviceArray
from .array.foreign import from_pointer
from .array.functions import arange, concat, full, ones, where
from .errors import (
    AclError,
    CheckError,
    ClosedError,
    CompileError,
    DeviceFault,
    InvalidArgumentError,
    OutOfMemoryError,
    SyncTimeout,
    ToolkitError,
    UnsupportedError,
)
from .runtime.current import current_stream, use_stream
from .runtime.device import Device, backend, device_count, init
from .runtime.graphs import Graph
from .runtime.lifecycle import Runtime
from .runtime.memory import DeviceBuffer, empty_cache, memory_stats, pinned_empty
from .runtime.streams import Event, Stream
from .runtime.waits import no_host_wait

# A first gather needs none of these, so each is imported when one of its names is first used.
_LAZY_NAMES = {
    "._checker": ("Finding", "check"),
    "._opproject.operator": ("Operator", "OperatorTiling", "compile_operator"),
    ".compiler": ("Kernel", "Library", "Module", "compile", "compile_source", "load"),
    ".experiments.profile_launch": ("ProfiledLaunch",),
    ".experiments.profile_result": ("Profile",),
    ".experiments.profiling": ("profile",),
    ".experiments.sweep_result": ("Sweep",),
    ".experiments.sweeps": ("sweep",),
    ".experiments.timing": ("Timing", "benchmark"),
    ".experiments.tracing": ("Trace", "trace"),
    ".tiling": ("TILING", "TilingPipeline"),
}
_LAZY_PACKAGES = ("compiler", "experiments", "kernels", "tiling")

if _typing.TYPE_CHECKING:
    from . import kernels
    from ._checker import Finding, check
    from ._opproject.operator import Operator, OperatorTiling, compile_operator
    from .compiler import Kernel, Library, Module, compile, compile_source, load
    from .experiments.profile_launch import ProfiledLaunch
    from .experiments.profile_result import Profile
    from .experiments.profiling import profile
    from .experiments.sweep_result import Sweep
    from .experiments.sweeps import sweep
    from .experiments.timing import Timing, benchmark
    from .experiments.tracing import Trace, trace
    from .tiling import TILING, TilingPipeline
else:

    def __getattr__(name: str) -> object:
        if name in _LAZY_PACKAGES:
            return _importlib.import_module(f".{name}", __name__)
        for module, names in _LAZY_NAMES.items():
            if name in names:
                found = globals()[name] = getattr(_importlib.import_module(module, __name__), name)
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = "0.1.0"

__all__ = [
    "TILING",
    "AclError",
    "CheckError",
    "ClosedError",
    "CompileError",
    "Device",
    "DeviceArray",
    "DeviceBuffer",
    "DeviceFault",
    "Event",
    "Finding",
    "Graph",
    "InvalidArgumentError",
    "Kernel",
    "Library",
    "Module",
    "Operator",
    "OperatorTiling",
    "OutOfMemoryError",
    "Profile",
    "ProfiledLaunch",
    "Runtime",
    "Stream",
    "Sweep",
    "SyncTimeout",
    "TilingPipeline",
    "Timing",
    "ToolkitError",
    "Trace",
    "UnsupportedError",
    "aclnn",
    "arange",
    "argsort",
    "asarray",
    "backend",
    "benchmark",
    "check",
    "compile",
    "compile_operator",
    "compile_source",
    "concat",
    "current_stream",
    "device_count",
    "embedding",
    "empty",
    "empty_cache",
    "empty_like",
    "emulator",
    "from_dlpack",
    "from_pointer",
    "full",
    "gather",
    "gather_nd",
    "index_add",
    "index_select",
    "init",
    "kernels",
    "load",
    "memory_stats",
    "no_host_wait",
    "ones",
    "pinned_empty",
    "profile",
    "raw",
    "scatter",
    "scatter_add",
    "sweep",
    "take",
    "topk",
    "trace",
    "use_stream",
    "where",
    "zeros",
    "zeros_like",
]
