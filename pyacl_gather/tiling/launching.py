"""A pipeline's streams and slots, and the launch of a tiling kernel with its core kernel."""

from __future__ import annotations

import functools
import itertools
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from .._launch.arguments import Devices, Views
from .._launch.submission import Call, Launcher
from .._launch.types import DType
from .._toolkit.extension import decode, fast_path, ffi, lib
from .._warnings import warn
from ..compiler.aicpu import AicpuKernel
from ..compiler.build import require_kernels
from ..compiler.kernel import CoreKernel, Dimensions, Kernel
from ..errors import ArgumentTypeError, InvalidArgumentError
from ..runtime import core
from ..runtime.arguments import as_int
from ..runtime.current import current_stream
from ..runtime.device import Device, backend, mixed_devices
from ..runtime.lifecycle import ABANDONED
from ..runtime.streams import Stream, StreamLike, device_for, native_stream
from ..runtime.tensors import takes_tensors
from .default_stream import DefaultStream

MOST_DEPTH = 1024
MOST_TILING_BYTES = 1 << 20

_tag_numbers = itertools.count(1)


class Launching(core.NativeObject):
    """All of a `TilingPipeline` but its shipped methods."""

    __slots__ = (
        "_aicpu_stream",
        "_default_stream",
        "_depth",
        "_device",
        "_on_host",
        "_stream",
        "_tags",
    )

    def __init__(self, tiling: str, depth: int, stream: StreamLike) -> None:
        if not isinstance(tiling, str) or tiling not in ("aicpu", "host"):
            raise InvalidArgumentError(f"tiling is {reprlib.repr(tiling)}; pass 'aicpu' or 'host'")
        self._depth = as_int(depth, "depth")
        if not 1 <= self._depth <= MOST_DEPTH:
            raise InvalidArgumentError(f"depth is {depth}; pass a number from 1 to {MOST_DEPTH}")
        self._device = device_for(stream)
        require_kernels(backend().arch, backend().soc)
        native_stream(stream, self._device, "the pipeline")
        self._on_host = tiling == "host"
        self._stream = stream
        self._default_stream = DefaultStream.of(self._device)
        #: A number for each struct, by which the core tells whose tiling is the latest.
        self._tags: dict[DType, int] = {}
        self._aicpu_stream = Stream(device=self._device)
        try:
            self._native = core.create(
                lib.pg_pipeline_create,
                self._device.id,
                self._aicpu_stream._open(),
                self._depth,
                self._on_host,
            )
        except BaseException:
            self._aicpu_stream.close()
            raise

    @property
    def tiling(self) -> str:
        """Where the tiling kernels run: "aicpu" or "host"."""
        return "host" if self._on_host else "aicpu"

    @property
    def depth(self) -> int:
        """The number of slots, and so how far tiling may run ahead of the core kernels."""
        return self._depth

    @property
    def device(self) -> Device:
        """The device that runs the work."""
        return self._device

    @property
    def aicpu_stream(self) -> Stream:
        """The stream of the tiling kernels, which the pipeline owns."""
        return self._aicpu_stream

    @property
    def core_stream(self) -> Stream:
        """The stream of the core kernels, on which the results are ready in order."""
        if self._stream is None:
            is_in_block = fast_path.stream_in_use(self._device) is not None
            return current_stream(self._device) if is_in_block else self._default_stream
        if isinstance(self._stream, Stream):
            return self._stream
        return Stream.from_handle(self._stream.npu_stream, device=self._device, owner=self._stream)

    @takes_tensors
    def submit(
        self,
        tiler: Kernel,
        tiler_args: object,
        kernel: Kernel,
        *args: object,
        struct: DTypeLike,
        blocks: Dimensions,
        threads: Dimensions | None = None,
        dynamic_ub: SupportsIndex = 0,
    ) -> None:
        """Queue ``tiler(tiler_args)``, and behind it ``kernel(*args, blocks=...)``.

        `tiler` is an AI CPU kernel, and `tiler_args` its struct as a dict or record. In both
        argument lists `TILING` stands for the pointer to the tiling, whose dtype is `struct`. The
        tiling starts as zeros, and `kernel` must return at once if it still is.
        """
        if not isinstance(tiler, AicpuKernel):
            raise ArgumentTypeError(
                f"tiler is {tiler!r}; pass an AI CPU kernel, from module.kernel()"
            )
        if not isinstance(kernel, CoreKernel):
            raise ArgumentTypeError(
                f"kernel is {kernel!r}; pass an AI core kernel, from module.kernel()"
            )
        listed = _as_argument_list(tiler_args)
        launcher, shape = kernel._prepare(args, blocks, threads, dynamic_ub)
        dtype, first = _as_struct(struct), tiler._prepare(on_host=self._on_host)
        self._launch(
            dtype,
            self._packed(first, listed, tiler._header),
            self._packed(launcher, args, shape),
            self._native_core(),
            has_pointers=_may_hold_pointers(dtype),
        )

    def last_tiling(self) -> np.void:
        """Wait for the latest tiling kernel, and return what it wrote as a record."""
        native = self._open()
        data = bytearray(max((struct.itemsize for struct in list(self._tags)), default=0))
        tag = core.fetch("int", lib.pg_pipeline_read, native, ffi.from_buffer(data), len(data))
        if not tag:
            raise InvalidArgumentError("this pipeline has no tiling yet; launch something first")
        struct = next(struct for struct, known in list(self._tags.items()) if known == tag)
        record: np.void = np.frombuffer(data, struct, count=1)[0]
        return record

    def synchronize(self, timeout: float | None = None) -> None:
        """Wait for both streams, for at most `timeout` seconds, and raise the first fault.

        A tiling kernel's fault comes before that of a core kernel.
        """
        native = self._open()
        streams = [self.core_stream._open(), self._aicpu_stream._open()]

        def wait_for_both(_: object, seconds: float) -> int:
            # The latest launch may have come from another `use_stream` block.
            return int(
                lib.pg_stream_wait(streams[0], seconds)
                or lib.pg_pipeline_wait(native, seconds)
                or lib.pg_stream_wait(streams[1], seconds)
            )

        core.wait(wait_for_both, None, timeout, "pipeline", lib.ACL_ERROR_RT_STREAM_SYNC_TIMEOUT)

    def close(self) -> None:
        """Finish queued work, raise its fault if any, and release all that the pipeline owns.

        Safe to repeat. After a timeout or Ctrl-C, busy streams are abandoned with a warning.
        """
        self._close(wait=True)

    def __exit__(self, *exc_info: object) -> None:
        self._close(wait=not isinstance(exc_info[1], KeyboardInterrupt))

    def __repr__(self) -> str:
        closed = ", closed" if self.is_closed else ""
        return f"<TilingPipeline: {self.tiling}, depth {self._depth}{closed}>"

    def _close(self, *, wait: bool) -> None:
        try:
            if wait and (native := self._native) is not None:
                core.call(_finish, native)
        except KeyboardInterrupt:
            wait = False
            raise
        finally:
            super().close()
            self._default_stream._native = None
            self._aicpu_stream._close(wait=wait)

    def _native_core(self) -> Any:
        return native_stream(self._stream, self._device, "the pipeline")

    def _packed(self, launcher: Launcher, args: Sequence[object], header: bytes = b"") -> Call:
        views: Views = []
        devices: Devices = {}
        packed = launcher.pack(args, header, views, devices)
        for number, (name, device) in devices.items():
            if number != self._device._id:
                raise mixed_devices(name, device, "the pipeline", self._device)
        return launcher, packed, views

    def _launch(
        self, struct: DType, tiler: Call, kernel: Call, core_stream: Any, has_pointers: bool = False
    ) -> None:
        """Queue the two calls. The native core does all the ordering."""
        (first, first_packed, first_views), (second, packed, views) = tiler, kernel
        label = core.label(second.name)
        core.call(
            lib.pg_pipeline_launch,
            self._open(),
            core_stream,
            struct.itemsize,
            has_pointers,
            self._tag(struct),
            first._native,
            first_packed,
            first_views,
            _relabelled(label, second.name, first.name),
            second._native,
            packed,
            views,
            label,
        )

    def _tag(self, struct: DType) -> int:
        return self._tags.get(struct) or self._tags.setdefault(struct, next(_tag_numbers))

    def _launch_alone(self, kernel: Call, core_stream: Any) -> None:
        """Queue a core kernel that has no tiling, in order with the other users of its arrays."""
        launcher, packed, views = kernel
        no_tiler = (0, False, 0, ffi.NULL, ffi.NULL, ffi.NULL, ffi.NULL)
        call = (launcher._native, packed, views, core.label(launcher.name))
        core.call(lib.pg_pipeline_launch, self._open(), core_stream, *no_tiler, *call)


