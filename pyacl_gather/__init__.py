"""Drive a Huawei Ascend NPU from Python, or a strict emulator of one.

Importing the package loads no toolkit and initialises nothing; the first use does.

PYTEST_DONT_REWRITE: pytest would otherwise treat the whole package as a part of its plugin.
"""

from . import aclnn, emulator, kernels, raw
from ._checker import Finding, check
from ._opproject.operator import Operator, OperatorTiling, compile_operator
from .aclnn.family import embedding, gather_nd, index_select, take
from .aclnn.gather import gather
from .array.creation import asarray, empty, from_dlpack, zeros
from .array.device_array import DeviceArray
from .array.foreign import from_pointer
from .compiler import Kernel, Library, Module, compile, compile_source, load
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
from .experiments.sweep_result import Sweep
from .experiments.sweeps import sweep
from .experiments.timing import Timing, benchmark
from .experiments.tracing import Trace, trace
from .runtime.current import current_stream, use_stream
from .runtime.device import Device, backend, device_count, init
from .runtime.graphs import Graph
from .runtime.lifecycle import Runtime
from .runtime.memory import DeviceBuffer, empty_cache, memory_stats, pinned_empty
from .runtime.streams import Event, Stream
from .tiling import TILING, TilingPipeline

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
    "asarray",
    "backend",
    "benchmark",
    "check",
    "compile",
    "compile_operator",
    "compile_source",
    "current_stream",
    "device_count",
    "embedding",
    "empty",
    "empty_cache",
    "emulator",
    "from_dlpack",
    "from_pointer",
    "gather",
    "gather_nd",
    "index_select",
    "init",
    "kernels",
    "load",
    "memory_stats",
    "pinned_empty",
    "raw",
    "sweep",
    "take",
    "trace",
    "use_stream",
    "zeros",
]
