"""The files that a library was built from, and the places where another could replace one.

Compilers and linkers tell what they have read, but not where they looked first. So each name under
which a file may have been found is tried in each folder that may have been searched.
"""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

# Package managers own these. Their size and time are watched, which is quicker.
_SYSTEM_FOLDERS = ("/usr/include/", "/usr/lib/", "/usr/lib64/", "/lib/", "/lib64/")
_DEFAULT_FOLDERS = ("/usr/local/include", "/usr/local/lib")

_OPTION_WITH_PATH = re.compile(
    r"-(?:[ILBT]|isystem|iquote|idirafter|isysroot|iprefix|iwithprefix(?:before)?|include|imacros)"
)
_LIBRARY = re.compile(r"(lib.+)\.(?:a|so)")
# A source may depend on these without including them.
_MENTIONED = re.compile(
    r'(?:__has_include(?:_next)?\s*\(|#\s*embed|\.incbin)\s*\\?[<"]([^>"\\\n]+)'
)
_SCRIPT_COMMAND = re.compile(
    r'\b(?:INPUT|GROUP|STARTUP|SEARCH_DIR)\s*\(((?:[^()]|\([^()]*\))*)\)|\bINCLUDE\s+("[^"]*"|\S+)'
)
_THIN_ARCHIVE = b"!<thin>\n"
_BINARY = (b"\x7fELF", b"!<arch>\n")


def digest(data: bytes) -> str:
    """Return a name for these bytes."""
    return hashlib.sha256(data).hexdigest()[:32]


def file_digest(path: Path) -> str | None:
    """Return the digest of a file, or None if it cannot be read."""
    try:
        return digest(path.read_bytes())
    except OSError:
        return None


class Dependencies(NamedTuple):
    """What went into a library. JSON can hold it."""

    #: Each file's digest, or its size and time. None if it was written during the build.
    files: dict[str, str | None]
    folders: list[str]
    names: list[str]

    @property
    def are_known(self) -> bool:
        """Whether it is certain which content of each file the compiler saw."""
        return None not in self.files.values()

    def first_change(self) -> str | None:
        """Return a file that has changed, vanished or appeared since the build, if one has."""
        for path, before in self.files.items():
            if before and before != (_stamp(path) if ":" in before else file_digest(Path(path))):
                return path
        found = _existing(self.folders, self.names)
        return next((path for path in found if path not in self.files), None)


class Search:
    """Gathers the dependencies of one build. Relative paths start in `folder`."""

    def __init__(self, folder: Path, toolkit: Path) -> None:
        self._folder = folder
        self._system = (*_SYSTEM_FOLDERS, f"{toolkit}/")
        # The emulator has a hundred of these, and includes each by its whole name.
        self._own_headers = f"{toolkit}/include/pyacl/"
        self._files: set[str] = set()
        self._folders = set(_DEFAULT_FOLDERS)
        self._names: set[str] = set()

    def add_folders(self, folders: Iterable[str | Path]) -> None:
        """Note folders that may have been searched."""
        self._folders |= {str(self._folder / each) for each in folders}

    def add_options(self, options: Sequence[str]) -> None:
        """Note all that may be a path in a compiler's or linker's options, whichever they are."""
        for before, option in zip(["", *options], options, strict=False):
            if before in ("-D", "-U") or option.startswith(("-D", "-U")):
                continue
            parts = [option, *option.split(",")]
            for word in {*parts, *(part.partition("=")[2] for part in parts)} - {""}:
                if joined := _OPTION_WITH_PATH.match(word):
                    word = word[joined.end() :]
                if word.startswith("-l"):
                    self._add_name(word[3:] if word[2:3] == ":" else f"lib{word[2:]}.a")
                elif word and not word.startswith("-"):
                    self._add_name(word)
                    self.add_folders([word])

    def add_names(self, names: Iterable[str]) -> None:
        """Note files that were looked for in vain."""
        self._names.update(names)

    def add_text(self, text: str) -> None:
        """Note the files that a source or a linker script names, and that no tool reports."""
        self._names.update(_MENTIONED.findall(text))
        for operands in map("".join, _SCRIPT_COMMAND.findall(text)):
            self.add_options(list(map("".join, re.findall(r'"([^"]*)"|([^\s(),;]+)', operands))))

    def add_files(self, files: Iterable[Path]) -> None:
        """Note files that have been read."""
        for file in set(files):
            self._files.add(str(file))
            if str(file).startswith(self._own_headers):
                self._names.add("pyacl/" + str(file).removeprefix(self._own_headers))
                continue
            for start in range(1, len(file.parts)):
                self._add_name("/".join(file.parts[start:]))
            if not self._is_systems(str(file)):
                self._folders.add(str(file.parent))

    def finish(self, start_ns: int) -> Dependencies:
        """Return them, for a build that began at that time by the file system's clock."""
        seen: set[str] = set()
        while new := {*self._files, *_existing(self._folders, self._names)} - seen:
            seen |= new
            for path in new:
                if not self._is_systems(path):
                    self._look_into(Path(path))
        files = {path: self._state(path, start_ns) for path in sorted(seen)}
        return Dependencies(files, sorted(self._folders), sorted(self._names))

    def _add_name(self, name: str) -> None:
        library = _LIBRARY.fullmatch(name)
        self._names |= {f"{library[1]}.a", f"{library[1]}.so"} if library else {name}

    def _look_into(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                if (start := file.read(8)).startswith(_BINARY):
                    return
                text = os.fsdecode(start + file.read())
        except OSError:
            return
        if start == _THIN_ARCHIVE:  # It has only the paths of its members.
            members = re.findall(r"^([^\n\0]+)/$", text, re.MULTILINE)
            self._names |= {str(path.parent / member) for member in members}
        elif "\0" not in text:
            self.add_text(text)

    def _is_systems(self, path: str) -> bool:
        return path.startswith(self._system)

    def _state(self, path: str, start_ns: int) -> str | None:
        state = _stamp(path) if self._is_systems(path) else file_digest(Path(path))
        try:
            is_new = start_ns < Path(path).stat().st_ctime_ns <= time.time_ns()
        except OSError:
            return None
        return None if is_new else state


def _stamp(path: str) -> str | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (there are hundreds, and Path is slow)
    except OSError:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}"


def _existing(folders: Collection[str], names: Collection[str]) -> Iterator[str]:
    """Yield the readable files that have one of the names in one of the folders."""
    by_first_part = defaultdict(list)
    for name in names:
        by_first_part[name.partition("/")[0]].append(name)
    paths = by_first_part.pop("", [])
    for folder in filter(os.path.isdir, folders):
        for first, group in by_first_part.items():
            if os.access(f"{folder}/{first}", os.F_OK):
                paths += (f"{folder}/{name}" for name in group)
    return (str(Path(path)) for path in filter(os.path.isfile, paths) if os.access(path, os.R_OK))