@functools.lru_cache(maxsize=1024)
def _relabelled(label: Any, old_name: str, new_name: str) -> Any:
    """Return the label of another launch from the same line, which is slow to find again."""
    return lib.pg_intern((new_name + decode(label).removeprefix(old_name)).encode())


@functools.lru_cache(maxsize=256)
def _may_hold_pointers(struct: DType) -> bool:
    """Return whether a tiler could hand its arrays to the core kernel through this tiling."""
    if struct.fields:
        return any(_may_hold_pointers(field[0]) for field in struct.fields.values())
    if struct.subdtype:
        return _may_hold_pointers(struct.base)
    return struct.kind == "V" or struct == np.uint64


def _as_argument_list(args: object) -> Sequence[object]:
    """Return a tiler's one struct in a list, in which it may have been given."""
    if isinstance(args, list | tuple) and len(args) == 1:
        return args if isinstance(args[0], Mapping | np.void | np.ndarray) else (args,)
    return (args,)


def _finish(native: Any) -> int:
    status = lib.pg_pipeline_finish(native)
    if status == lib.PG_ABANDONED:
        warn(ABANDONED)
    is_over = status in (lib.PG_ABANDONED, lib.PG_CLOSED, lib.PG_FORKED)
    return int(lib.PG_OK if is_over else status)


def _as_struct(struct: DTypeLike) -> DType:
    try:
        dtype = np.dtype(struct)
    except (TypeError, ValueError):
        dtype = None
    if dtype is None or struct is None or dtype.hasobject:
        raise ArgumentTypeError(
            f"struct is {reprlib.repr(struct)}; pass the tiling's dtype, from module.struct()"
        )
    if not 0 < dtype.itemsize <= MOST_TILING_BYTES:
        raise InvalidArgumentError(
            f"struct takes {dtype.itemsize} bytes; a tiling has from 1 to {MOST_TILING_BYTES}"
        )
    return dtype
