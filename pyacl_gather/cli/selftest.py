"""``pyacl-gather selftest``."""

from __future__ import annotations

import contextlib
import json
import signal
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InvalidArgumentError
from ..experiments import files
from ..experiments.tables import rounded, table, with_range
from .parsing import CommandParser, choose

if TYPE_CHECKING:
    from .._selftest.report import Report, Result

SUMMARY = "Test this device against NumPy and the emulator, and write a report."

_LONGEST_TIMEOUT = 86400


def run(arguments: Sequence[str]) -> int:
    """Print a line for each case, and a summary. Fail if a check does."""
    from .._selftest.cases import all_cases
    from .._selftest.report import Report

    options = _parser().parse_args(arguments)
    known = all_cases()
    cases = [known[name] for name in choose(options.names, known, "check or probe")]
    if options.list:
        print(table([(case.name, case.kind, case.title) for case in cases], flush_left=(0, 1, 2)))
        return 0
    if not 0 < options.timeout <= _LONGEST_TIMEOUT:
        raise InvalidArgumentError(
            f"--timeout is {options.timeout:g}; pass seconds above 0, up to {_LONGEST_TIMEOUT}"
        )
    path = files.output_path(options.output)
    report = Report(cases, options.timeout)
    try:
        with _signals_interrupt():
            _run_all(report, path)
    except KeyboardInterrupt:
        report.stopped = f"interrupted during {report.running or 'the start'}"
        raise
    finally:
        _save(report, path)
        with contextlib.suppress(OSError):  # The terminal may be gone.
            print("", *_summary(report), f"report: {options.output}", sep="\n", flush=True)
    if report.stopped:
        print(f"pyacl-gather selftest: {report.stopped}", file=sys.stderr)
    return int(bool(report.stopped or report.failures()))


def _parser() -> CommandParser:
    parser = CommandParser("selftest", SUMMARY, "pyacl-gather selftest -o report.json")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a group or one of its cases (default: all)"
    )
    parser.add_argument(
        "-o",
        "--output",
        default="pyacl-selftest.json",
        metavar="FILE",
        help="where the JSON report goes (default: %(default)s)",
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=300,
        metavar="SECONDS",
        help="the time limit of each case, compiling included (default: %(default)s)",
    )
    parser.add_argument("--list", action="store_true", help="show the cases, and run nothing")
    return parser


@contextlib.contextmanager
def _signals_interrupt() -> Iterator[None]:
    """Treat a lost connection and `kill` like Ctrl-C, unless they are ignored, as by nohup."""
    numbers = [n for n in (signal.SIGHUP, signal.SIGTERM) if signal.getsignal(n) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _run_all(report: Report, path: Path) -> None:
    from tqdm import tqdm

    report.survey()
    if report.stopped:
        return
    print("backend {backend} ({soc}, CANN {cann})".format(**report.environment), flush=True)
    width = max(len(result.case.name) for result in report.results)
    with tqdm(report.results, unit="case", leave=False, disable=None) as bar:
        for result in bar:
            report.running = result.case.name
            bar.set_description(report.running)
            if not files.is_special(path):
                _save(report, path)  # Should the whole machine go down, this much is left.
            report.run(result)
            bar.write(f"{result.case.kind} {result.case.name:{width}}  {_brief(result)}")
            sys.stdout.flush()
            if report.stopped:
                return
    report.running = None


def _save(report: Report, path: Path) -> None:
    try:
        files.write(path, report.encode())
    except OSError as error:
        raise InvalidArgumentError(f"{path} cannot be written: {error.strerror}") from None


def _brief(result: Result) -> str:
    text = result.here.status
    if reason := result.here.reason:
        text += ": " + " ".join(reason.split())
    elif skipped := sum(step.status == "skipped" for step in result.here.steps):
        text += f", but for {skipped} of {len(result.here.steps)} steps, which are skipped"
    if result.is_compared:
        text += "; DIFFERS from the emulator" if any(result.differences()) else " like the emulator"
    elif result.emulated:
        text += f"; not compared ({result.emulated.status} on the emulator)"
    return text


def _summary(report: Report) -> Iterator[str]:
    for result in report.failures():
        yield f"{result.case.name} {result.here.status}:"
        yield textwrap.indent(result.here.reason or "", "  ")
    differences = report.differences()
    for each in differences:
        ours, theirs = (json.dumps(each[side]) for side in ("device", "emulator"))
        yield f"{each['probe']}, {each['question'] or 'how it ended'}:"
        yield f"  device:   {ours}\n  emulator: {theirs}"
    if estimates := report.estimates():
        rows = [["kernel", "measured_us", "estimate_us (range)"]]
        for each in estimates:
            measured = "-" if each["measured_us"] is None else rounded(each["measured_us"])
            estimate = with_range(each["estimate_us"], each["low_us"], each["high_us"])
            rows.append([each["kernel"], measured, estimate])
        yield table(rows, flush_left=(0,))
    for kind in ("check", "probe"):
        if counts := report.counts(kind):
            yield f"{kind}s: " + ", ".join(f"{count} {status}" for status, count in counts.items())
    if compared := sum(result.is_compared for result in report.results):
        yield f"differences from the emulator: {len(differences)}; probes compared: {compared}"
    elif report.environment["backend"] and not report.environment["compared_with"]:
        yield "This ran on the emulator, so it says nothing about an NPU."
