"""What the emulator's checker and profiler cost."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

import pyacl_gather as pg

from .harness import Bench, Call, Row, settled_kib
from .kernels import EMULATED_CHIPS, contenders

_ROWS = (12_288, 122_880)


def _inside(block: Callable[[], AbstractContextManager[object]], call: Call) -> Call:
    def watched() -> None:
        with block():
            call()

    return watched


def _peak_kib(call: Call) -> int:
    """Return how far a call raises the resident memory, at its highest."""
    before = settled_kib()
    Path("/proc/self/clear_refs").write_text("5")  # Starts the peak anew.
    call()
    status = Path("/proc/self/status").read_text()
    return max(int(status.split("VmHWM:")[1].split()[0]) - before, 0)


def slowdown(bench: Bench) -> Iterator[Row]:
    """Gather rows of 128 floats plainly, in check() and in profile()."""
    for stream in bench.streams(*EMULATED_CHIPS):
        for rows in _ROWS[:1] if bench.quick else _ROWS:
            calls = contenders(100_000, 128, rows, stream)
            touched_kib = rows * (2 * 128 * 4 + 8) / 1024
            for name in ("gather_rows", "a user's SIMT"):
                if not (call := calls.get(name)):
                    continue
                checked, profiled = _inside(pg.check, call), _inside(pg.profile, call)
                extra_kib = _peak_kib(checked)
                seconds = bench.medians(
                    {"unchecked": call, "checked": checked, "profiled": profiled}
                )
                yield {
                    "kernel": name,
                    "arch": pg.backend().arch,
                    "rows": rows,
                    "unchecked_ms": seconds["unchecked"] * 1e3,
                    "checked_ms": seconds["checked"] * 1e3,
                    "times_unchecked": seconds["checked"] / seconds["unchecked"],
                    "extra_kib": extra_kib,
                    "times_touched": extra_kib / touched_kib,
                    "profiled_ms": seconds["profiled"] * 1e3,
                    "profiled_kib": _peak_kib(profiled),
                }


SECTIONS = [slowdown]
