"""`profile`: counters, estimates and warnings on the emulator, and measured times on CANN."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from .._toolkit import active_toolkit
from .._toolkit.extension import lib
from ..errors import AclError, SyncTimeout
from ..runtime.lifecycle import finish_queued_work
from . import files, trace_pipes
from .profile_launch import ProfiledLaunch, from_record
from .profile_records import FILLS_AND_COPIES, Record, Recorder
from .profile_result import Profile
from .tracing import Trace


@contextlib.contextmanager
def profile() -> Iterator[Profile]:
    """Profile the launches of all threads in a ``with`` block, and fill in the report at its end.

    On the emulator each kernel gets exact counters, an estimate of its time on the chip, and
    warnings. On CANN each launch gets its measured time. Fills, copies and index checks are left
    out. It waits for queued work before and after the block. Blocks nest, and each sees all.
    """
    report = Profile()
    is_emulator = active_toolkit().install.is_emulator
    finish_queued_work()
    with (_counting if is_emulator else _measuring)(report):
        yield report


@contextlib.contextmanager
def recording() -> Iterator[list[Record]]:
    """Yield a list that ends up with the emulator's records of the block's launches."""
    records: list[Record] = []
    recorder = Recorder()
    try:
        yield records
        if not lib.pg_is_forked():
            finish_queued_work()
    except Exception as error:
        if not isinstance(error, SyncTimeout) and not lib.pg_is_forked():
            with contextlib.suppress(AclError):  # The first error stays the one to raise.
                finish_queued_work()
        raise
    finally:
        records += recorder.end()


def report_of(records: list[Record]) -> Profile:
    """Return the report on the emulator's records. It does not start the runtime."""
    # A program may start the runtime several times, on different chips.
    chips = {
        name: " and ".join(dict.fromkeys(record[key] for record in records)) or None
        for name, key in (("soc", "chip"), ("arch", "arch"))
    }
    environment = {"backend": "emulator", **chips, **files.host_environment()}
    return Profile([*map(from_record, records)], environment)


@contextlib.contextmanager
def _counting(report: Profile) -> Iterator[None]:
    records: list[Record] = []
    try:
        with trace_pipes.profile_is_open(), recording() as records:
            yield
    finally:
        vars(report).update(vars(report_of(records)))
        trace_pipes.hand_to_traces(records)


@contextlib.contextmanager
def _measuring(report: Profile) -> Iterator[None]:
    trace, environment = Trace(None), files.environment()
    try:
        with trace:
            yield
    finally:
        slices = trace._timeline.slices if trace._timeline else []
        launches = [
            ProfiledLaunch(
                each.name,
                "no estimate: the time was measured",
                measured_us=round(each.end_us - each.start_us, 3),
            )
            for each in slices
            if each.category in ("kernel", "operator", "graph", "other")
            and each.name not in FILLS_AND_COPIES
            and not each.name.endswith("(index check)")
        ]
        vars(report).update(vars(Profile(launches, environment)))
