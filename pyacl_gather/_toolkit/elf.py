"""What must be known of a shared library before the dynamic loader maps it.

The loader trusts a file's headers, and a page past the file's end kills the process with SIGBUS.
"""

from __future__ import annotations

import mmap
import os
import struct
from pathlib import Path
from typing import NamedTuple

_START = b"\x7fELF\x02\x01"  # 64 bits, little-endian.
_HEADER = struct.Struct("<32xQQ6xHHHHH")
_SEGMENT = struct.Struct("<I4xQQ8xQ")
_ENTRY = struct.Struct("<qQ")
_PT_LOAD, _PT_DYNAMIC = 1, 2
_DT_NEEDED, _DT_STRTAB, _DT_SONAME, _DT_RPATH, _DT_RUNPATH = 1, 5, 14, 15, 29


class DamagedLibraryError(Exception):
    """A library is not whole. The text names it."""


class SharedLibrary(NamedTuple):
    """The names in a library's dynamic section."""

    soname: str = ""
    needed: tuple[str, ...] = ()
    #: Searched before LD_LIBRARY_PATH, also for what the needed libraries need.
    rpath: tuple[Path, ...] = ()
    #: Searched after it.
    runpath: tuple[Path, ...] = ()


def read_library(path: Path) -> SharedLibrary:
    """Raise if a library is not whole. Any other file is left to the loader to refuse."""
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            if data[: len(_START)] != _START:
                return SharedLibrary()
            try:
                return _read(data, path.absolute().parent)
            except (struct.error, LookupError, OverflowError, ValueError):
                raise DamagedLibraryError(
                    f"{path} is cut short or damaged (it has {len(data)} bytes). Copy, install or "
                    "build it again"
                ) from None
    except (OSError, ValueError):  # The second is an empty file.
        return SharedLibrary()


def _read(data: mmap.mmap, folder: Path) -> SharedLibrary:
    table, sections, size, count, section_size, section_count, names = _HEADER.unpack_from(data)
    segments = [_SEGMENT.unpack_from(data, table + size * number) for number in range(count)]
    ends = [offset + length for kind, offset, _, length in segments if kind == _PT_LOAD]
    if max([*ends, sections + section_size * section_count]) > len(data):
        raise ValueError
    # A download may reserve the file's room first. The sections' table comes last.
    names_at = sections + section_size * names
    if 0 < names < section_count and not any(data[names_at : names_at + section_size]):
        raise ValueError
    entries = [
        _ENTRY.unpack_from(data, at)
        for kind, offset, _, length in segments
        if kind == _PT_DYNAMIC
        for at in range(offset, offset + length, _ENTRY.size)
    ]
    if not entries:
        return SharedLibrary()
    address = dict(entries)[_DT_STRTAB]
    [strings] = (
        offset + address - start
        for kind, offset, start, length in segments
        if kind == _PT_LOAD and start <= address < start + length
    )

    def texts(wanted: int) -> list[str]:
        starts = (strings + value for tag, value in entries if tag == wanted)
        return [os.fsdecode(data[start : data.find(b"\0", start)]) for start in starts]

    def folders(wanted: int) -> tuple[Path, ...]:
        listed = (entry for text in texts(wanted) for entry in text.split(":"))
        spelt = (entry.replace("${ORIGIN}", "$ORIGIN") for entry in listed)
        return tuple(Path(entry.replace("$ORIGIN", str(folder))) for entry in spelt)

    soname, needed = "".join(texts(_DT_SONAME)), tuple(texts(_DT_NEEDED))
    return SharedLibrary(soname, needed, folders(_DT_RPATH), folders(_DT_RUNPATH))
