"""The user's options for the linker. Their order matters, and they must follow the objects."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

#: The compiler's options whose value may be the next word, other than the linker's.
TAKE_A_VALUE = (
    *("-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"),
    *("-MF", "-MT", "-MQ", "-Xpreprocessor", "-Xassembler", "-Xclang", "-mllvm", "-x"),
)
LINKER_TAKES_A_VALUE = ("-L", "-l", "-Xlinker", "-T", "-u", "-z")

_FOR_LINKER = re.compile(r"-(Wl,|Xlinker$|[lT]|[uz]$|static-lib|fuse-ld=|rdynamic$)")
_SHARED_LIBRARY = re.compile(r"\.so(\.\d+)*$")
_LINKER_INPUT = re.compile(r"\.(o|a|lds?|so(\.\d+)*)$")
_RUN_PATH = re.compile(r"(--?rpath=)(.*)", re.DOTALL)


class Linking(NamedTuple):
    """What a link is given besides the objects of the sources. Paths are absolute."""

    #: Those of -L.
    folders: tuple[Path, ...] = ()
    #: In order: each file, and each other option with its value.
    items: tuple[tuple[str, ...], ...] = ()

    @property
    def words(self) -> list[str]:
        """The items, as a command has them."""
        return [word for item in self.items for word in item]

    @property
    def files(self) -> list[Path]:
        """The objects, libraries and scripts that are named by their paths."""
        return [Path(first) for first, *_ in self.items if first.startswith("/")]

    @property
    def run_path(self) -> list[Path]:
        """The folders in which its shared libraries are."""
        return [*self.folders, *(f.parent for f in self.files if _SHARED_LIBRARY.search(f.name))]

    def with_libraries(self, names: Sequence[str]) -> Linking:
        """Return it with more libraries at its end."""
        return self._replace(items=(*self.items, *((f"-l{name}",) for name in names)))


def split_options(options: Sequence[str], folder: Path) -> tuple[list[str], Linking]:
    """Return the options that are not the linker's alone, and the others."""
    rest: list[str] = []
    folders: list[Path] = []
    items: list[tuple[str, ...]] = []
    words = iter(options)
    for word in words:
        value = [next(words, "")] if word in (*TAKE_A_VALUE, *LINKER_TAKES_A_VALUE) else []
        if word.startswith("-L"):
            folders.append(folder / "".join([word[2:], *value]))
        elif word.startswith("-l"):
            items.append(("".join([word, *value]),))
        elif _FOR_LINKER.match(word):
            items.append((word, *value))
        elif _LINKER_INPUT.search(word) and not word.startswith("-"):
            items.append((str(folder / word),))
        else:
            rest += [word, *value]
    return rest, Linking(tuple(folders), tuple(items))


def with_absolute_paths(linking: Linking, folder: Path) -> Linking:
    """Spell out the paths that the linker only records, since they are followed at load time."""
    items: list[tuple[str, ...]] = []
    previous = ""
    for item in linking.items:
        given, words = list(_linker_words(item)), []
        for word in given:
            words.append(_absolute(previous, word, folder))
            previous = word
        items += [item] if words == given else [("-Xlinker", word) for word in words]
    return linking._replace(items=tuple(items))


def _linker_words(item: tuple[str, ...]) -> Iterator[str]:
    if item[0] == "-Xlinker":
        yield item[1]
    elif item[0].startswith("-Wl,"):
        yield from item[0].split(",")[1:]


def _absolute(previous: str, word: str, folder: Path) -> str:
    if joined := _RUN_PATH.fullmatch(word):
        return joined[1] + _absolute("-rpath", joined[2], folder)
    if previous in ("-rpath", "--rpath", "-R"):
        entries = word.split(os.pathsep)
        return os.pathsep.join(e if e.startswith("$") else str(folder / e) for e in entries)
    is_name = word.startswith("-") or previous in ("-soname", "--soname", "-h", "-l")
    return str(folder / word) if _SHARED_LIBRARY.search(word) and not is_name else word
