"""What the benchmarks share: timing, tables and the command line."""

from __future__ import annotations

import os
import platform
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import pyacl_gather as pg

Call = Callable[[], object]
Section = Callable[..., None]

THREADS = int(
    os.environ.setdefault("PYACL_GATHER_THREADS", str(min(len(os.sched_getaffinity(0)), 16)))
)
ROUNDS = 5


def medians(calls: dict[str, Call], batch: int = 1) -> dict[str, float]:
    """Return seconds per call. The contenders take turns, so that noise hits them alike."""
    samples: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(ROUNDS):
        for name, call in calls.items():
            time.sleep(0.05)  # Lets the last contender's threads stop spinning.
            call()
            end = time.perf_counter() + 0.1
            while (start := time.perf_counter()) < end:
                for _ in range(batch):
                    call()
                samples[name].append((time.perf_counter() - start) / batch)
    return {name: statistics.median(seconds) for name, seconds in samples.items()}


def row(*cells: Any) -> None:
    """Print one line of a table."""
    print(f"{cells[0]:20}" + "".join(f"{cell:>16}" for cell in cells[1:]), flush=True)


def describe_machine(*others: str) -> None:
    """Print what the timings were taken on."""
    backend = pg.backend()
    versions = [f"Python {platform.python_version()}", *others, f"NumPy {np.__version__}"]
    print(
        f"backend {backend.name} ({backend.soc}); {platform.machine()}, {THREADS} threads; "
        + ", ".join(versions)
    )


def choose_sections(*sections: Section) -> list[Section]:
    """Return the sections that the command line names, by default all."""
    by_name = {section.__name__: section for section in sections}
    if unknown := set(sys.argv[1:]) - set(by_name):
        sys.exit(f"no section {', '.join(unknown)}; choose from {', '.join(by_name)}")
    return [by_name[name] for name in sys.argv[1:] or by_name]


def run_sections(sections: list[Section], *arguments: object) -> None:
    """Run each section under its heading."""
    for section in sections:
        print(f"\n{section.__name__}: {section.__doc__}")
        section(*arguments)
