"""``pyacl-gather profile``."""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .._toolkit.discovery import USE_EMULATOR
from .._toolkit.loader import chosen_install
from ..errors import InvalidArgumentError, UnsupportedError
from ..experiments import figures, files
from .parsing import CommandParser

SUMMARY = "Run a Python or C++ program on the emulator, and profile its kernels."


def run(arguments: Sequence[str]) -> int:
    """Print the report to stderr, and return the program's own status."""
    from ..experiments.profile_records import parse
    from ..experiments.profiling import report_of

    options = _parser().parse_args(arguments)
    # The program may run for long, so what can be wrong with the files is found first.
    output = options.output and files.output_path(options.output)
    picture = options.plot and files.output_path(options.plot, figures.SUFFIXES)
    if picture:
        try:
            figures.require_matplotlib()
        except ModuleNotFoundError as error:
            raise InvalidArgumentError(f"--plot: {error}") from None
    if not chosen_install().is_emulator:
        raise UnsupportedError(
            "only the emulator can profile an unchanged program; on CANN, use pg.profile() or "
            f"msprof. {USE_EMULATOR}"
        )
    with tempfile.TemporaryDirectory() as folder:
        (records := Path(folder, "records")).touch()
        status = _run([*_command(options.program), *options.arguments], records)
        report = report_of(parse(records.read_bytes()))
    print(report, file=sys.stderr)
    try:
        if output:
            report.save(output)
        if picture:
            report.plot(picture)
    except (InvalidArgumentError, OSError) as error:
        print(f"pyacl-gather profile: {error}", file=sys.stderr)
        return status or 1
    return status


def _parser() -> CommandParser:
    parser = CommandParser("profile", SUMMARY, "pyacl-gather profile --plot pipes.png train.py 10")
    parser.add_argument("-o", "--output", metavar="FILE", help="save the report as JSON")
    parser.add_argument("--plot", metavar="FILE", help="draw it into a .png, .svg or .pdf file")
    parser.add_argument("program", metavar="PROGRAM", help="a .py file, or an executable")
    rest = parser.add_argument(
        "arguments", nargs=argparse.REMAINDER, metavar="ARGS", help="passed on to the program"
    )
    rest.required = False
    return parser


def _command(program: str) -> list[str]:
    if not program.endswith(".py"):
        # A shell would not look in this folder, but here nothing else can be meant.
        is_here = Path(program).is_file() and os.access(program, os.X_OK)
        return [str(Path(program).absolute()) if is_here else program]
    if not Path(program).is_file():
        raise InvalidArgumentError(f"PROGRAM is {program!r}, but there is no such file")
    return [sys.executable, program]


def _run(command: list[str], records: Path) -> int:
    """Return the status as a shell gives it."""
    try:
        child = subprocess.Popen(command, env={**os.environ, "PYACL_GATHER_PROFILE": str(records)})
    except OSError as error:
        raise InvalidArgumentError(
            f"PROGRAM is {command[0]!r}, which cannot be run: {error.strerror}; pass a .py file, "
            "or a program built with pyacl-gather cc"
        ) from None
    # The terminal sends Ctrl-C to the program too. What it has run until then is still reported.
    handlers = {
        signal.SIGINT: signal.signal(signal.SIGINT, signal.SIG_IGN),
        signal.SIGTERM: signal.signal(signal.SIGTERM, lambda *_: child.terminate()),
    }
    try:
        status = child.wait()
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return status if status >= 0 else 128 - status
