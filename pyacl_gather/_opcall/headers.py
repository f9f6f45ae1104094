"""Finding operators in folders of headers, whose file names need not follow from theirs.

What is remembered lives in this process and is checked against the file's bytes at every use.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from .prototypes import STAGE_ONE, Prototype, read_prototypes

#: Far above any real header. Larger files are passed over.
MOST_HEADER_BYTES = 2**20

Folders = tuple[Path, ...]

#: For each set of folders, the file in which each operator was at the last scan.
_indexes: dict[Folders, dict[str, str]] = {}


def find(name: str, folders: Folders) -> Prototype | None:
    """Return an operator's prototype. The folders are scanned only if no likely file has it."""
    usual = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower() + ".h"
    likely = [str(folder / usual) for folder in folders]
    if last_seen := _indexes.get(folders, {}).get(name):
        likely.append(last_seen)
    for path in likely:
        if found := _declared_in(path).get(name):
            return found
    return scan(folders).get(name)


def scan(folders: Folders) -> dict[str, Prototype]:
    """Return every operator in the folders. Of several declarations the first counts."""
    found: dict[str, Prototype] = {}
    for path in _header_files(folders):
        for name, prototype in _declared_in(path).items():
            found.setdefault(name, prototype)
    _indexes[folders] = {name: prototype.header for name, prototype in found.items()}
    return found


def _header_files(folders: Sequence[Path]) -> Iterator[str]:
    visited = set()
    for top in folders:
        for folder, subfolders, files in os.walk(top, followlinks=True):
            if (real := os.path.realpath(folder)) in visited:
                subfolders.clear()
                continue
            visited.add(real)
            subfolders.sort()
            yield from (
                f"{folder}/{name}" for name in sorted(files) if name.endswith((".h", ".hpp"))
            )


def _declared_in(path: str) -> dict[str, Prototype]:
    try:
        file = Path(path)
        # Reading a pipe or a device might never end.
        if not file.is_file() or file.stat().st_size > MOST_HEADER_BYTES:
            return {}
        data = file.read_bytes()
    except OSError:
        return {}
    return _read(data, path) if STAGE_ONE.encode() in data else {}


_read = functools.lru_cache(maxsize=4096)(read_prototypes)
