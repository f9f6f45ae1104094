"""``pyacl-gather env``."""

from __future__ import annotations

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .._toolchain import cache
from .._toolchain.emulator_home import (
    CMAKE_FOLDER,
    COMPILER_FOLDER,
    FRAMEWORK_FOLDER,
    OPERATOR_FOLDER,
    RUNTIME_FOLDER,
    make_home,
)
from .._toolkit import find_install
from .._toolkit.discovery import EMULATOR_HOME_PREFIX
from .parsing import CommandParser

SUMMARY = "Print the shell commands with which CMake projects and torch_npu use the emulator."

# Search paths and CMake's lists are cut at the first two; the others do not survive its rules.
_UNUSABLE = re.compile(r'[:;"\\$`\n]')


def run(arguments: Sequence[str]) -> int:
    """Make the emulator's tree in the cache, and print the exports that lead to it."""
    CommandParser(
        "env",
        f"{SUMMARY}\nThey take the place of CANN's set_env.sh, in sh, bash or zsh.",
        'eval "$(pyacl-gather env)" && cmake -B build && cmake --build build',
    ).parse_args(arguments)
    emulator, folder = find_install("emulator"), cache.root()
    try:
        if unusable := _UNUSABLE.search(str(folder)):
            raise OSError(None, f"CMake cannot take a path with {unusable[0]!r}")
        home = make_home(emulator, folder)
    except OSError as error:
        home = make_home(emulator, Path(tempfile.mkdtemp(prefix="pyacl-gather-")))
        print(
            f"pyacl-gather env: the cache {str(folder)!r} is of no use ({error.strerror}), so the "
            f"tree is in {home.parent}. Set PYACL_GATHER_CACHE to keep it in one place.",
            file=sys.stderr,
        )
    variables = {
        "ASCEND_HOME_PATH": str(home),
        "ASCEND_TOOLKIT_HOME": str(home),
        "ASCEND_AICPU_PATH": str(home),
        "ASCEND_OPP_PATH": str(home / OPERATOR_FOLDER),
        "PATH": _put_first("PATH", home / COMPILER_FOLDER, default=os.defpath),
        "CMAKE_PREFIX_PATH": _put_first("CMAKE_PREFIX_PATH", home / CMAKE_FOLDER),
        # For programs that a plain Makefile links, and for those that were linked with CANN.
        "LD_LIBRARY_PATH": _put_first(
            "LD_LIBRARY_PATH", home / RUNTIME_FOLDER, home / FRAMEWORK_FOLDER
        ),
    }
    lines = "".join(f"export {name}={shlex.quote(value)};\n" for name, value in variables.items())
    sys.stdout.flush()
    sys.stdout.buffer.write(os.fsencode(lines))  # A path need not be text.
    return 0


def _put_first(variable: str, *folders: Path, default: str = "") -> str:
    """Return the search path with `folders` in front, and without what earlier runs put there."""
    entries = os.environ.get(variable, default).split(os.pathsep)
    kept = [each for each in entries if each and f"/{EMULATOR_HOME_PREFIX}" not in each]
    return os.pathsep.join([*map(str, folders), *kept])
