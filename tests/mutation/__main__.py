"""The full run: python -m mutation, with tests on the path. It fails below the goal."""

import argparse
import os
import sys
import textwrap
import time
from collections import Counter

from .corpus import PROGRAMS
from .judging import NAMED, SILENT, UNREACHED, VERDICTS, WRONG, Trial, best
from .lists import read_reasons, write_misses
from .program import ROOT, SWITCHES_VARIABLE

FOLDER = ROOT / "build" / "mutants"
HARMLESS, VALID = "harmless", "another result from valid accesses"
MISSES = VERDICTS[1:-1]
GOAL = 0.95


def run(programs, words, alone):
    """The outcome of each mutant on each chip. One in a header runs in all that include it."""
    outcomes = {}
    for program in programs:
        for arch in program.archs:
            start, trial = time.perf_counter(), Trial(program, arch, FOLDER)
            for mutant in program.mutants:
                known = outcomes.get((mutant, arch))
                if words in mutant.key and not (known and known.verdict == NAMED):
                    outcome = trial.judge(mutant, alone=alone)
                    outcomes[mutant, arch] = best(filter(None, [known, outcome]))
            seconds = time.perf_counter() - start
            print(f"{program.name} on {arch}: {seconds:.1f} s", file=sys.stderr)
    return outcomes


def excuse(outcomes, reasons):
    """A mutant that passes needs a reason. A shorter access has the bounds of the whole one."""
    excused = {}
    for (mutant, arch), outcome in outcomes.items():
        reason = reasons.get((mutant.key, arch))
        if outcome.verdict == SILENT and reason:
            outcome = outcome._replace(verdict=HARMLESS, text=reason)
        elif outcome.verdict in (SILENT, WRONG) and (reason or mutant.kind == "shorter"):
            outcome = outcome._replace(verdict=VALID, text=reason or "")
        excused[mutant, arch] = outcome
    return excused


def print_mutants(outcomes, verdict):
    groups = {}
    for (mutant, arch), outcome in outcomes.items():
        if outcome.verdict == verdict:
            groups.setdefault(mutant, {})[arch] = outcome.text
    if groups:
        print(f"\n== {verdict}\n")
    for mutant, texts in groups.items():
        print(f"{mutant.place} on {' and '.join(texts)}\n  {mutant.key}")
        if text := next(iter(texts.values())):
            print(textwrap.indent(text.partition("\n  remedy")[0], "    "))


def print_figures(outcomes):
    """Also returns the share that is named."""
    columns = [*VERDICTS[:-1], HARMLESS, VALID, UNREACHED]
    counts = Counter((mutant.kind, each.verdict) for (mutant, _), each in outcomes.items())
    total = Counter(each.verdict for each in outcomes.values())
    print(f"\n| kind | {' | '.join(columns)} |")
    for kind in sorted({kind for kind, _ in counts}):
        print(f"| {kind} | {' | '.join(str(counts[kind, each]) for each in columns)} |")
    print(f"| all | {' | '.join(str(total[each]) for each in columns)} |")
    wrong = len(outcomes) - total[HARMLESS] - total[UNREACHED]
    harmful = wrong - total[VALID]
    share = total[NAMED] / harmful if harmful else 1
    print(f"\n{total[NAMED]} of {harmful} are named at the right line: {share:.1%}")
    print(f"With those whose accesses are valid: {total[NAMED] / max(wrong, 1):.1%} of {wrong}")
    return share


def main():
    parser = argparse.ArgumentParser(prog="python -m mutation")
    parser.add_argument("programs", nargs="*", help="the names of drivers; by default all")
    parser.add_argument("-k", default="", metavar="WORDS", help="only mutants whose key has these")
    parser.add_argument("--alone", action="store_true", help="build each mutant by itself")
    parser.add_argument("--all", action="store_true", help="print more than the misses")
    parser.add_argument("--record", action="store_true", help="write the misses to missed.txt")
    options = parser.parse_args()
    if options.record and (options.programs or options.k):
        parser.error("--record needs the whole run")
    if unknown := set(options.programs) - {each.name for each in PROGRAMS}:
        parser.error(f"there is no driver named {', '.join(sorted(unknown))}")
    os.environ.update(SWITCHES_VARIABLE, PYACL_GATHER_BACKEND="emulator")
    os.environ.setdefault("PYACL_GATHER_CACHE", str(FOLDER / "cache"))

    programs = [each for each in PROGRAMS if each.name in (options.programs or [each.name])]
    reasons = read_reasons()
    outcomes = excuse(run(programs, options.k, options.alone), reasons)
    for verdict in [*VERDICTS, HARMLESS, VALID] if options.all else MISSES:
        print_mutants(outcomes, verdict)
    for (mutant, arch), outcome in outcomes.items():
        if (mutant.key, arch) in reasons and outcome.verdict not in (HARMLESS, VALID, UNREACHED):
            print(f"Listed as harmless, but on {arch} {outcome.verdict}: {mutant.key}")
    if options.record:
        missed = [pair for pair, outcome in outcomes.items() if outcome.verdict in MISSES]
        write_misses({(mutant.key, arch) for mutant, arch in missed})
    return int(print_figures(outcomes) < GOAL)


if __name__ == "__main__":
    sys.exit(main())
