"""Reads harmless.txt: the mutants that break nothing, and why."""

from pathlib import Path

from .program import BOTH


def read_reasons():
    """The reason for each pair of a mutant's key and an architecture."""
    reasons = {}
    for paragraph in Path(__file__).with_name("harmless.txt").read_text().split("\n\n"):
        lines = [line for line in paragraph.splitlines() if not line.startswith("#")]
        reason = " ".join(line.strip() for line in lines if line.startswith(" "))
        for line in lines:
            if not line.startswith(" "):
                assert reason, f"no reason for {line}"
                key, _, arch = line.rpartition(" | ")
                pairs = [(key, arch)] if arch in BOTH else [(line, each) for each in BOTH]
                reasons |= dict.fromkeys(pairs, reason)
    return reasons
