"""Whose a header is."""

from __future__ import annotations

import functools
import os
import re
import subprocess
from pathlib import Path

from .._ascendc.preprocessed import Origin
from .._toolchain.host_compiler import find_compiler
from .._toolkit import find_install
from ..errors import ToolkitError

_SEARCH_LIST = re.compile(r"#include <\.\.\.> search starts here:\n((?: .*\n)+)")


@functools.cache
def dialect_folder() -> Path:
    """Return the emulator's headers. They serve beside CANN too, whose own need bisheng."""
    return find_install("emulator").include_dirs[0].resolve()


@functools.cache
def system_folders() -> list[Path]:
    """Return where the host's compiler finds the standard headers. libclang's wheel has none."""
    command = [*find_compiler(is_c=False), "-E", "-v", "-xc++", os.devnull]
    # These two name the user's folders, and libclang reads them itself.
    variables = {**os.environ, "LC_ALL": "C", "CPATH": "", "CPLUS_INCLUDE_PATH": ""}
    output = subprocess.run(command, env=variables, capture_output=True, check=False).stderr
    if not (listed := _SEARCH_LIST.search(os.fsdecode(output))):
        raise ToolkitError(f"{command[0]} does not list its headers. Set CXX to g++ or clang++.")
    return [Path(line.strip()).resolve() for line in listed[1].splitlines()]


@functools.lru_cache(maxsize=1024)
def origin(file: str) -> Origin:
    """Return whose a file is. What the compiler has built in has no name."""
    path = Path(file).resolve()
    if path.is_relative_to(dialect_folder()):
        return Origin.TOOLKIT
    is_system = not file or any(path.is_relative_to(folder) for folder in system_folders())
    return Origin.SYSTEM if is_system else Origin.USER
