"""The lists of mutants that are not named: the harmless ones with reasons, and the known misses."""

from pathlib import Path

from .program import BOTH

_HARMLESS = Path(__file__).with_name("harmless.txt")
_MISSED = Path(__file__).with_name("missed.txt")


def _pairs(line):
    """A line is a mutant's key, and then an architecture unless it holds for all."""
    key, _, arch = line.rpartition(" | ")
    return [(key, arch)] if arch in BOTH else [(line, each) for each in BOTH]


def _lines(text):
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def read_reasons():
    """Why a mutant is harmless, by its key and architecture."""
    reasons = {}
    for lines in map(_lines, _HARMLESS.read_text().split("\n\n")):
        reason = " ".join(line.strip() for line in lines if line.startswith(" "))
        for line in lines:
            assert reason, f"no reason for {line}"
            if not line.startswith(" "):
                reasons |= dict.fromkeys(_pairs(line), reason)
    return reasons


def read_misses():
    return {pair for line in _lines(_MISSED.read_text()) for pair in _pairs(line)}


def write_misses(pairs):
    lines = {
        key if all((key, each) in pairs for each in BOTH) else f"{key} | {arch}"
        for key, arch in pairs
    }
    head = "# The harmful mutants that are not named. `make mutants MUTANTS=--record` writes this."
    _MISSED.write_text("\n".join([head, *sorted(lines), ""]))
