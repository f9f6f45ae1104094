"""``pyacl-gather cc``."""

from __future__ import annotations

import argparse
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .._ascendc.source import Style
from .._toolchain import bisheng
from .._toolchain.environment import Environment
from .._toolchain.host_compiler import C_SUFFIXES, CXX_SUFFIXES, host_commands
from .._toolchain.kernel_compiler import (
    KERNEL_SUFFIXES,
    Build,
    Unit,
    require_instances,
)
from .._toolchain.linking import LINKER_TAKES_A_VALUE, TAKE_A_VALUE, Linking, split_options
from .._toolchain.preprocessor import Preprocessor
from .._toolchain.reading import UnsupportedStyleError, read_source
from .._toolchain.settings import expand_response_files
from .._toolkit import find_install
from .._toolkit.chip_table import SIMT_ARCHITECTURE
from ..compiler.build import require_kernels
from ..errors import CompileError, InvalidArgumentError
from ..runtime.device import backend
from .parsing import CommandParser

SUMMARY = "Build a C, C++ or Ascend C program against the active toolkit."

_SOURCE_SUFFIXES = (*C_SUFFIXES, *CXX_SUFFIXES, *KERNEL_SUFFIXES)
_LINKED_SUFFIXES = (".o", ".a", ".so", ".ld", ".lds")
_INPUT_SUFFIXES = (*_SOURCE_SUFFIXES, *_LINKED_SUFFIXES)
_OUR_FLAGS = ("-h", "--help", "--verbose", "--enable-simt")
_OUR_OPTIONS = ("-o", "-L", "-l")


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
    parser.add_architecture()
    parser.add_argument(
        "--enable-simt", action="store_true", help="all .asc files are pure SIMT; else detected"
    )
    environment = Environment.current()
    ours, options = _separate(parser, _with_response_files(parser, arguments, environment.folder))
    options, linking = split_options(options, environment.folder)
    parsed = parser.parse_intermixed_args(ours)
    for path in parsed.files:
        if path.suffix not in _INPUT_SUFFIXES:
            parser.error(f"{path} must end in one of {' '.join(_INPUT_SUFFIXES)}")
        if not path.is_file():
            parser.error(f"{path} does not exist")
        if path.resolve() == parsed.output.resolve():
            parser.error(f"{path} is both an input and the output")
    sources = [path for path in parsed.files if path.suffix in _SOURCE_SUFFIXES]
    if "-c" in options and (len(parsed.files) > 1 or not sources):
        parser.error("-c takes one source file")

    has_kernels = parsed.npu_arch or any(_has_kernels(path, options) for path in sources)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            if not has_kernels:
                return _build_for_host(parsed, sources, options, linking, Path(scratch))
            _build_with_kernels(parser, parsed, sources, options, linking, Path(scratch))
        except CompileError as error:
            print(error, file=sys.stderr)
            return 1
    return 0


def _has_kernels(path: Path, options: list[str]) -> bool:
    if path.suffix not in CXX_SUFFIXES:
        return path.suffix in KERNEL_SUFFIXES
    # Any architecture will do, and asking for the real one would need a device.
    preprocessor = Preprocessor(find_install(), SIMT_ARCHITECTURE, options)
    return read_source(path, preprocessor).language == ".asc"


def _build_for_host(
    parsed: argparse.Namespace,
    sources: list[Path],
    options: list[str],
    linking: Linking,
    scratch: Path,
) -> int:
    install = find_install()
    if any(path.suffix in (".o", ".a") for path in parsed.files):  # They may hold kernels.
        linking = linking.with_libraries(bisheng.kernel_libraries(install))
    if "-c" not in options:
        require_instances([], linking)
    for command in host_commands(
        install,
        sources,
        parsed.output,
        scratch,
        options=options,
        linking=linking,
        environment=Environment.current(),
    ):
        if parsed.verbose:
            print(shlex.join(command), file=sys.stderr)
        if subprocess.run(command, check=False).returncode:
            return 1
    return 0


def _build_with_kernels(
    parser: CommandParser,
    parsed: argparse.Namespace,
    sources: list[Path],
    options: list[str],
    linking: Linking,
    scratch: Path,
) -> None:
    if (arch := parsed.npu_arch) is None:
        require_kernels(arch := backend().arch, backend().soc)
    if not any(option.startswith("-O") for option in options):
        options = ["-O0" if "-g" in options else "-O2", *options]
    units, preprocessor = [], Preprocessor(find_install(), arch, options)
    for path in sources:
        try:
            source = read_source(path, preprocessor, parsed.enable_simt)
        except UnsupportedStyleError as error:
            parser.error(str(error))
        units.append(Unit(path, source.language, source.style is Style.SIMT))
    build = Build(find_install(), arch, scratch, options, linking, Environment.current())
    build.verbose = parsed.verbose
    build.run(units, parsed.output)


def _with_response_files(
    parser: CommandParser, arguments: Sequence[str], folder: Path
) -> list[str]:
    words = []
    for before, word in zip(["", *arguments], arguments, strict=False):
        # The name of an input or of the output may start with @ too.
        is_path = before in _OUR_OPTIONS or word.endswith(_INPUT_SUFFIXES)
        words.append(f"./{word}" if is_path and word.startswith("@") else word)
    try:
        return expand_response_files(words, folder)
    except InvalidArgumentError as error:
        parser.error(str(error))


def _separate(parser: CommandParser, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Split off the compiler's own options, whose spellings argparse cannot describe.

    What the linker gets stays among them too, because its order matters.
    """
    ours, options = [], []
    remaining = iter(arguments)

    def value_of(option: str) -> str:
        return next(remaining, "") or parser.error(f"{option} needs a value")

    for argument in remaining:
        if argument.partition("=")[0] == "--npu-arch":
            ours.append(argument)
        elif argument.startswith(_OUR_OPTIONS):
            # The one spelling that argparse reads whatever the value holds.
            name, value = argument[:2], argument[2:] or value_of(argument)
            ours.append(f"{name}={value}")
            options += [name, value] * (name != "-o")
        elif argument in (*TAKE_A_VALUE, *LINKER_TAKES_A_VALUE):
            options += [argument, value_of(argument)]
        elif argument.startswith("-") and argument not in _OUR_FLAGS:
            options.append(argument)
        else:
            ours.append(argument)
            options += [argument] * argument.endswith(_LINKED_SUFFIXES)
    return ours, options
