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
from .._toolchain.emulator_home import make_home, variables_for
from .._toolkit import find_install, torch_versions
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
    if note := torch_versions.note(*torch_versions.installed()):
        print(f"pyacl-gather env: {note}.", file=sys.stderr)
    pairs = variables_for(home).items()
    lines = "".join(f"export {name}={shlex.quote(value)};\n" for name, value in pairs)
    sys.stdout.flush()
    sys.stdout.buffer.write(os.fsencode(lines))  # A path need not be text.
    return 0
