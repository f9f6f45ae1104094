"""``pyacl-gather bench``."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..errors import AclError, CompileError, ToolkitError, UnsupportedError
from ..experiments import files
from ..experiments.tables import rounded, table
from .parsing import CommandParser, choose, matching

if TYPE_CHECKING:
    from .._benchmarks.harness import Bench, Row, Section

SUMMARY = "Run the project's benchmarks, against NumPy and torch in the same process."

_FORMAT_VERSION = 1
_STANDARD_OUTPUT = "-"


def run(arguments: Sequence[str]) -> int:
    """Print a table for each section. Fail if one of them does."""
    from tqdm import tqdm

    from .._benchmarks import sections
    from .._benchmarks.harness import Bench

    known = sections()
    options = _parser().parse_args(arguments)
    if options.json and matching(options.json, known):  # "--json gather" names no file.
        options.names, options.json = [options.json, *options.names], _STANDARD_OUTPUT
    chosen = choose(options.names, known, "benchmark")
    if options.list:
        print(table([(name, _title(known[name])) for name in chosen], flush_left=(0, 1)))
        return 0
    path = None if options.json in (None, _STANDARD_OUTPUT) else files.output_path(options.json)
    text = sys.stderr if options.json == _STANDARD_OUTPUT else sys.stdout

    bench = Bench(quick=options.quick)
    environment = files.environment()
    environment.update(threads=bench.threads, torch=bench.torch and str(bench.torch.__version__))
    print(_describe(environment, bench), file=text, flush=True)
    results: list[dict[str, Any]] = []
    try:
        with _empty_kernel_cache(), tqdm(chosen, unit="table", leave=False, disable=None) as bar:
            for name in bar:
                bar.set_description(name)
                results.append(_run_section(name, known[name], bench, bar.refresh))
                bar.write(_show(results[-1], environment["backend"]), file=text)
                text.flush()
    finally:  # Ctrl-C keeps the tables that are whole.
        if options.json and results:
            header = files.header("bench", _FORMAT_VERSION, environment)
            report = {**header, "quick": bench.quick, "sections": results}
            encoded = json.dumps(report, indent=1) + "\n"
            files.write(path, encoded.encode()) if path else print(encoded, end="")
    return int(any(result["error"] for result in results))


def _parser() -> CommandParser:
    parser = CommandParser("bench", SUMMARY, "pyacl-gather bench gather.speed --json speed.json")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a suite or one of its sections (default: all)"
    )
    parser.add_argument("--list", action="store_true", help="show the sections, and run nothing")
    parser.add_argument("--quick", action="store_true", help="take few samples, for rough figures")
    parser.add_argument(
        "--json",
        nargs="?",
        const=_STANDARD_OUTPUT,
        metavar="FILE",
        help="write the results to FILE; without one, print them, and the tables on stderr",
    )
    return parser


def _title(section: Section) -> str:
    return (section.__doc__ or "").partition("\n")[0]


def _describe(environment: dict[str, Any], bench: Bench) -> str:
    lines = [
        "backend {backend} ({soc}, CANN {cann}); {threads} CPU threads; Python {python}, "
        "NumPy {numpy}".format(**environment),
        f"torch {environment['torch']} on the CPU"
        if bench.torch
        else "torch is not installed, so it is left out; the extra [bench] adds it",
    ]
    return "\n".join(lines + ["--quick: these figures are rough"] * bench.quick)


@contextlib.contextmanager
def _empty_kernel_cache() -> Iterator[None]:
    """Make first compilations cold, and keep them out of the user's cache."""
    name = "PYACL_GATHER_CACHE"
    previous = os.environ.get(name, "")
    with tempfile.TemporaryDirectory() as os.environ[name]:
        try:
            yield
        finally:
            os.environ[name] = previous


def _run_section(
    name: str, section: Section, bench: Bench, tick: Callable[[], object]
) -> dict[str, Any]:
    rows: list[Row] = []
    result = {"name": name, "title": _title(section), "rows": rows, "skipped": None, "error": None}
    try:
        for row in section(bench):
            rows.append(row)
            tick()
    except (UnsupportedError, ToolkitError) as reason:  # The chip, or no compiler.
        result["skipped"] = str(reason)
    except (AclError, CompileError, AssertionError, MemoryError, OSError) as error:
        result["error"] = f"{type(error).__name__}: {str(error).strip()}"
    return result


def _show(result: dict[str, Any], backend: str) -> str:
    lines = [f"\n{result['name']} ({backend}): {result['title']}"]
    if rows := result["rows"]:
        columns = list(dict.fromkeys(column for row in rows for column in row))
        cells = [[_cell(row.get(column, "")) for column in columns] for row in rows]
        texts = [n for n, column in enumerate(columns) if isinstance(rows[0].get(column), str)]
        lines.append(table([columns, *cells], texts))
    lines += [
        f"{outcome}: {result[outcome]}" for outcome in ("skipped", "error") if result[outcome]
    ]
    return "\n".join(lines)


def _cell(value: object) -> str:
    if value is None:
        return "absent"
    return rounded(value) if isinstance(value, float) else str(value)
