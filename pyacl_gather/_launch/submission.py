"""Opening a library of launchers, and queuing a call of one on a stream."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from .._toolkit.extension import fast_path, ffi, lib
from ..errors import ArgumentTypeError, InvalidArgumentError, UnsupportedError
from ..runtime import core
from ..runtime.device import Device, mixed_devices
from ..runtime.lifecycle import running
from ..runtime.streams import Stream, StreamLike, device_for, native_stream
from ..runtime.tensors import takes_tensors
from .arguments import Devices, Views, converter
from .convention import Word
from .packing import describe
from .types import CType, Field, Pointer, aligned, leaves

_opening = threading.Lock()
#: For each path, the files that it has named, in the order in which they were opened.
_versions: dict[Path, list[tuple[int, int]]] = {}


def open_library(path: Path) -> Any:
    """Load a library for good, because queued work may run its code at any later time."""
    with _opening:
        status = path.stat()
        versions = _versions.setdefault(path, [])
        if (file := (status.st_dev, status.st_ino)) not in versions:
            versions.append(file)
        # The loader goes by spelling first, and would hand out what was there before a rebuild.
        spelling = f"{path.parent}{'/.' * versions.index(file)}/{path.name}"
        return running()._toolkit.open_kernels(spelling)


class Launcher:
    """A C function that queues kernels, and the layout of the arguments that Python packs for it.

    The stream's handle comes first, then a `header`, then each parameter in whole words.
    """

    STREAM = Field("stream", 0, Pointer(None, is_const=True))

    def __init__(
        self,
        name: str,
        function: Any,
        parameters: Sequence[tuple[str, CType]],
        words_for: Callable[[list[Field]], list[Word]],
        *,
        header: int = 0,
        returns_status: bool = False,
        launches_once: bool = True,
    ) -> None:
        self.name = name
        self.names = [each for each, _ in parameters]
        self._converters = []
        self._parts = []
        self.fields: list[Field] = []
        fields = self.fields
        starts, end = [], self.STREAM.type.size + header
        for _, ctype in parameters:
            starts.append(aligned(end, ctype.alignment))
            end = aligned(starts[-1] + ctype.size, 8)
        if end > lib.PG_MOST_ARGUMENT_BYTES:
            raise UnsupportedError(
                f"the arguments of {name} take {end} bytes, but the most is "
                f"{lib.PG_MOST_ARGUMENT_BYTES}; pass large structs through device memory"
            )
        self._lead = bytes((starts[0] if starts else end) - self.STREAM.type.size - header)
        for (each, ctype), start, stop in zip(parameters, starts, [*starts[1:], end], strict=False):
            fields.append(Field(each, start, ctype))
            self._converters.append(converter(ctype, each, stop - start))
            self._parts.append(describe(ctype, start, stop - start))
        pointers = [
            (leaf.offset, leaf.type.is_const)
            for field in fields
            for leaf in leaves(field.type, offset=field.offset)
            if isinstance(leaf.type, Pointer)
        ]
        words = words_for(fields)
        self._arrays = ffi.new("pg_pointer[]", pointers), ffi.new("pg_word[]", words)
        self._native = ffi.new(
            "pg_launcher*",
            {
                "name": lib.pg_intern(name.encode()),
                "function": function,
                "returns_status": returns_status,
                "is_shipped": False,
                "launches_once": launches_once,
                "size": end,
                "pointer_count": len(pointers),
                "pointers": self._arrays[0],
                "word_count": len(words),
                "words": self._arrays[1],
            },
        )
        self._packer = self.packer()

    def packer(self, clues: Sequence[tuple[int, type, object]] = ()) -> object:
        """Return the extension's form of this launcher.

        It takes only the calls that have, at each place in `clues`, that type and dtype.
        """
        kept = self._native, self._arrays, self.name, self._converters
        return fast_path.new_packer((*kept, self._parts, list(clues)))

    def as_shipped(self) -> Launcher:
        """Vouch that it does with its pointers just what they say, and return it."""
        self._native.is_shipped = self._native.launches_once = True
        return self

    def pack(self, args: Sequence[object], header: bytes, views: Views, devices: Devices) -> bytes:
        """Check and pack the arguments, and add what their pointers lead to."""
        if len(args) != len(self._converters):
            raise wrong_count(self.name, self.names, len(args))
        packed = _ROOM_FOR_STREAM + header + self._lead
        try:
            for convert, value in zip(self._converters, args):  # noqa: B905 (strict is slow)
                packed += convert(value, views, devices)
        except InvalidArgumentError as error:
            error.args = (f"{self.name}: {error.args[0]}",)
            raise
        return packed

    def pack_without_arrays(self, args: Sequence[object]) -> bytes:
        """Pack arguments whose pointers are None. The views of each `Call` fill those in."""
        return self.pack(args, b"", [], {})

    def submit(
        self,
        args: tuple[object, ...],
        stream: StreamLike,
        header: bytes = b"",
        *,
        side_stream: Callable[[Device], Stream] | None = None,
    ) -> bytes:
        """Queue a call, and return the register that holds its result.

        With `side_stream`, the current stream's work runs there instead.
        """
        if stream is not None or not side_stream:
            done: bytes | None = fast_path.call_launcher(self._packer, args, stream, header)
            if done:
                return done
        return self._pack_and_submit(args, stream, header, side_stream)

    @takes_tensors
    def _pack_and_submit(
        self,
        args: tuple[object, ...],
        stream: StreamLike,
        header: bytes,
        side_stream: Callable[[Device], Stream] | None,
    ) -> bytes:
        views: Views = []
        devices: Devices = {}
        packed = self.pack(args, header, views, devices)
        try:
            if len(devices) == 1:
                [(user, device)] = devices.values()
            else:
                user, device = "the launch", _device_without_one_array(devices, stream)
            native = native_stream(stream, device, user)
        except InvalidArgumentError as error:
            error.args = (f"{self.name}: {error.args[0]}",)
            raise
        launcher, label = self._native, core.label(self.name)
        result = ffi.new("uint64_t*")
        if stream is None and side_stream:
            side = side_stream(device)._open()
            core.call(lib.pg_launch_aside, launcher, device._id, packed, views, native, side, label)
        else:
            call = (launcher, device._id, packed, views, _NO_INDEX_RULE)
            core.call(lib.pg_launch, *call, native, label, result)
        return bytes(ffi.buffer(result))


#: A launcher, its packed arguments, and the view behind each of their pointers.
Call = tuple[Launcher, bytes, Views]

_NO_INDEX_RULE = ffi.NULL
_ROOM_FOR_STREAM = bytes(Launcher.STREAM.type.size)


def _device_without_one_array(devices: Devices, stream: StreamLike) -> Device:
    if not devices:
        return device_for(stream)
    one, other, *_ = devices.values()
    raise mixed_devices(*one, *other)


def wrong_count(name: str, names: Sequence[str], given: int) -> ArgumentTypeError:
    """Build the error for too few or too many arguments."""
    missing = f"; {', '.join(names[given:])} missing" if given < len(names) else ""
    return ArgumentTypeError(
        f"{name} takes {len(names)} argument{'s' * (len(names) != 1)} ({', '.join(names)}), "
        f"but got {given}{missing}"
    )
