"""Runs mutants under the checker, and says what became of each."""

import re
import time
from typing import NamedTuple

import pyacl_gather as pg

from .program import CHIPS, SWITCHES
from .right_lines import RightLines

#: From the best to the worst. A mutant gets the best of all its runs.
NAMED, ELSEWHERE, FAULT, WRONG, SILENT, UNREACHED = VERDICTS = (
    "named",
    "reported at another line",
    "fault at another line",
    "wrong result without a finding",
    "same result without a finding",
    "not reached",
)


class Outcome(NamedTuple):
    verdict: str
    #: What the checker or the fault said.
    text: str = ""


def best(outcomes):
    return min(outcomes, key=lambda each: VERDICTS.index(each.verdict), default=Outcome(UNREACHED))


class Trial:
    """One program on one chip. It is built at once, and must be clean without mutants."""

    def __init__(self, program, arch, folder):
        self._program, self._soc, self._folder = program, CHIPS[arch], folder
        self._right_lines = RightLines(program.files)
        self._cases = self._build()
        self._expected, self._reached, self._limits = [], [], []
        for case in self._cases:
            SWITCHES[:] = bytes(len(SWITCHES))
            start = time.perf_counter()
            results = self._run(case, 60)
            if isinstance(results, Exception):
                raise results
            self._expected.append(results)
            self._reached.append(SWITCHES[1::2])
            self._limits.append(0.5 + 10 * (time.perf_counter() - start))

    def judge(self, mutant, *, alone=False):
        """With `alone` the mutant is built by itself, as plain text without any switch."""
        number = self._program.mutants.index(mutant)
        chosen = [at for at, row in enumerate(self._reached) if row[number]]
        if not chosen:
            return Outcome(UNREACHED)
        cases = self._build(mutant) if alone or not mutant.has_switch else self._cases
        lines, outcomes = self._right_lines.of(mutant), []
        SWITCHES[2 * number] = 1
        try:
            for at in chosen:
                results = self._run(cases[at], self._limits[at])
                outcomes.append(_outcome(results, self._expected[at], lines))
                if outcomes[-1].verdict == NAMED:
                    break
        finally:
            SWITCHES[2 * number] = 0
        return best(outcomes)

    def _build(self, alone=None):
        with pg.init(soc=self._soc):
            return self._program.cases(self._folder, alone)

    def _run(self, case, seconds):
        """The bytes of the results, or the error. A new runtime keeps each run's faults to it."""
        try:
            with pg.init(soc=self._soc):
                pg.Device().synchronize()
                assert pg.raw.lib.aclrtSetOpExecuteTimeOutWithMs(int(1000 * seconds)) == 0
                try:
                    with pg.check():
                        return [each.tobytes() for each in case()]
                except (pg.CheckError, pg.DeviceFault) as error:
                    return error.with_traceback(None)
                finally:
                    pg.raw.lib.aclrtSetOpExecuteTimeOut(0)
        except pg.DeviceFault as error:
            return error


def _names(text, lines):
    """The callers of a function that a report lists do not count."""
    places = re.findall(r"([\w.]+):(\d+)", re.sub(r", called from \S+", "", text))
    return bool(lines & {(file, int(line)) for file, line in places})


def _outcome(results, expected, lines):
    if isinstance(results, pg.CheckError):
        for text in [*(each.message for each in results.findings), str(results.__cause__)]:
            if _names(text, lines):
                return Outcome(NAMED, text)
        return Outcome(ELSEWHERE, results.findings[0].message)
    if isinstance(results, pg.DeviceFault):
        return Outcome(NAMED if _names(str(results), lines) else FAULT, str(results))
    return Outcome(SILENT if results == expected else WRONG)
