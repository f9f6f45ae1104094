"""One run of the self-test: its results, where they differ from the emulator's, and its file."""

from __future__ import annotations

import collections
import dataclasses
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from .. import files
from .cases import ANSWERED, CRASHED, FAILED, NOT_RUN, SKIPPED, TIMED_OUT, Case
from .privacy import scrub
from .probes import LEFT_OUT
from .process import Outcome, run_case
from .survey import SURVEY, settings

_FORMAT_VERSION = 1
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
        pairs = {question: (value, emulated.get(question)) for question, value in here.items()}
        if self.here.status == ANSWERED:
            pairs |= {each: (None, value) for each, value in emulated.items() if each not in here}
        else:
            pairs["outcome"] = f"{self.here.status}: {scrub(self.here.reason or '')}", ANSWERED
        for question, (ours, theirs) in pairs.items():
            if ours != theirs:
                names = {"probe": self.case.name, "question": question}
                yield {**names, "device": ours, "emulator": theirs}


class Report:
    """Runs cases, and can be written out at any time in between."""

    def __init__(self, cases: Sequence[Case], timeout: float) -> None:
        self.results = [Result(case) for case in cases]
        self.environment = {**files.host_environment(), "variables": settings()}
        #: Why the run ended early.
        self.stopped: str | None = None
        self._timeout, self._patience = timeout, max(timeout, _LEAST_PATIENCE)

    def survey(self) -> None:
        """Learn what the cases will run on, or stop for want of a device."""
        outcome = self._ask_the_device("no device is usable")
        self.environment = {**outcome.answers, **self.environment}

    def run(self, result: Result) -> None:
        """Fill in one of `results`."""
        result.here = run_case(result.case, self._timeout)
        twin = self.environment["compared_with"]
        if twin and result.case.kind == "probe" and result.here.status != SKIPPED:
            result.emulated = run_case(result.case, self._patience, twin)
        if result.here.status in (CRASHED, TIMED_OUT):
            self._ask_the_device(f"the device no longer works after {result.case.name}")

    def failures(self) -> list[Result]:
        """Return what went wrong. Whatever a probe meets on a device is only a finding."""
        is_emulated = not self.environment.get("compared_with")
        return [
            result
            for result in self.results
            if result.here.status in (FAILED, CRASHED, TIMED_OUT)
            and (result.case.kind == "check" or is_emulated)
        ]

    def differences(self) -> list[dict[str, Any]]:
        """Return where the device differs from the emulator."""
        return [each for result in self.results for each in result.differences()]

    def counts(self, kind: str) -> dict[str, int]:
        """Count the checks or the probes by status."""
        return collections.Counter(r.here.status for r in self.results if r.case.kind == kind)

    def encode(self) -> bytes:
        """Return the JSON file."""
        report = {
            **files.header("selftest", _FORMAT_VERSION, self.environment),
            "complete": not self.stopped and all(r.here.status != NOT_RUN for r in self.results),
            "stopped": self.stopped and scrub(self.stopped),
            "timeout_seconds": self._timeout,
            "summary": {"checks": self.counts("check"), "probes": self.counts("probe")},
            "failures": [result.case.name for result in self.failures()],
            "differences": self.differences(),
            "checks": [_entry(each) for each in self.results if each.case.kind == "check"],
            "probes": [_entry(each) for each in self.results if each.case.kind == "probe"],
            "left_out": LEFT_OUT,
        }
        return (json.dumps(report, indent=1) + "\n").encode()

    def _ask_the_device(self, otherwise: str) -> Outcome:
        outcome = run_case(SURVEY, self._patience)
        if outcome.status != ANSWERED:
            self.stopped = f"{otherwise}: {outcome.reason}\n{outcome.output or ''}".strip()
        return outcome


def _entry(result: Result) -> dict[str, Any]:
    entry = {"name": result.case.name, "title": result.case.title, **_public(result.here)}
    if result.case.kind == "probe":
        entry["emulator"] = result.emulated and _public(result.emulated)
    return entry


def _public(outcome: Outcome) -> dict[str, Any]:
    """Scrub the messages. A probe's answers are values, which need none of that."""
    fields = dataclasses.asdict(outcome)
    fields |= {name: fields[name] and scrub(fields[name]) for name in ("reason", "output")}
    fields["notes"] = list(map(scrub, outcome.notes))
    for name, answer in outcome.answers.items():
        if isinstance(answer, str) and answer.startswith((FAILED, SKIPPED)):
            fields["answers"][name] = scrub(answer)
    return fields
