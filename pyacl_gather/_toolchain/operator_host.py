"""An operator project's host code, built against the emulator's headers with either toolkit."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .._toolkit.discovery import find_install
from ..errors import CompileError
from . import cache, kernel_compiler
from .dependencies import Dependencies, file_digest
from .diagnostics import compile_error
from .emulator.gaps import with_gaps_named
from .environment import Environment
from .files_read import depfile_options, read_depfile
from .host_compiler import find_compiler
from .options import as_operand, host_options

# The older GCC that projects are written with has size_t after any standard header.
_OPTIONS = """
    -std=gnu++17 -O1 -g1 -fPIC -pthread -fvisibility=hidden -fno-strict-aliasing -fwrapv
    -ffp-contract=off -fstack-clash-protection -ffunction-sections -Werror=return-type
    -include stddef.h
"""
# GNU ld and lld, and Clang's spelling of the first.
_UNDEFINED = re.compile(r"undefined (?:reference to [`']|(?:hidden )?symbol: )(.+?)'?$", re.M)


def compile_objects(
    sources: Sequence[Path], options: Sequence[str], environment: Environment
) -> list[cache.Entry]:
    """Return a cached object for each file. Those that are missing are compiled side by side."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(lambda source: _object(source, options, environment), sources))


def link(objects: Sequence[Path], environment: Environment, options: Sequence[str] = ()) -> Path:
    """Return a cached library of the objects. Other objects give another path."""
    install, compiler = find_install("emulator"), find_compiler(False, environment)

    def build(output: Path) -> Dependencies:
        start_ns = output.parent.stat().st_ctime_ns
        # Unique symbols would be shared with another version of the operator in this process.
        script = output.with_suffix(".map")
        script.write_text("{ local: _Z*; };\n")
        command = [*compiler, "-shared", "-pthread", *map(as_operand, objects), *options]
        command += ["-Wl,-Bsymbolic,--no-undefined,--gc-sections", "-Xlinker"]
        command += [f"--version-script={script}", str(install.runtime), "-Xlinker", "-rpath"]
        command += ["-Xlinker", str(install.runtime.parent), "-o", str(output)]
        _run(command, environment, LC_ALL="C")
        return cache.start_search(environment, install.root, options, False).finish(start_ns)

    identity = kernel_compiler.identity(install, compiler, environment)
    digests = list(map(file_digest, objects))
    key = ["host library", digests, options, environment.variables, identity]
    return cache.find_or_build(key, build, "host.so").file


def runtime() -> Path:
    """Return the library that runs the functions of a host library."""
    return find_install("emulator").runtime


def undefined_symbols(error: CompileError) -> set[str]:
    """Return what a failed link has missed, as C++ spells it."""
    return set(_UNDEFINED.findall(str(error)))


def _object(source: Path, options: Sequence[str], environment: Environment) -> cache.Entry:
    install, compiler = find_install("emulator"), find_compiler(False, environment)
    # The user's -I comes first, and the project's own folders, with -idirafter, last.
    words = [*_OPTIONS.split(), *host_options(options), f"-isystem{install.include_dirs[0]}"]

    def build(output: Path) -> Dependencies:
        start_ns, depfile = output.parent.stat().st_ctime_ns, output.with_suffix(".d")
        files = ["-c", "-x", "c++", as_operand(source), "-o", str(output)]
        _run([*compiler, *words, *depfile_options(depfile), *files], environment)
        search = cache.start_search(environment, install.root, [*compiler[1:], *words], False)
        search.add_files(read_depfile(depfile, environment.start_folder))
        return search.finish(start_ns)

    folder = environment.folder if environment.has_relative_paths else None
    identity = kernel_compiler.identity(install, compiler, environment)
    key = ["host object", source, words, environment.variables, folder, identity]
    return cache.find_or_build(key, build, "host.o")


def _run(command: list[str], environment: Environment, **variables: str) -> None:
    result = environment.run(command, **variables)
    text = result.stderr.decode(errors="replace")
    if result.returncode:
        text = text or f"{command[0]} ended with status {result.returncode}"
        raise compile_error(with_gaps_named(text, []), find_install("emulator"))
    print(text, end="", file=sys.stderr)
