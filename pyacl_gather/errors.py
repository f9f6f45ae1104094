"""The exceptions, and what each ACL status code means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

__all__ = [
    "AclError",
    "CheckError",
    "ClosedError",
    "CompileError",
    "DeviceFault",
    "InvalidArgumentError",
    "OutOfMemoryError",
    "SyncTimeout",
    "ToolkitError",
    "UnsupportedError",
]

NULL_OPERATOR_ARGUMENT = 161001
BAD_OPERATOR_ARGUMENT = 161002


class AclError(RuntimeError):
    """An ACL call failed, or was refused before it was made.

    ``code`` is the ACL status, ``call`` the C function that returned it (None if this package
    refused first), and ``text`` the runtime's own words.
    """

    code: int = 500000

    def __init__(
        self, message: str, *, code: int | None = None, call: str | None = None, text: str = ""
    ) -> None:
        super().__init__(message)
        if code is not None:
            self.code = code
        self.call = call
        self.text = text


class InvalidArgumentError(AclError, ValueError):
    """An argument broke a rule, which the message states."""

    code = 100000


class ArgumentTypeError(InvalidArgumentError, TypeError):
    """An argument has the wrong Python type."""


class OutOfMemoryError(AclError, MemoryError):
    """An allocation failed even after the pool had freed its cache."""

    code = 207001


class DeviceFault(AclError):
    """Queued work failed on the device."""

    code = 507035


class SyncTimeout(AclError, TimeoutError):
    """A wait ran out. The work keeps running."""

    code = 507046


class UnsupportedError(AclError):
    """This chip, CANN release or toolkit cannot do what was asked."""

    code = 207000


class MissingHeaderError(UnsupportedError):
    """No installed header declares the operator."""


class MissingLibraryError(UnsupportedError):
    """The library that should hold the operator is absent, or does not load."""


class MissingSymbolError(UnsupportedError):
    """The libraries load, but none has the operator's two functions."""


class OldReleaseError(UnsupportedError):
    """This release of CANN lacks a function."""


class ToolkitError(RuntimeError):
    """No usable toolkit could be found, loaded or started, or a forked child has used it."""


class MissingCompilerError(ToolkitError):
    """The host's compiler, or CANN's, is not installed."""


class SettingError(ToolkitError):
    """One of our environment variables has a value that it cannot have."""


class CompileError(RuntimeError):
    """A compiler refused its input. The message has its diagnostics.

    ``file`` and ``line`` tell where the first error is, or are None.
    """

    file: str | None = None
    line: int | None = None


class ClosedError(RuntimeError):
    """An object was used after it, or its runtime, had been closed."""


class CheckError(RuntimeError):
    """The emulator's checker found bugs. ``findings`` has each, with its rule and message."""

    def __init__(self, message: str = "", findings: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)


_CHECK_INDICES = (
    "If a gather's index may be to blame, pass it check_indices=True to fail at the call."
)
_FREE_MEMORY = "Drop arrays that are no longer needed, or work in smaller pieces."
_INSTALL_OPERATORS = "Install the CANN operator package for this chip, and source set_env.sh."

