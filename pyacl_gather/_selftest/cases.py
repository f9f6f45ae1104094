"""The list of cases, and what a case uses to tell its results."""

from __future__ import annotations

import contextlib
import importlib
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from .._toolkit.chip_table import ARCHITECTURES, KERNEL_ARCHITECTURES
from ..errors import (
    MissingCompilerError,
    OldReleaseError,
)
from ..runtime.device import backend

SOURCES = Path(__file__).with_name("sources")

PASSED, FAILED, ANSWERED, SKIPPED = "passed", "failed", "answered", "skipped"
CRASHED, TIMED_OUT, NOT_RUN = "crashed", "timed out", "not run"

# Simple things first, and last what is likeliest to upset a device, so that the least is lost.
_GROUPS = {
    "check": ("arrays", "operators", "kernels", "user", "project", "pipelines", "graphs"),
    "probe": (
        *("speed", "compiler", "tiling", "aclnn", "runtime"),
        *("capture", "dialect", "memory", "aicpu"),
    ),
}
_MOST_CHARACTERS = 4000


class Skip(Exception):
    """The case does not apply here. The text says why."""


class Log:
    """Passes on each result at once, so that a crash loses none that came before it."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def send(self, **message: object) -> None:
        """Write one line for the parent process."""
        print(json.dumps(message), file=self._file, flush=True)

    def answer(self, question: str, value: object) -> None:
        """Record what a probe has found."""
        self.send(answer=[question, value])

    def times(self, kernel: str, **microseconds: float | None) -> None:
        """Record a measurement or an estimate. The two are set side by side, and never differ."""
        self.send(times=[kernel, microseconds])

    def note(self, text: str) -> None:
        """Record what explains an answer, but is not compared."""
        self.send(note=text[:_MOST_CHARACTERS])

    @contextlib.contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Record whether a part of a check passes. The check goes on either way."""
        self.send(step=[name, None, None])
        try:
            yield
        except Exception as error:
            self.send(step=[name, *verdict(error)])
        else:
            self.send(step=[name, PASSED, None])


class Case(NamedTuple):
    """A check or a probe."""

    name: str
    kind: str
    function: Callable[[Log], None]

    @property
    def title(self) -> str:
        """What it does, in one line."""
        return (self.function.__doc__ or "").partition("\n")[0]


def all_cases() -> dict[str, Case]:
    """Return the checks and then the probes, by names such as ``operators.gather``."""
    cases = {}
    for kind, groups in _GROUPS.items():
        for group in groups:
            for function in importlib.import_module(f"{__package__}.{kind}s.{group}").CASES:
                name = f"{group}.{function.__name__}"
                cases[name] = Case(name, kind, function)
    return cases


def verdict(error: Exception) -> tuple[str, str]:
    """Return whether an exception is a skip or a failure, and its text."""
    text = str(error).strip()[:_MOST_CHARACTERS]
    # An operator that every release has must be found, or the package looks in the wrong place.
    if isinstance(error, Skip | OldReleaseError | MissingCompilerError):
        return SKIPPED, text
    return FAILED, f"{type(error).__name__}: {text}"


def python_command(code: str) -> list[str]:
    """Return a command that imports what this process does, even inside an unbuilt checkout."""
    return [sys.executable, "-c", f"import sys; sys.path[:] = {list(map(str, sys.path))!r}\n{code}"]


def needs(what: str, *architectures: str) -> None:
    """Skip, unless the chip has one of these architectures; by default, one that runs kernels."""
    chip = backend()
    if chip.arch not in (architectures or KERNEL_ARCHITECTURES):
        raise Skip(f"{chip.soc} ({chip.arch}) has no {what}")


def needs_kernels(what: str = "kernels", *architectures: str) -> None:
    """Skip like `needs`, and on CANN 8, whose compiler may be there but takes no such sources."""
    needs(what, *architectures)
    if (version := backend().version).startswith("8."):
        raise Skip(f"kernels need CANN 9.0 or later, and this is {version}")


def needs_graphs() -> None:
    """Skip on the chips that cannot capture."""
    needs("graphs", *(name for name, row in ARCHITECTURES.items() if row.captures_graphs))
