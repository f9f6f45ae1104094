"""Ask the emulator's library about a host library, in the format of project/host/messages.h."""

from __future__ import annotations

import builtins
import ctypes
import functools
import os
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._toolchain import operator_host
from ..errors import status_error


class Request:
    """A question about a host library, which the emulator loads if need be."""

    def __init__(self, library: Path) -> None:
        self._message = bytearray()
        self.bytes(os.fsencode(library.absolute()))

    def number(self, *values: int) -> Request:
        """Add each number."""
        self._message += struct.pack(f"{len(values)}q", *values)
        return self

    def numbers(self, values: Sequence[int]) -> Request:
        """Add a list of numbers."""
        return self.number(len(values), *values)

    def bytes(self, value: builtins.bytes) -> Request:
        """Add a string of bytes."""
        self.number(len(value))._message.extend(value)
        return self

    def text(self, value: str) -> Request:
        """Add a text."""
        return self.bytes(value.encode(errors="surrogateescape"))

    def send(self, question: str, call: str) -> Reply:
        """Return the answer, or raise the error as one of `call`."""
        size = ctypes.c_size_t(len(self._message))
        address = _entry_point(question)(builtins.bytes(self._message), ctypes.byref(size))
        reply = Reply(ctypes.string_at(address, size.value))
        if status := reply.number():
            raise status_error(status, call, f"{reply.text()}.")
        return reply


class Reply:
    """An answer, which is read from its start."""

    def __init__(self, message: builtins.bytes) -> None:
        self._message = message
        self._position = 0

    def number(self) -> int:
        """Read a signed number."""
        return int(struct.unpack("q", self._take(8))[0])

    def numbers(self) -> tuple[int, ...]:
        """Read a list of numbers."""
        return tuple(self.number() for _ in range(self.number()))

    def bytes(self) -> builtins.bytes:
        """Read a string of bytes."""
        return self._take(self.number())

    def text(self) -> str:
        """Read a text, which a user's log may have filled with any bytes."""
        return self.bytes().decode(errors="replace")

    def _take(self, count: int) -> builtins.bytes:
        self._position += count
        return self._message[self._position - count : self._position]


@functools.cache
def _entry_point(question: str) -> Any:
    function = ctypes.CDLL(str(operator_host.runtime()))[f"pyaclEmuHost{question}"]
    function.restype = ctypes.c_void_p
    return function
