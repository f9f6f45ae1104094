"""AI CPU sources built as host code, which is the same with either toolkit."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..errors import ToolkitError
from .diagnostics import compile_error
from .discovery import Install
from .extension import BUILT_FILES
from .host_compiler import as_operand, find_compiler
from .kernel_compiler import Unit

#: The shipped pipelines' tiling kernels, built in this way.
PREBUILT = BUILT_FILES / "host_tilers.so"

_API = Path(__file__).with_name("host_api") / "aicpu_api.h"
# The arithmetic is that of the AI CPU's build, so that both choose the same tiling.
_OPTIONS = """
    -std=gnu++17 -shared -fPIC -pthread -fvisibility=hidden -Wl,-Bsymbolic,--no-undefined
    -fno-strict-aliasing -fwrapv -ffp-contract=off -w
"""


def identity() -> list[object]:
    """Return what changes when the host's compiler does."""
    command = find_compiler(is_c=False)
    return [command, Path(shutil.which(command[0]) or "").stat().st_mtime_ns]


def build_for_host(
    install: Install, units: Sequence[Unit], output: Path, options: Sequence[str]
) -> list[Path]:
    """Build a library of .aicpu files, and return the files of ours that went into it."""
    from .emulator_build.options import host_options

    command = [*find_compiler(is_c=False), *_OPTIONS.split(), f"-I{_API.parent}"]
    command += ["-idirafter", str(BUILT_FILES / "_emulator" / "include"), "-include", str(_API)]
    command += [f"-iquote{unit.home}" for unit in units if unit.home]
    command += ["-x", "c++", *(as_operand(unit.path) for unit in units), "-x", "none"]
    command += [*host_options(options), "-o", as_operand(output)]
    try:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError as error:
        raise ToolkitError(f"{command[0]} cannot be run: {error.strerror}") from None
    if result.returncode:
        raise compile_error(result.stderr.decode(errors="replace"), install)
    return [_API]
