"""Starting ACL, or borrowing it from whoever did, and letting go of it."""

from __future__ import annotations

import atexit
import ctypes
import gc
import math
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._toolkit import Toolkit, active_toolkit, chips
from .._toolkit.extension import decode, fast_path, ffi, lib
from .._toolkit.identity import Backend, identify
from .._toolkit.loader import error_text, require_own_process
from .._warnings import warn
from ..errors import ArgumentTypeError, ClosedError, DeviceFault, InvalidArgumentError, status_error
from . import core
from .acl_config import config_path, default_device
from .settings import Settings, named_soc

if TYPE_CHECKING:
    from typing_extensions import Self

# How long the end of the process waits for work whose result nobody can read any more.
_EXIT_PATIENCE = 5.0
# How long a compiler is put off for queued work, which may itself be waiting for this thread.
_SPAWN_PATIENCE = 10.0


class _Process:
    """What outlasts a Runtime. CANN 8.1 allows one aclInit per process, so that is made once."""

    lock = threading.RLock()
    runtime: Runtime | None = None
    #: The toolkit on which aclInit has been called, and whether that was the first call.
    initialised: Toolkit | None = None
    owns_acl = False
    config: Path | None = None
    #: The device of a thread that has chosen none.
    default_device = 0
    #: Made when ACL is initialised.
    settings: Settings
    #: The runtime that was closed last.
    previous: Runtime | None = None
    is_exiting = False
    has_abandoned_work = False
    may_finalise = False
    exits_with_torch_npu = False


class Runtime(core.Closeable):
    """The running ACL runtime, as `init` returns it.

    Leaving the outermost ``with`` block closes what was made inside it. If that ``init()`` also
    started the runtime, the devices are released too, and the next use starts afresh.
    """

    _INSTEAD_OF_COPY = "a process has one, which init() returns"

    def __init__(self, toolkit: Toolkit, soc: str, device_count: int) -> None:
        self._toolkit = toolkit
        self._backend = identify(toolkit, soc)
        self._device_count = device_count
        self._default_device = _Process.default_device
        self._open_devices: set[int] = set()
        self._depth = 0
        self._is_fresh = False
        self._first_child = 0

    @property
    def backend(self) -> Backend:
        """The toolkit and chip in use."""
        return self._backend

    @property
    def is_borrowed(self) -> bool:
        """Whether another library initialised ACL. Then we never finalise it or reset a device."""
        return not _Process.owns_acl

    @property
    def is_closed(self) -> bool:
        """Whether this runtime has been closed."""
        return _Process.runtime is not self

    def close(self) -> None:
        """Finish queued work, close every object and release the devices. Safe to repeat."""
        self._close_children(0, math.inf)

    def __enter__(self) -> Self:
        require_own_process()
        with _Process.lock:
            if self.is_closed:
                raise ClosedError("this Runtime is closed; call init() again")
            if self._depth == 0:
                self._first_child = 0 if self._is_fresh else lib.pg_next_serial()
            self._depth += 1
        return self

    def __exit__(self, *exc_info: object) -> None:
        if lib.pg_is_forked():
            return
        with _Process.lock:
            self._depth -= 1
            if self._depth == 0:
                self._close_children(self._first_child, _patience(exc_info[1], math.inf))

    def __repr__(self) -> str:
        closed = ", closed" if self.is_closed else ""
        return f"<Runtime: {self._backend.name}, {self._backend.soc}{closed}>"

    def _open_device(self, device: int) -> None:
        if device in self._open_devices:
            return
        if not 0 <= device < self._device_count:
            raise InvalidArgumentError(
                f"there is no device {device}; pass an id in [0, {self._device_count - 1}]",
                code=lib.ACL_ERROR_RT_INVALID_DEVICEID,
            )
        with _Process.lock:
            core.call(lib.pg_device_open, device)
            self._open_devices.add(device)

    def _close_children(self, first_child: int, patience: float) -> None:
        """Close what has a serial number from `first_child` on; for 0, the runtime too."""
        if lib.pg_is_forked():
            return
        with _Process.lock:
            if self.is_closed:
                return
            try:
                self._drain(first_child, time.monotonic() + patience)
            finally:
                self._release(first_child)

    def _drain(self, first_child: int, deadline: float) -> None:
        """Wait for the children's work. A fault is raised only when all streams have had a turn."""
        errors = []
        for device in self._open_devices:
            while status := lib.pg_device_drain(device, first_child, deadline - time.monotonic()):
                if status != lib.PG_PENDING:
                    errors.append(core.failure(status))
                    if not isinstance(errors[-1], DeviceFault):
                        break  # Only a fault is cleared by being reported.
                elif time.monotonic() >= deadline:
                    break
        if errors:
            raise errors[0]

    def _release(self, first_child: int) -> None:
        is_whole = first_child == 0
        if is_whole:
            _Process.runtime, _Process.previous = None, self
        fast_path.forget()
        lib.pg_close_since(first_child)
        core.collect()
        reset = is_whole and _Process.owns_acl
        outcomes = [lib.pg_device_close(each, first_child, reset) for each in self._open_devices]
        if lib.PG_ABANDONED in outcomes:
            _Process.has_abandoned_work = _Process.is_exiting
            warn(ABANDONED)


