"""What the checker reports."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Finding:
    """One bug. `message` is the whole report; the other fields name the party that is to blame."""

    #: Such as ``"stream-race"``.
    rule: str
    message: str
    #: The kernel, operator or copy. None for a leak.
    kernel: str | None
    #: In the kernel's source, or else where the host made the call.
    file: str | None
    line: int | None
    #: Counted through all three dimensions, x first.
    block: int | None
    thread: int | None
    #: How many repeats were folded into this one, itself included.
    count: int

    def __str__(self) -> str:
        return self.message


def parse_report(report: bytes) -> list[Finding]:
    """Read what pyaclEmuEndCheck gives."""
    words = iter(report.split(b"\0")[:-1])
    return [_finding(*each) for each in zip(*[words] * len(fields(Finding)), strict=True)]


def _finding(rule: bytes, message: bytes, kernel: bytes, file: bytes, *numbers: bytes) -> Finding:
    line, block, thread, count = map(int, numbers)
    return Finding(
        rule.decode(),
        message.decode(errors="replace"),
        kernel.decode(errors="replace") or None,
        os.fsdecode(file) or None,
        line or None,
        None if block < 0 else block,
        None if thread < 0 else thread,
        count,
    )
