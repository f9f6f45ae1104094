"""Devices, the current one of each thread, and the entry points that start the runtime."""

from __future__ import annotations

import os
import threading
from typing import TYPE_CHECKING, Any, NamedTuple

from .._toolkit.extension import ffi, lib
from .._toolkit.identity import Backend, ub_bytes, vector_cores
from ..errors import InvalidArgumentError, UnsupportedError
from . import core
from .arguments import as_int
from .lifecycle import Runtime, running, running_as_set, running_on_named_soc, start

if TYPE_CHECKING:
    from typing_extensions import Self


class MemoryInfo(NamedTuple):
    """A device's memory in bytes, as the driver sees it. The pool's cache counts as taken."""

    free: int
    total: int


class _ThreadState(threading.local):
    def __init__(self) -> None:
        #: For each `with Device` block, the device and the context to go back to.
        self.entered: list[tuple[Device, Any]] = []


_this_thread = _ThreadState()


class Device:
    """One NPU. Without an id it is device 0, or the default device of ``init(config=)``.

    ``with Device(i):`` makes it this thread's current device, for this package and for raw ACL
    calls, and closes nothing.
    """

    __slots__ = ("__weakref__", "_id")

    def __init__(self, id: int | None = None) -> None:
        number = None if id is None else as_int(id, "the device id")
        runtime = running_as_set()
        self._id = runtime._default_device if number is None else number
        runtime._open_device(self._id)

    @property
    def id(self) -> int:
        """The index among the visible devices."""
        return self._id

    @property
    def vector_cores(self) -> int:
        """How many vector cores the chip has."""
        return vector_cores(running()._toolkit, self._open())

    @property
    def ub_bytes(self) -> int:
        """The size of one core's unified buffer."""
        if (size := ub_bytes(running()._toolkit, backend())) is None:
            raise UnsupportedError(f"this CANN has no platform_config file for {backend().soc}")
        return size

    def memory_info(self) -> MemoryInfo:
        """Return the bytes of device memory, as `free` and `total`."""
        sizes = ffi.new("size_t[2]")
        core.call(lib.pg_device_memory_info, self._open(), sizes, sizes + 1)
        return MemoryInfo(*sizes)

    def synchronize(self, timeout: float | None = None) -> None:
        """Wait for all streams, for at most `timeout` seconds, and raise the first fault."""
        code = lib.ACL_ERROR_RT_STREAM_SYNC_TIMEOUT
        core.wait(lib.pg_device_wait, self._open(), timeout, "device", code)

    def __enter__(self) -> Self:
        previous = core.fetch("void*", lib.pg_device_enter, self._open())
        _this_thread.entered.append((self, previous))
        return self

    def __exit__(self, *exc_info: object) -> None:
        lib.pg_device_leave(_this_thread.entered.pop()[1])

    def __eq__(self, other: object) -> bool:
        return self._id == other._id if isinstance(other, Device) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._id)

    def __int__(self) -> int:
        return self._id

    def __getstate__(self) -> tuple[None, dict[str, int]]:
        return None, {"_id": self._id}  # Unpickling starts no runtime; the first use does.

    def __repr__(self) -> str:
        return f"Device({self._id})"

    def _open(self) -> int:
        running()._open_device(self._id)
        return self._id


DeviceLike = Device | int | None

# Every new array needs one, and making it takes longer than looking it up.
_devices: dict[int, Device] = {}


def as_device(device: DeviceLike) -> Device:
    """Return the open device that a `device=` argument means."""
    if device is None and _this_thread.entered:
        device = _this_thread.entered[-1][0]
    if isinstance(device, Device):
        device._open()
        return device
    runtime = running_on_named_soc()
    number = runtime._default_device if device is None else as_int(device, "device")
    if number not in runtime._open_devices or number not in _devices:
        _devices[number] = Device(number)
    return _devices[number]


def mixed_devices(first: str, one: Device, second: str, other: Device) -> InvalidArgumentError:
    """Build the error for two arguments that must share a device."""
    return InvalidArgumentError(
        f"{first} is on device {one.id}, but {second} is on device {other.id}; create both on "
        "one device, or move an array with asarray(array, device=...)"
    )


def init(
    backend: str | None = None,
    *,
    soc: str | None = None,
    config: str | os.PathLike[str] | None = None,
) -> Runtime:
    """Start the runtime and open the current device. Optional: the first use does it too.

    `backend` is "auto", "cann" or "emulator", `soc` the chip to emulate, such as "910b", "950" or
    "Ascend910B4", and `config` the path of a JSON file for aclInit. The first two override
    PYACL_GATHER_BACKEND and PYACL_GATHER_SOC. An argument or variable that comes too late to take
    effect is an error.
    """
    runtime = start(backend, soc, config, explicitly=True)
    as_device(None)
    return runtime


def backend() -> Backend:
    """Return the toolkit and chip in use, as `name`, `soc`, `arch`, `version` and `library`."""
    return running_as_set().backend


def device_count() -> int:
    """Return how many devices are visible."""
    return running_as_set()._device_count