ABANDONED = "a stream is still busy, so it and the memory that its work uses were abandoned"


def _patience(error: object, seconds: float) -> float:
    return 0.05 if isinstance(error, KeyboardInterrupt) else seconds


def running() -> Runtime:
    """Return the runtime, which is started if need be."""
    runtime = _Process.runtime
    return start() if runtime is None or lib.pg_is_forked() else runtime


def running_as_set() -> Runtime:
    """Return the runtime, unless one of our variables has come to ask for another."""
    runtime = running()
    if _Process.settings.have_changed():
        with _Process.lock:
            _Process.settings.require_in_effect(runtime._backend)
    return runtime


def running_on_named_soc() -> Runtime:
    """Do as `running_as_set`, but look only at the chip, which is cheap enough for each array."""
    runtime = running()
    return running_as_set() if _Process.settings.has_soc_changed() else runtime


def close_runtime() -> None:
    """Close the runtime, if one is running."""
    if runtime := _Process.runtime:
        runtime.close()


def finish_queued_work() -> None:
    """Wait for all streams but those that were given up on, and raise the first fault."""
    with _Process.lock:
        if runtime := _Process.runtime:
            runtime._drain(0, math.inf)
            core.collect()
    if npu := started_torch_npu():  # It holds launches on the host, a C++ extension's too.
        npu.current_stream().synchronize()


def started_torch_npu() -> Any:
    """Return ``torch.npu``, or None unless torch_npu has started."""
    npu = sys.modules.get("torch_npu.npu")
    return npu if npu and npu.is_initialized() else None


def prepare_to_spawn() -> None:
    """Let queued work pass, because CANN forbids starting a process during a copy or a fill."""
    deadline = time.monotonic() + _SPAWN_PATIENCE
    for device in tuple(running()._open_devices):
        while lib.pg_device_catch_up(device) == lib.PG_PENDING and time.monotonic() < deadline:
            pass


def start(
    backend: str | None = None,
    soc: str | None = None,
    config: str | os.PathLike[str] | None = None,
    *,
    explicitly: bool = False,
) -> Runtime:
    """Start the runtime, or check that the running one is as asked."""
    require_own_process()
    if not isinstance(soc, str | None):
        raise ArgumentTypeError(f"soc is {soc!r}; pass a name such as '910b' or 'Ascend910B1'")
    path = config_path(config)
    with _Process.lock:
        if _Process.is_exiting:
            raise ClosedError("the runtime has been shut down, because the process is exiting")
        toolkit = active_toolkit(backend)
        runtime = _Process.runtime
        is_fresh = runtime is None
        if runtime is None:
            _release_previous(soc)
            toolkit.select_soc(soc)
            _initialise(toolkit, path)
            runtime = Runtime(toolkit, *_find_devices(toolkit))
            toolkit.is_started = True
        if soc is not None and not chips.covers(soc, runtime.backend.soc):
            raise InvalidArgumentError(
                f"soc is {soc!r}, but the runtime runs on {runtime.backend.soc}. Only the emulator "
                "has a choice, and only before its first use, or after Runtime.close() once no "
                f"pinned array is left.{chips.advice_if_unknown(soc)}"
            )
        if path not in (None, _Process.config):
            remedy = "Call init(config=...) before any other use."
            if not _Process.owns_acl:
                remedy = "Another library did so: call init(config=...) first, or give it the file."
            raise InvalidArgumentError(
                f"config is {str(path)!r}, but ACL has been initialised without it, which happens "
                f"once per process. {remedy}"
            )
        _Process.settings.require_in_effect(
            runtime.backend,
            is_fresh=is_fresh,
            is_soc_given=soc is not None,
            is_backend_given=backend not in (None, "auto"),
        )
        runtime._is_fresh = is_fresh and explicitly
        _Process.runtime = runtime
        return runtime