_STATUSES: dict[int, tuple[type[AclError], str, str]] = {
    100000: (InvalidArgumentError, "invalid argument", ""),
    100002: (AclError, "already initialised", ""),
    100003: (InvalidArgumentError, "invalid file", ""),
    100006: (InvalidArgumentError, "unreadable file", ""),
    100037: (AclError, "already finalised", ""),
    100039: (AclError, "a link-time stub was loaded", "Take stub folders off LD_LIBRARY_PATH."),
    107000: (InvalidArgumentError, "invalid argument", ""),
    107001: (InvalidArgumentError, "no such device", ""),
    107002: (AclError, "this thread has no context", ""),
    107003: (
        InvalidArgumentError,
        "stream of another context",
        "Make the stream's context current while you call Stream.from_handle().",
    ),
    107006: (AclError, "event not complete", ""),
    107017: (AclError, "stale handle", ""),
    107019: (SyncTimeout, "wait timed out", ""),
    107020: (DeviceFault, "task timed out", ""),
    107022: (DeviceFault, "work was aborted on the device", ""),
    107023: (DeviceFault, "work was aborted on the stream", ""),
    161001: (InvalidArgumentError, "missing argument", ""),
    161002: (InvalidArgumentError, "unsupported dtype, shape or value", ""),
    200001: (UnsupportedError, "not supported", ""),
    200000: (OutOfMemoryError, "out of host memory", _FREE_MEMORY),
    207000: (UnsupportedError, "not supported", ""),
    207001: (OutOfMemoryError, "out of memory", _FREE_MEMORY),
    207004: (AclError, "no device is visible", "Check ASCEND_RT_VISIBLE_DEVICES."),
    207007: (AclError, "out of events", "Close events that are no longer needed."),
    207008: (AclError, "out of streams", "Close streams that are no longer needed."),
    207018: (OutOfMemoryError, "out of device memory", _FREE_MEMORY),
    361001: (AclError, "a runtime call inside the operator failed", ""),
    500000: (AclError, "internal error in ACL", ""),
    507000: (AclError, "internal error in the runtime", ""),
    507008: (AclError, "unknown chip", ""),
    507010: (DeviceFault, "the device stopped answering", ""),
    507011: (DeviceFault, "graph failed", ""),
    507013: (DeviceFault, "copy failed", ""),
    507014: (DeviceFault, "AI core timeout", ""),
    507015: (DeviceFault, "AI core exception", ""),
    507017: (DeviceFault, "AI CPU timeout", ""),
    507018: (DeviceFault, "AI CPU exception", ""),
    507033: (AclError, "the device would not open", "Is it busy, or missing from the container?"),
    507034: (DeviceFault, "vector core timeout", ""),
    507035: (DeviceFault, "vector core exception", ""),
    507046: (SyncTimeout, "wait timed out", ""),
    507047: (SyncTimeout, "wait timed out", ""),
    507053: (DeviceFault, "device memory fault", ""),
    507054: (DeviceFault, "uncorrectable memory error", ""),
    507899: (AclError, "internal error in the driver", ""),
    561000: (AclError, "internal error in the operator", ""),
    561001: (AclError, "the operator could not infer a shape", ""),
    561002: (AclError, "the operator's tiling failed", "Check the shapes and attributes."),
    561003: (UnsupportedError, "no matching kernel", _INSTALL_OPERATORS),
    561103: (AclError, "a step inside the operator failed", ""),
    561107: (UnsupportedError, "no operator path", _INSTALL_OPERATORS),
    561112: (UnsupportedError, "no kernel package", _INSTALL_OPERATORS),
}


def status_error(
    code: int,
    call: str,
    text: str = "",
    note: str = "",
    *,
    is_device_fault: bool = False,
    has_gather: bool = False,
) -> AclError:
    """Build the exception for a status: the call and meaning, then details and the remedy."""
    fallback = DeviceFault if is_device_fault else AclError
    kind, meaning, remedy = _STATUSES.get(code, (fallback, "", ""))
    if not call:
        return kind("\n  ".join(note.splitlines()) if is_device_fault else note, code=code)
    # An operator that waits for its stream meets the faults there, and quotes their status.
    if code == 361001 and any(
        each is DeviceFault and f" {status}" in text for status, (each, *_) in _STATUSES.items()
    ):
        kind = DeviceFault
    if code == 507035 and has_gather:
        remedy = _CHECK_INDICES
    lines = [f"{call} failed with {code}" + (f" ({meaning})." if meaning else ".")]
    lines += [line for part in (text, note, remedy) for line in part.splitlines() if line]
    return kind("\n  ".join(lines), code=code, call=call, text=text.strip())
