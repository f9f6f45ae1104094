"""``pyacl-gather cc``."""

from __future__ import annotations

import argparse
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .._toolkit import bisheng, find_install
from .._toolkit.host_compiler import C_SUFFIXES, CXX_SUFFIXES, host_commands
from .._toolkit.kernel_compiler import (
    ARCHITECTURES,
    KERNEL_SUFFIXES,
    Build,
    Unit,
    require_instances,
)
from ..compiler.build import UnsupportedStyleError, read_source, require_kernels
from ..compiler.source import Style
from ..errors import CompileError
from ..runtime.device import backend
from .parsing import CommandParser

SUMMARY = "Build a C, C++ or Ascend C program against the active toolkit."

_INPUT_SUFFIXES = (*C_SUFFIXES, *CXX_SUFFIXES, *KERNEL_SUFFIXES, ".o", ".a", ".so")
_OUR_FLAGS = ("-h", "--help", "--verbose", "--enable-simt")
_OUR_OPTIONS = ("-o", "-L", "-l")
_TAKE_A_VALUE = (
    *("-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include"),
    *("-imacros", "-MF", "-MT", "-MQ", "-Xlinker", "-mllvm", "-x"),
)


def run(arguments: Sequence[str]) -> int:
    """Run the compilers. A device is needed only to find the architecture, if none is given."""
    parser = CommandParser(
        "cc",
        f"{SUMMARY}\nThe result runs with no environment set-up. Other options, such as -I, -D, -O,"
        "\n-g and -shared, go to the compiler: $CC or $CXX, else the usual one. With CANN,"
        "\nbisheng compiles .asc and .aicpu files and links them.",
        "pyacl-gather cc main.cpp -O2 -o main",
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="sources or objects")
    parser.add_argument("-o", dest="output", type=Path, required=True, metavar="OUT", help="result")
    parser.add_argument(
        "-L", action="append", type=Path, default=[], metavar="DIR", help="searched at run time too"
    )
    parser.add_argument("-l", action="append", default=[], metavar="NAME", help="a library to link")
    parser.add_argument("--verbose", action="store_true", help="print the compiler's command")
    parser.add_argument(
        "--npu-arch", choices=ARCHITECTURES, help="for kernels; by default the device's"
    )
    parser.add_argument(
        "--enable-simt", action="store_true", help="all .asc files are pure SIMT; else detected"
    )
    ours, options = _separate(parser, arguments)
    parsed = parser.parse_intermixed_args(ours)
    for path in parsed.files:
        if path.suffix not in _INPUT_SUFFIXES:
            parser.error(f"{path} must end in one of {' '.join(_INPUT_SUFFIXES)}")
        if not path.is_file():
            parser.error(f"{path} does not exist")
        if path.resolve() == parsed.output.resolve():
            parser.error(f"{path} is both an input and the output")
    if "-c" in options and len(parsed.files) > 1:
        parser.error("-c takes one source file")

    has_kernels = parsed.npu_arch or any(path.suffix in KERNEL_SUFFIXES for path in parsed.files)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            if not has_kernels:
                return _build_for_host(parsed, options, Path(scratch))
            _build_with_kernels(parser, parsed, options, Path(scratch))
        except CompileError as error:
            print(error, file=sys.stderr)
            return 1
    return 0


def _build_for_host(parsed: argparse.Namespace, options: list[str], scratch: Path) -> int:
    install, libraries = find_install(), parsed.l
    if any(path.suffix in (".o", ".a") for path in parsed.files):  # They may hold kernels.
        libraries = [*libraries, *bisheng.kernel_libraries(install)]
    if "-c" not in options:
        require_instances(parsed.files, parsed.L, parsed.l)
    for command in host_commands(
        install,
        parsed.files,
        parsed.output,
        scratch,
        options=options,
        library_dirs=parsed.L,
        libraries=libraries,
    ):
        if parsed.verbose:
            print(shlex.join(command), file=sys.stderr)
        if subprocess.run(command, check=False).returncode:
            return 1
    return 0


def _build_with_kernels(
    parser: CommandParser, parsed: argparse.Namespace, options: list[str], scratch: Path
) -> None:
    if (arch := parsed.npu_arch) is None:
        require_kernels(arch := backend().arch, backend().soc)
    if not any(option.startswith("-O") for option in options):
        options = ["-O0" if "-g" in options else "-O2", *options]
    units = []
    for path in parsed.files:
        try:
            is_asc = path.suffix == ".asc"
            style = read_source(path, arch, options, parsed.enable_simt).style if is_asc else None
        except UnsupportedStyleError as error:
            parser.error(str(error))
        units.append(Unit(path, style is Style.SIMT))
    build = Build(find_install(), arch, scratch, options, parsed.L, parsed.l, parsed.verbose)
    build.run(units, parsed.output)


def _separate(parser: CommandParser, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Split off the compiler's own options, whose spellings argparse cannot describe."""
    ours, options = [], []
    remaining = iter(arguments)

    def value_of(option: str) -> str:
        return next(remaining, "") or parser.error(f"{option} needs a value")

    for argument in remaining:
        if argument in _TAKE_A_VALUE:
            options += [argument, value_of(argument)]
        elif argument.partition("=")[0] == "--npu-arch":
            ours.append(argument)
        elif argument.startswith(_OUR_OPTIONS):
            # The one spelling that argparse reads whatever the value holds.
            ours.append(f"{argument[:2]}={argument[2:] or value_of(argument)}")
        elif argument.startswith("-") and argument not in _OUR_FLAGS:
            options.append(argument)
        else:
            ours.append(argument)
    return ours, options
