"""Running a block of code under the emulator's checker, and what it reports."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

from ._toolkit import Toolkit, active_toolkit
from ._toolkit.extension import ffi, lib
from ._toolkit.loader import check_status
from .errors import ArgumentTypeError, CheckError, InvalidArgumentError, SyncTimeout
from .runtime.lifecycle import finish_queued_work, started_torch_npu

_SLICE_MS = 50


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


def _parse_report(report: bytes) -> list[Finding]:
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


@contextlib.contextmanager
def check(
    *, suppress: str | Iterable[str] = (), report: str | os.PathLike[str] | None = None
) -> Iterator[None]:
    """Look for the bugs that hardware hides: races, stray accesses, missing syncs and leaks.

    It watches all threads. On leaving the block it waits for queued work, and raises `CheckError`
    if there are findings; an error that the block has raised becomes its cause. Blocks nest, and a
    finding goes to the innermost one that queued its work. On CANN it raises `UnsupportedError`.

    It knows the bounds of a torch tensor only in this package's calls, and cannot tell when
    torch's caching allocator reuses memory. With PYTORCH_NO_NPU_MEMORY_CACHING=1 it sees both.

    Each item of `suppress` hides findings: ``"RULE"``, ``"RULE:FILE"``, ``"RULE:FILE:LINE"`` or
    ``"RULE:KERNEL"``. The findings are also appended to the file `report`, as lines of JSON.
    """
    toolkit = active_toolkit()
    _take_launches_of_torch()
    name = _begin(toolkit, [suppress] if isinstance(suppress, str) else suppress, report)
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
        _end(toolkit, name, with_leaks=False)
        raise
    try:
        # Code that has failed is not expected to tidy up.
        if findings := _end(toolkit, name, with_leaks=error is None):
            raise CheckError(_summary(findings), findings) from error
        if error:
            raise error
    finally:
        error = None  # Its traceback holds this frame, and through it the user's arrays.


def _begin(toolkit: Toolkit, suppress: Iterable[str], report: object) -> int:
    begin = toolkit.control("BeginCheck", "char**, size_t, const char*, uint64_t*")
    if not isinstance(suppress, Iterable):
        raise ArgumentTypeError(f"suppress is {suppress!r}; pass a list such as ['leak:main.py']")
    entries = [_c_text("an item of suppress", entry) for entry in suppress]
    path = ffi.NULL if report is None else _c_text("report", report)
    name = ffi.new("uint64_t*")
    check_status("pyaclEmuBeginCheck", begin(entries, len(entries), path, name))
    return int(name[0])


def _c_text(name: str, text: object) -> object:
    if not isinstance(text, str | os.PathLike):
        raise ArgumentTypeError(f"{name} is {text!r}; pass a string")
    if b"\0" in (encoded := os.fsencode(text)):
        raise InvalidArgumentError(
            f"{name} is {text!r}, which has a NUL; is it from a UTF-16 file?"
        )
    return ffi.new("char[]", encoded)


def _take_launches_of_torch() -> None:
    """Have torch_npu hand over what it holds on the host, so that it falls on the right side."""
    if npu := started_torch_npu():
        npu.current_stream().npu_stream  # noqa: B018


def _wait_for_work(toolkit: Toolkit) -> None:
    _take_launches_of_torch()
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
    return _parse_report(ffi.unpack(report[0], size[0]))


def _summary(findings: list[Finding]) -> str:
    count = f"{len(findings)} finding{'s' * (len(findings) != 1)}"
    return "\n".join([count, *(finding.message for finding in findings)])
