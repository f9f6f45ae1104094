"""``pyacl-gather cc``."""

from __future__ import annotations

import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .._toolkit import find_install
from .._toolkit.host_compiler import C_SUFFIXES, CXX_SUFFIXES, host_commands
from .parsing import CommandParser

SUMMARY = "Build a C or C++ host program against the active toolkit."

_INPUT_SUFFIXES = (*C_SUFFIXES, *CXX_SUFFIXES, ".o", ".a", ".so")
_OUR_FLAGS = ("-h", "--help", "--verbose")
_OUR_OPTIONS = ("-o", "-L", "-l")
_TAKE_A_VALUE = (
    *("-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include"),
    *("-MF", "-MT", "-Xlinker"),
)


def run(arguments: Sequence[str]) -> int:
    """Run the host compiler. No device is needed."""
    parser = CommandParser(
        "cc",
        f"{SUMMARY}\nThe result runs with no environment set-up. Other options, such as -I, -D, -O,"
        "\n-g and -shared, go to the compiler: $CC or $CXX, else the usual one.",
        "pyacl-gather cc main.cpp -O2 -o main",
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="sources or objects")
    parser.add_argument("-o", dest="output", type=Path, required=True, metavar="OUT", help="result")
    parser.add_argument(
        "-L", action="append", type=Path, default=[], metavar="DIR", help="searched at run time too"
    )
    parser.add_argument("-l", action="append", default=[], metavar="NAME", help="a library to link")
    parser.add_argument("--verbose", action="store_true", help="print the compiler's command")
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

    with tempfile.TemporaryDirectory() as scratch:
        for command in host_commands(
            find_install(),
            parsed.files,
            parsed.output,
            Path(scratch),
            options=options,
            library_dirs=parsed.L,
            libraries=parsed.l,
        ):
            if parsed.verbose:
                print(shlex.join(command), file=sys.stderr)
            if subprocess.run(command, check=False).returncode:
                return 1
    return 0


def _separate(parser: CommandParser, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Split off the compiler's own options, whose spellings argparse cannot describe."""
    ours, options = [], []
    remaining = iter(arguments)

    def value_of(option: str) -> str:
        return next(remaining, "") or parser.error(f"{option} needs a value")

    for argument in remaining:
        if argument in _TAKE_A_VALUE:
            options += [argument, value_of(argument)]
        elif argument.startswith(_OUR_OPTIONS):
            # The one spelling that argparse reads whatever the value holds.
            ours.append(f"{argument[:2]}={argument[2:] or value_of(argument)}")
        elif argument.startswith("-") and argument not in _OUR_FLAGS:
            options.append(argument)
        else:
            ours.append(argument)
    return ours, options
