"""Running a block of code under the emulator's checker."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from .._toolkit import Toolkit, active_toolkit
from .._toolkit.extension import ffi, lib
from .._toolkit.loader import check_status
from ..errors import CheckError, SyncTimeout
from ..runtime.lifecycle import finish_queued_work
from .findings import Finding, parse_report

_SLICE_MS = 50


@contextlib.contextmanager
def check() -> Iterator[None]:
    """Look for the bugs that hardware hides: races, stray accesses, missing syncs and leaks.

    It watches all threads. On leaving the block it waits for queued work, and raises `CheckError`
    if there are findings; an error that the block has raised becomes its cause. Blocks nest, and a
    finding goes to the innermost one that queued its work. On CANN it raises `UnsupportedError`.
    """
    toolkit = active_toolkit()
    name = ffi.new("uint64_t*")
    check_status("pyaclEmuBeginCheck", toolkit.control("BeginCheck", "uint64_t*")(name))
    error: BaseException | None = None
    try:
        try:
            yield
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except BaseException as raised:
            error = raised
        if not isinstance(error, SyncTimeout) and not lib.pg_is_forked():
            try:
                _wait_for_work(toolkit)
            except Exception as raised:
                error = error or raised
    except BaseException:
        _end(toolkit, name[0], with_leaks=False)
        raise
    try:
        # Code that has failed is not expected to tidy up.
        if findings := _end(toolkit, name[0], with_leaks=error is None):
            raise CheckError(_summary(findings), findings) from error
        if error:
            raise error
    finally:
        error = None  # Its traceback holds this frame, and through it the user's arrays.


def _wait_for_work(toolkit: Toolkit) -> None:
    wait, is_over = toolkit.control("AwaitCheckedWork", "int32_t, int*"), ffi.new("int*")
    while not is_over[0]:
        check_status("pyaclEmuAwaitCheckedWork", wait(_SLICE_MS, is_over))
    finish_queued_work()


def _end(toolkit: Toolkit, name: int, *, with_leaks: bool) -> list[Finding]:
    if lib.pg_is_forked():
        return []
    end = toolkit.control("EndCheck", "uint64_t, int, const char**, size_t*")
    report, size = ffi.new("const char**"), ffi.new("size_t*")
    check_status("pyaclEmuEndCheck", end(name, with_leaks, report, size))
    return parse_report(ffi.unpack(report[0], size[0]))


def _summary(findings: list[Finding]) -> str:
    count = f"{len(findings)} finding{'s' * (len(findings) != 1)}"
    return "\n".join([count, *(finding.message for finding in findings)])
