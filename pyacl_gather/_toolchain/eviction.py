"""Keeps the kernel cache within its limit, without taking an entry from a running process.

A process that uses an entry locks one byte of the cache's lock file, shared and until it ends.
Removing the entry takes that byte exclusively. So one descriptor serves any number of entries,
and a killed process leaves nothing behind.
"""

from __future__ import annotations

import contextlib
import errno
import fcntl
import os
import re
import shutil
import threading
from pathlib import Path
from typing import NamedTuple

from ..errors import SettingError

DEFAULT_LIMIT_MIB = 1024

_LOCK_FILE = "in-use.lock"
# The folder may hold the user's own files too, so both an entry's name and its contents must fit.
_ENTRY = re.compile(r"(text-|links-)?[0-9a-f]{32}")
_CONTENT = re.compile(
    r"lock|kernels\.so|(manifest|preprocessed)\.json|(source|launchers)\.(asc|aicpu)"
    r"|links|printed\.txt|host\.(o|so)|package\.txt|(build-|package-|tmp)\w{8}"
)


class _Locks(NamedTuple):
    #: Never closed while its file exists, because that would release every lock on the file.
    descriptor: int
    #: A process's own locks do not hold it back, so it has to remember them.
    names: set[str]


class _Entry(NamedTuple):
    used_ns: int
    name: str
    nbytes: int


_mutex = threading.Lock()
#: By the lock file's device and inode, since a cache may have several paths, or be deleted.
_locks: dict[tuple[int, int], _Locks] = {}


def limit_bytes() -> int:
    """Return the size to which `trim` cuts the cache."""
    text = os.environ.get("PYACL_GATHER_CACHE_MIB", "").strip() or str(DEFAULT_LIMIT_MIB)
    if not re.fullmatch(r"[0-9]{1,12}", text):
        raise SettingError(
            f"PYACL_GATHER_CACHE_MIB is {text!r}; set it to a whole number of MiB, or unset it"
        )
    return int(text) << 20


def use(root: Path, name: str) -> None:
    """Keep an entry, which need not exist yet, for as long as this process runs."""
    with _mutex, contextlib.suppress(OSError):  # Where nobody can lock, nobody evicts.
        locks = _locks_of(root)
        fcntl.lockf(locks.descriptor, fcntl.LOCK_SH, 1, _byte_of(name))
        locks.names.add(name)
        os.utime(root / name)


def trim(root: Path, limit: int) -> None:
    """Remove the entries that were used longest ago, until the rest fit in `limit` bytes."""
    with contextlib.suppress(OSError):
        entries = sorted(filter(None, map(_measure, root.iterdir())))
        excess = sum(entry.nbytes for entry in entries) - limit
        for entry in entries:
            if excess <= 0:
                return
            if _remove(root, entry):
                excess -= entry.nbytes


def _remove(root: Path, entry: _Entry) -> bool:
    folder, byte = root / entry.name, _byte_of(entry.name)
    with _mutex:
        descriptor, in_use_here = _locks_of(root)
        if entry.name in in_use_here:
            return False
        try:
            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EAGAIN):
                raise
            return False
        try:
            shutil.rmtree(folder, ignore_errors=True)
        finally:
            fcntl.lockf(descriptor, fcntl.LOCK_UN, 1, byte)
    return not folder.exists()


def _measure(folder: Path) -> _Entry | None:
    """Return None for what is no entry, or has just been removed."""
    if not _ENTRY.fullmatch(folder.name) or folder.is_symlink():
        return None
    try:
        if not all(_CONTENT.fullmatch(each.name) for each in folder.iterdir()):
            return None
        status = folder.stat()
        nbytes = status.st_size + sum(each.lstat().st_size for each in folder.rglob("*"))
    except OSError:
        return None
    return _Entry(status.st_mtime_ns, folder.name, nbytes)


def _locks_of(root: Path) -> _Locks:
    path = root / _LOCK_FILE
    with contextlib.suppress(FileNotFoundError, KeyError):
        return _locks[_identity(path.stat())]
    root.mkdir(parents=True, exist_ok=True)
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError:
        descriptor = os.open(path, os.O_RDONLY)  # Enough to keep entries, though not to evict.
    for identity, old in list(_locks.items()):
        with contextlib.suppress(OSError):
            if not os.fstat(old.descriptor).st_nlink:
                os.close(_locks.pop(identity).descriptor)
    return _locks.setdefault(_identity(os.fstat(descriptor)), _Locks(descriptor, set()))


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _byte_of(name: str) -> int:
    return int(name[-15:], 16)


def _start_afresh() -> None:
    """Forget the locks, which a forked child does not inherit."""
    global _mutex
    _mutex = threading.Lock()
    for locks in _locks.values():
        locks.names.clear()


os.register_at_fork(after_in_child=_start_afresh)
