"""Run one case in a process of its own, whatever becomes of that."""

from __future__ import annotations

import contextlib
import json
import math
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .cases import ANSWERED, CRASHED, FAILED, PASSED, SKIPPED, TIMED_OUT, Case, python_command

_GRACE_SECONDS = 3
_MOST_OUTPUT_BYTES = 4000


@dataclass
class Step:
    """A part of a check."""

    name: str
    status: str
    reason: str | None


@dataclass
class Outcome:
    """How a case ended, and what it had found by then."""

    status: str
    #: Why it was skipped, or what went wrong.
    reason: str | None = None
    steps: list[Step] = field(default_factory=list)
    answers: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: The end of what it printed, unless all went well.
    output: str | None = None
    seconds: float = 0.0
    #: By kernel, what was measured or estimated.
    times: dict[str, dict[str, float | None]] = field(default_factory=dict)


def run_case(case: Case, timeout: float, variables: Mapping[str, str] | None = None) -> Outcome:
    """Return the outcome of a case, which may take `timeout` seconds."""
    with tempfile.TemporaryDirectory() as folder:
        results, output = Path(folder, "results"), Path(folder, "output")
        results.touch()
        arguments = (case.name, str(results), math.ceil(timeout) + 10 * _GRACE_SECONDS)
        command = python_command(f"from {__package__}.child import main; main{arguments}")
        started = time.monotonic()
        code = _run(command, {**os.environ, **(variables or {})}, output, timeout)
        outcome = _read(results, code, timeout)
        outcome.seconds = round(time.monotonic() - started, 2)
        if case.kind == "check" and outcome.status == ANSWERED:
            outcome.status, outcome.reason = _judge(outcome.steps)
        if outcome.status not in (PASSED, ANSWERED, SKIPPED):
            outcome.output = _last_lines(output)
    return outcome


def _run(command: list[str], variables: dict[str, str], output: Path, timeout: float) -> int | None:
    """Return the exit status, or None after a timeout."""
    with output.open("wb") as file:
        child = subprocess.Popen(
            command,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            start_new_session=True,  # So that its compilers can be stopped with it.
        )
    try:
        return child.wait(timeout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        if child.returncode is None:
            try:
                _signal(child, signal.SIGINT)  # A chance to release the device in good order.
            finally:
                _signal(child, signal.SIGKILL)


def _signal(child: subprocess.Popen[bytes], number: int) -> None:
    # A process that is stuck in the driver outlives even SIGKILL.
    with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
        os.killpg(child.pid, number)
        child.wait(_GRACE_SECONDS)


def _read(results: Path, code: int | None, timeout: float) -> Outcome:
    *whole_lines, _ = results.read_text().split("\n")
    # JSON has no NaN, so that becomes a text.
    messages = [json.loads(line, parse_constant=str) for line in whole_lines]

    def sent(kind: str) -> list[Any]:
        return [message[kind] for message in messages if kind in message]

    when = ", while exiting" if (ends := sent("end")) else ""
    if code is None:
        status, reason = TIMED_OUT, f"stopped after {timeout:g} s{when}"
    elif code or not ends:
        cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        status, reason = CRASHED, f"{cause}{when}"
    else:
        status, reason = ends[0]
    # A step that has only started ends as its process did.
    steps = {name: Step(name, own or status, why) for name, own, why in sent("step")}
    answers, times = dict(sent("answer")), dict(sent("times"))
    return Outcome(status, reason, list(steps.values()), answers, sent("note"), times=times)


def _judge(steps: list[Step]) -> tuple[str, str | None]:
    """Sum up the steps of a check."""
    for step in steps:
        if step.status == FAILED:
            return FAILED, f"{step.name}: {step.reason}"
    if any(step.status == PASSED for step in steps):
        return PASSED, None
    return SKIPPED, steps[0].reason


def _last_lines(path: Path) -> str | None:
    with path.open("rb") as file:
        if (start := path.stat().st_size - _MOST_OUTPUT_BYTES) > 0:
            file.seek(start)
            file.readline()  # Half a path would not be known for one.
        return file.read(_MOST_OUTPUT_BYTES).decode(errors="replace").strip() or None
