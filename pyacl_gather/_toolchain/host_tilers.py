"""AI CPU sources built as host code, which is the same with either toolkit."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .._toolkit.discovery import Install
from .._toolkit.extension import BUILT_FILES
from .diagnostics import compile_error
from .environment import Environment
from .files_read import TRACE_LINK, depfile_options, read_depfile, read_trace
from .host_compiler import find_compiler, library_run_path
from .kernel_compiler import Unit, module_options
from .options import as_operand, host_options

#: The shipped pipelines' tiling kernels, built in this way.
PREBUILT = BUILT_FILES / "host_tilers.so"

_API = Path(__file__).with_name("host_api") / "aicpu_api.h"
# The arithmetic is that of the AI CPU's build, so that both choose the same tiling.
_OPTIONS = """
    -std=gnu++17 -fPIC -pthread -fvisibility=hidden -fno-strict-aliasing -fwrapv -ffp-contract=off
    -w
"""
_LINK_OPTIONS = ("-shared", "-Wl,-Bsymbolic,--no-undefined", TRACE_LINK)


def build_for_host(
    install: Install,
    units: Sequence[Unit],
    output: Path,
    options: Sequence[str],
    environment: Environment,
) -> list[Path]:
    """Build a library of .aicpu files, and return the files that went into it."""
    rest, linking = module_options(options, environment)
    start = [*find_compiler(False, environment), *_OPTIONS.split()]
    files, objects = [], []

    def run(*command: str) -> None:
        result = environment.run(command)
        if result.returncode:
            text = result.stderr.decode(errors="replace")
            text = text or f"{command[0]} ended with status {result.returncode}"
            raise compile_error(text, install)
        files.extend(read_trace(result.stdout, environment.start_folder)[0])

    for unit in units:
        objects.append(part := f"{unit.path}.o")
        depfile = Path(f"{unit.path}.d")
        headers = [f"-I{_API.parent}", "-include", str(_API), f"-iquote{unit.home}"]
        headers += ["-idirafter", str(BUILT_FILES / "_emulator" / "include")]
        source = ["-c", "-x", "c++", as_operand(unit.path), "-o", part]
        run(*start, *headers, *host_options(rest), *depfile_options(depfile), *source)
        files += read_depfile(depfile, environment.start_folder)
    libraries = [*(f"-L{folder}" for folder in linking.folders), *linking.words]
    libraries += library_run_path(install, linking)
    run(*start, *host_options(rest), *_LINK_OPTIONS, *objects, *libraries, "-o", str(output))
    return files