def _release_previous(soc: str | None) -> None:
    """Release the devices that pinned arrays have kept open, since they would fix the chip."""
    previous = _Process.previous
    if not previous or not _Process.owns_acl:
        return
    if chips.selects(soc or named_soc(), previous.backend.soc):
        return
    for device in previous._open_devices:
        if lib.pg_stream_is_tracked(device, ffi.NULL):  # Its default stream, so it is still open.
            gc.collect()
            lib.pg_device_close(device, 0, True)


def _initialise(toolkit: Toolkit, config: Path | None) -> None:
    if _Process.initialised is toolkit:
        return
    device = default_device(config) if config else 0
    status = lib.aclInit(os.fsencode(config) if config else ffi.NULL)
    text = error_text() if status else ""
    if status not in (0, lib.ACL_ERROR_REPEAT_INITIALIZE):
        error = status_error(status, "aclInit", text)
        is_bad_config = config and isinstance(error, InvalidArgumentError)
        raise error if is_bad_config else toolkit.unusable(str(error))
    lib.pg_forbid_fork()
    exit_with_torch_npu()
    _Process.initialised, _Process.owns_acl = toolkit, status == 0
    _Process.config, _Process.default_device = (None, 0) if status else (config, device)
    _Process.settings = Settings(toolkit, is_borrowed=bool(status))


def _find_devices(toolkit: Toolkit) -> tuple[str, int]:
    # A stub driver returns success and fills in nothing.
    count = ffi.new("uint32_t*")
    if status := lib.aclrtGetDeviceCount(count):
        raise toolkit.unusable(str(status_error(status, "aclrtGetDeviceCount", error_text())))
    soc = decode(lib.aclrtGetSocName())
    if not count[0] or not soc:
        raise toolkit.unusable(f"it finds no device. {error_text()}")
    return soc, count[0]


def exit_with_torch_npu() -> None:
    """If torch_npu is imported, close the runtime before its shutdown and finalise ACL after it.

    It destroys its stream and may finalise ACL, and the order of exit handlers is that of the
    program's imports. So we step around the functions that its handler calls.
    """
    extension: Any = sys.modules.get("torch_npu._C")
    if extension is None or _Process.exits_with_torch_npu:
        return
    _Process.exits_with_torch_npu = True
    synchronize, shut_down = extension._npu_shutdown_synchronize, extension._npu_shutdown

    def close_and_synchronize() -> object:
        _close_at_exit()
        if _Process.has_abandoned_work:  # It waits for that, and would ignore Ctrl-C.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        return synchronize()

    def shut_down_and_finalise(*args: object) -> None:
        shut_down(*args)
        _finalise()

    extension._npu_shutdown_synchronize = close_and_synchronize
    extension._npu_shutdown = shut_down_and_finalise


# Then its exit handler runs after ours.
_IS_IMPORTED_AFTER_TORCH_NPU = "torch_npu._C" in sys.modules


@atexit.register
def _shut_down() -> None:
    _close_at_exit()
    if not _IS_IMPORTED_AFTER_TORCH_NPU:
        _finalise()


def _finalise() -> None:
    if _Process.may_finalise:
        _Process.may_finalise = False
        lib.aclFinalize()


def _close_at_exit() -> None:
    if lib.pg_is_forked() or _Process.initialised is None or _Process.is_exiting:
        return
    _Process.is_exiting = True
    if not _Process.lock.acquire(timeout=_EXIT_PATIENCE):  # A daemon thread waits in close().
        warn(ABANDONED)
        return
    try:
        if runtime := _Process.runtime:
            runtime._close_children(0, _patience(getattr(sys, "last_value", None), _EXIT_PATIENCE))
    except Exception as error:
        _fail_at_exit()
        print(
            f"pyacl_gather: work that was never synchronised has failed: {error}", file=sys.stderr
        )
    except KeyboardInterrupt:
        return
    finally:
        _Process.lock.release()
    # aclFinalize might wait for abandoned work.
    _Process.may_finalise = _Process.owns_acl and not _Process.has_abandoned_work


def _fail_at_exit() -> None:
    """Make the exit status 1, which Python's own handlers cannot, and skip no one's clean-up."""
    libc = ctypes.CDLL(None)
    # Called from a handler, exit() runs the remaining handlers and takes the new status.
    libc["__cxa_atexit"](libc.exit, ctypes.c_void_p(1), None)
