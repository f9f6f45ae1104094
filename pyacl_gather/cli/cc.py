"""``pyacl-gather cc``."""

from __future__ import annotations

import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .._toolkit import find_install
from .._toolkit.host_compiler import C_SUFFIXES, CXX_SUFFIXES, host_command
from .parsing import CommandParser

SUMMARY = "Build a C or C++ host program against the active toolkit."

_INPUT_SUFFIXES = (*C_SUFFIXES, *CXX_SUFFIXES, ".o", ".a", ".so")
_OURS = ("-o", "-L", "-l", "-h", "--help", "--verbose")
_TAKE_A_VALUE = ("-I", "-D", "-U", "-isystem", "-include", "-Xlinker")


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
    ours, options = _separate(arguments)
    parsed = parser.parse_intermixed_args(ours)
    for path in parsed.files:
        if path.suffix not in _INPUT_SUFFIXES:
            parser.error(f"{path} must end in one of {' '.join(_INPUT_SUFFIXES)}")
        if not path.is_file():
            parser.error(f"{path} does not exist")

    command = host_command(
        find_install(),
        parsed.files,
        parsed.output,
        options=options,
        library_dirs=parsed.L,
        libraries=parsed.l,
    )
    if parsed.verbose:
        print(shlex.join(command), file=sys.stderr)
    return 1 if subprocess.run(command, check=False).returncode else 0


def _separate(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Split off the compiler's own options, whose spellings argparse cannot describe."""
    ours, options = [], []
    remaining = iter(arguments)
    for argument in remaining:
        if argument in _TAKE_A_VALUE:
            options += [argument, next(remaining, "")]
        elif argument.startswith("-") and not argument.startswith(_OURS):
            options.append(argument)
        else:
            ours.append(argument)
    return ours, options
