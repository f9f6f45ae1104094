"""One run of the self-test: its results, where they differ from the emulator's, and its file."""

from __future__ import annotations

import collections
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..experiments import files
from .cases import ANSWERED, CRASHED, FAILED, NOT_RUN, SKIPPED, TIMED_OUT, Case
from .privacy import scrub
from .process import Outcome, Step, run_case
from .survey import FIELDS, SURVEY, settings

_FORMAT_VERSION = 1
_WRONG = (FAILED, CRASHED, TIMED_OUT)
# A short limit must not make a slow start look like a dead device, nor cut off the emulator.
_LEAST_PATIENCE = 120


@dataclass
class Result:
    """A case on the toolkit in use and, for a probe on CANN, on the emulator too."""

    case: Case
    here: Outcome = field(default_factory=lambda: Outcome(NOT_RUN))
    emulated: Outcome | None = None

    @property
    def is_compared(self) -> bool:
        """Whether the emulator had answers to compare with."""
        return self.emulated is not None and self.emulated.status == ANSWERED

    def differences(self) -> Iterator[dict[str, Any]]:
        """Yield each question that the two answer differently."""
        if self.emulated is None or not self.is_compared:
            return
        here, emulated = self.here.answers, self.emulated.answers
        pairs: dict[str | None, tuple[Any, Any]] = {
            question: (value, emulated.get(question)) for question, value in here.items()
        }
        if self.here.status == ANSWERED:
            pairs |= {each: (None, value) for each, value in emulated.items() if each not in here}
        else:
            pairs[None] = self.here.status, ANSWERED
        for question, (ours, theirs) in pairs.items():
            if ours != theirs:
                names = {"probe": self.case.name, "question": question}
                yield {**names, "device": ours, "emulator": theirs}


class Report:
    """Runs cases, and can be written out at any time in between."""

    def __init__(self, cases: Sequence[Case], timeout: float) -> None:
        self.results = [Result(case) for case in cases]
        self.environment = dict.fromkeys(FIELDS) | files.host_environment()
        self.environment["variables"] = settings()
        #: The name of the case at hand.
        self.running: str | None = None
        #: Why the run ended early.
        self.stopped: str | None = None
        self._timeout, self._patience = timeout, max(timeout, _LEAST_PATIENCE)

    def survey(self) -> None:
        """Learn what the cases will run on, or stop for want of a device."""
        self.environment |= self._ask_the_device("no device is usable").answers

    def run(self, result: Result) -> None:
        """Fill in one of `results`."""
        result.here = run_case(result.case, self._timeout)
        counterpart = self.environment["compared_with"]
        if counterpart and result.case.kind == "probe" and result.here.status != SKIPPED:
            result.emulated = run_case(result.case, self._patience, counterpart)
        if result.here.status in _WRONG:
            self._ask_the_device(f"the device no longer works after {result.case.name}")

    def failures(self) -> list[Result]:
        """Return what went wrong. Whatever a probe meets on a device is only a finding."""
        is_emulated = not self.environment["compared_with"]
        return [
            result
            for result in self.results
            if result.here.status in _WRONG and (result.case.kind == "check" or is_emulated)
        ]

    def differences(self) -> list[dict[str, Any]]:
        """Return where the device differs from the emulator."""
        return [each for result in self.results for each in result.differences()]

    def estimates(self) -> list[dict[str, Any]]:
        """Return the emulator's estimate of each timed kernel, beside the device's time."""
        blank = dict.fromkeys(("measured_us", "estimate_us", "low_us", "high_us"))
        kernels: dict[str, dict[str, Any]] = {}
        for result in self.results:
            for outcome in filter(None, (result.here, result.emulated)):
                for name, times in outcome.times.items():
                    kernels.setdefault(name, {"kernel": name, **blank}).update(times)
        return list(kernels.values())

    def counts(self, kind: str) -> dict[str, int]:
        """Count the checks or the probes by status."""
        return collections.Counter(r.here.status for r in self.results if r.case.kind == kind)

    def encode(self) -> bytes:
        """Return the JSON file."""
        # A file that is written during a case stays only if nothing can write the next.
        stopped = self.stopped or (self.running and f"cut off during {self.running}")
        report = {
            **files.header("selftest", _FORMAT_VERSION, self.environment),
            "complete": not stopped,
            "stopped": stopped and scrub(stopped),
            "timeout_seconds": self._timeout,
            "summary": {"checks": self.counts("check"), "probes": self.counts("probe")},
            "failures": [result.case.name for result in self.failures()],
            "differences": self.differences(),
            "estimates": self.estimates(),
            "checks": [_entry(each) for each in self.results if each.case.kind == "check"],
            "probes": [_entry(each) for each in self.results if each.case.kind == "probe"],
        }
        return (json.dumps(report, indent=1) + "\n").encode()

    def _ask_the_device(self, otherwise: str) -> Outcome:
        outcome = run_case(SURVEY, self._patience)
        if outcome.status != ANSWERED:
            self.stopped = f"{otherwise}: {outcome.reason}\n{outcome.output or ''}".strip()
        return outcome


def _entry(result: Result) -> dict[str, Any]:
    case, here = result.case, result.here
    entry = {"name": case.name, "title": case.title}
    if case.kind == "check":
        steps = [{"name": step.name, **_verdict(step)} for step in here.steps]
        return {**entry, **_ending(here), "steps": steps}
    emulated = result.emulated and _probed(result.emulated)
    return {**entry, **_probed(here), "emulator": emulated}


def _probed(outcome: Outcome) -> dict[str, Any]:
    """Answers are values, so only the notes need scrubbing."""
    return _ending(outcome) | {"answers": outcome.answers, "notes": list(map(scrub, outcome.notes))}


def _ending(outcome: Outcome) -> dict[str, Any]:
    output = outcome.output and scrub(outcome.output)
    return _verdict(outcome) | {"output": output, "seconds": outcome.seconds}


def _verdict(part: Outcome | Step) -> dict[str, Any]:
    return {"status": part.status, "reason": part.reason and scrub(part.reason)}
