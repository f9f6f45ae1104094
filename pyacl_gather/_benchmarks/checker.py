"""What the emulator's checker costs."""

from __future__ import annotations

from collections.abc import Iterator

import pyacl_gather as pg

from .harness import Bench, Call, Row
from .kernels import EMULATED_CHIPS, contenders


def _under_check(call: Call) -> Call:
    def checked() -> None:
        with pg.check():
            call()

    return checked


def slowdown(bench: Bench) -> Iterator[Row]:
    """Gather 12288 rows of 128 floats, with and without check()."""
    for stream in bench.streams(*EMULATED_CHIPS):
        calls = contenders(100_000, 128, 12288, stream)
        for name in ("gather_rows", "a user's SIMT"):
            if call := calls.get(name):
                seconds = bench.medians({"unchecked": call, "checked": _under_check(call)})
                yield {
                    "kernel": name,
                    "arch": pg.backend().arch,
                    "unchecked_ms": seconds["unchecked"] * 1e3,
                    "checked_ms": seconds["checked"] * 1e3,
                    "times_unchecked": seconds["checked"] / seconds["unchecked"],
                }


SECTIONS = [slowdown]
