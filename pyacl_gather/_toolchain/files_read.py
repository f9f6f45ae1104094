"""Ask a compiler and its linker which files they have read."""

from __future__ import annotations

import os
import re
from pathlib import Path

#: Makes the linker print its inputs. Unlike --dependency-file, every release of each knows it.
TRACE_LINK = "-Wl,--trace"

_WORD_OF_RULE = re.compile(r"(?:\\[ \t#]|\\(?!\n)|[^\s\\])+", re.ASCII)
# An object that the compiler has deleted since, or the first line of an older linker.
_NO_INPUT = re.compile(r"\.o$|: mode \w+$")


def depfile_options(depfile: Path) -> list[str]:
    """Return the options that list a source's headers, as the vendor's CMake modules pass them."""
    return ["-MD", "-MT", "object", "-MF", str(depfile)]


def read_depfile(depfile: Path, folder: Path) -> list[Path]:
    """Return the files that a depfile names, if the compiler has written one."""
    rule = depfile.read_bytes() if depfile.exists() else b""
    return [folder / name for name in prerequisites(rule)]


def prerequisites(rule: bytes) -> list[str]:
    """Return the names in a depfile's rule, as the compiler has spelled them."""
    words = (word for word in _WORD_OF_RULE.findall(os.fsdecode(rule)) if not word.endswith(":"))
    return [re.sub(r"\\([ \t#])", r"\1", word).replace("$$", "$") for word in words]


def read_trace(output: bytes, folder: Path) -> tuple[list[Path], bytes]:
    """Return the files in a linker's output, and the lines that are about something else."""
    files, rest = [], b""
    for line in output.splitlines(keepends=True):
        text = os.fsdecode(line).rstrip("\n")
        # Linkers write "archive(member)", "(archive)member" or "-lname (file)".
        names = [text, text.rpartition("(")[0], *re.findall(r"\((.*)\)", text)]
        found = list(filter(os.path.isfile, (folder / name for name in names)))
        files += found
        rest += b"" if found or _NO_INPUT.search(text) else line
    return files, rest
