"""Saving the bytes of all arrays and buffers, and putting them back."""

from __future__ import annotations

import contextlib
import io
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from .._toolkit import checking
from .._toolkit.extension import ffi, lib
from ..errors import ClosedError, DeviceFault, OutOfMemoryError
from ..runtime import core
from ..runtime.device import Device
from ..runtime.memory import Block

_CHUNK_BYTES = 4 << 20
# A device can have more memory than the host has free, so the rest goes to a temporary file.
_MOST_HOST_BYTES = 1 << 30


class OpenBlock(NamedTuple):
    """A block of the native core. This does not keep it open, so a use may raise ClosedError."""

    native: Any
    address: int
    nbytes: int
    device: int
    is_pinned: bool

    def chunks(self) -> Iterator[tuple[int, int]]:
        """Yield the offset and the size of each piece that is copied at once."""
        for offset in range(0, self.nbytes, _CHUNK_BYTES):
            yield offset, min(_CHUNK_BYTES, self.nbytes - offset)

    def tell(self, function: core.Native) -> None:
        """Call one of the core's functions for host access, with all bytes as the view."""
        fields = [self.native, lib.ACL_UINT8, 1, 0, 1, (self.nbytes, 1)]
        core.call(function, ffi.new("pg_view*", fields))

    def is_marked(self) -> bool:
        """Wait for the work that writes it, and return whether a read would raise a fault."""
        try:
            self.tell(lib.pg_prepare_read)
        except DeviceFault:
            return True
        return False

    def read(self, offset: int, size: int) -> bytearray:
        """Copy bytes to the host at once. The checker lets unwritten ones pass."""
        data = bytearray(size)
        if self.is_pinned:
            ffi.memmove(data, self._host_pointer(offset), size)
        else:
            self.copy(offset, ffi.from_buffer(data), size, lib.ACL_MEMCPY_DEVICE_TO_HOST)
        return data

    def write(self, offset: int, data: bytes) -> None:
        """Copy bytes from the host at once."""
        if self.is_pinned:
            ffi.memmove(self._host_pointer(offset), data, len(data))
        else:
            self.copy(offset, ffi.from_buffer(data), len(data), lib.ACL_MEMCPY_HOST_TO_DEVICE)

    def copy(self, offset: int, other: Any, size: int, kind: int) -> None:
        """Copy between the block and `other`, a pointer or an address."""
        with checking.described(is_relay=True):
            pointer = ffi.cast("void*", other)
            core.call(lib.pg_copy_now, self.native, offset, pointer, size, 1, 0, kind)

    def fill(self, byte: int) -> None:
        """Overwrite all of it."""
        self.tell(lib.pg_prepare_write)
        for offset, size in self.chunks():
            self.write(offset, bytes([byte]) * size)
        self.tell(lib.pg_finish_write)

    def is_zero(self) -> bool:
        """Return whether all bytes are 0."""
        self.is_marked()
        return all(self.read(offset, size) == bytes(size) for offset, size in self.chunks())

    def _host_pointer(self, offset: int) -> Any:
        start = core.fetch("void*", lib.pg_block_address, self.native, False)
        return ffi.cast("char*", start) + offset


def open_blocks() -> set[OpenBlock]:
    """Return the memory under all arrays and buffers, pinned and imported ones too."""
    first, count = ffi.new("const pg_live_block**"), ffi.new("size_t*")
    core.call(lib.pg_live_blocks, first, count)
    blocks = set()
    for each in (first[0][number] for number in range(count[0])):
        with contextlib.suppress(ClosedError):  # The collector can run at any time.
            address = core.to_int(core.fetch("void*", lib.pg_block_address, each.block, False))
            blocks.add(OpenBlock(each.block, address, each.bytes, each.device, each.is_pinned))
    return {block for block in blocks if block.nbytes}


class _Saved(NamedTuple):
    #: Where the bytes lie in the snapshot's file.
    position: int
    is_marked: bool
    device_copy: Block | None


class Snapshot:
    """What blocks once held. Those that have been closed since are passed over."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_MOST_HOST_BYTES)  # noqa: SIM115 (see close)
        self._saved: dict[OpenBlock, _Saved] = {}

    def close(self) -> None:
        """Release the copies."""
        self._saved.clear()
        self._file.close()

    def __contains__(self, block: OpenBlock) -> bool:
        return block in self._saved

    def save(self, block: OpenBlock) -> None:
        """Keep what the block holds now, in place of anything that was kept of it."""
        with contextlib.suppress(ClosedError):
            is_marked, position = block.is_marked(), self._file.seek(0, io.SEEK_END)
            for chunk in block.chunks():
                self._file.write(block.read(*chunk))
            self._saved[block] = _Saved(position, is_marked, _copy_for_checker(block))

    def differs(self, block: OpenBlock) -> bool:
        """Return whether a saved block has changed."""
        block.is_marked()
        return any(self._changes(block))

    def restore(self, blocks: Iterable[OpenBlock]) -> None:
        """Write back what has changed in those blocks that were saved."""
        for block in filter(self.__contains__, blocks):
            with contextlib.suppress(ClosedError):
                self._restore(block, self._saved[block])

    def _restore(self, block: OpenBlock, saved: _Saved) -> None:
        is_touched = block.is_marked()
        for offset, data in self._changes(block):
            is_touched = True
            block.tell(lib.pg_prepare_write)
            if saved.device_copy:
                source = saved.device_copy.address + offset
                block.copy(offset, source, len(data), lib.ACL_MEMCPY_DEVICE_TO_DEVICE)
            else:
                block.write(offset, data)
        # This lifts the marks of faults, which must stay on what was garbage to begin with.
        if is_touched and not saved.is_marked:
            block.tell(lib.pg_finish_write)

    def _changes(self, block: OpenBlock) -> Iterator[tuple[int, bytes]]:
        """Yield the offset and the saved bytes of each chunk that differs."""
        self._file.seek(self._saved[block].position)
        for offset, size in block.chunks():
            if block.read(offset, size) != (data := self._file.read(size)):
                yield offset, data


def _copy_for_checker(block: OpenBlock) -> Block | None:
    """Copy on the device, because only such copies pass on which bytes were never written."""
    if block.is_pinned or not checking.is_on[0]:
        return None
    try:
        copy = Block(Device(block.device), block.nbytes)
    except OutOfMemoryError:
        return None
    target = block._replace(native=copy.native, address=copy.address)
    target.copy(0, block.address, block.nbytes, lib.ACL_MEMCPY_DEVICE_TO_DEVICE)
    return copy
