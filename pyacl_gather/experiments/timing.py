"""`benchmark`: what a call costs the host, and what it costs the device."""

from __future__ import annotations

import math
import reprlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._toolkit.extension import lib
from ..errors import AclError, ArgumentTypeError, InvalidArgumentError
from ..runtime.arguments import as_int
from ..runtime.device import backend
from ..runtime.streams import StreamLike, device_for, native_stream
from .observers import Observer
from .tables import rounded


class _Budget(NamedTuple):
    """How many calls to make: as many as fit in the time, within bounds."""

    fewest: int
    most: int
    seconds: float


_WARM_UP = _Budget(1, 10, 0.02)
_MEASURE = _Budget(5, 1000, 0.2)


@dataclass(frozen=True, repr=False)
class Timing:
    """What `benchmark` has measured. Times are medians, and spreads are interquartile ranges."""

    #: Microseconds that the host spent in the call. That is enqueueing, unless the call waits.
    host_us: float
    host_spread_us: float
    #: Microseconds from the start of the call's first device work to the end of its last.
    device_us: float
    device_spread_us: float
    #: How many calls were timed.
    samples: int
    #: `nbytes` over `device_us`, in 10**9 bytes a second. None without either.
    gb_per_s: float | None
    #: "cann" or "emulator".
    backend: str
    #: The chip, real or emulated.
    soc: str

    def __str__(self) -> str:
        host, device = self._times()
        bandwidth = f", {rounded(self.gb_per_s)} GB/s" if self.gb_per_s else ""
        return (
            f"host    {host}\ndevice  {device}{bandwidth}\n"
            f"median and interquartile range of {self._samples()}, on {self.backend} ({self.soc})"
        )

    def __repr__(self) -> str:
        host, device = self._times()
        bandwidth = f", {rounded(self.gb_per_s)} GB/s" if self.gb_per_s else ""
        where = f"{self.backend} ({self.soc})"
        return f"<Timing: host {host}, device {device}{bandwidth}, {self._samples()} on {where}>"

    def _times(self) -> tuple[str, str]:
        host = f"{rounded(self.host_us)} us (spread {rounded(self.host_spread_us)})"
        device = f"{rounded(self.device_us)} us (spread {rounded(self.device_spread_us)})"
        return host, device if self.device_us else "0 us (no work was seen)"

    def _samples(self) -> str:
        return f"{self.samples} sample{'s' * (self.samples != 1)}"


def benchmark(
    fn: Callable[[], object],
    *,
    stream: StreamLike = None,
    repeat: int | None = None,
    warmup: int | None = None,
    nbytes: int | None = None,
) -> Timing:
    """Time ``fn()`` on the host, and with events on the device. It need not synchronise.

    Every stream that gets work through this package is timed. With `stream`, that one alone is,
    from before the call to after it, which also covers other libraries' launches; it is an
    error if all work goes to other streams. `repeat` calls count, after `warmup` that do not; by
    default they fill about 0.2 s and 0.02 s. `nbytes` is what one call moves, for the bandwidth.
    """
    require_callable(fn, "fn")
    nbytes = as_count(nbytes, "nbytes", 0)
    with Stopwatch(stream, repeat, warmup) as stopwatch:
        return stopwatch.measure(fn, nbytes)


def require_callable(function: object, name: str) -> None:
    """Refuse what is most likely the result of a call."""
    if not callable(function):
        raise ArgumentTypeError(
            f"{name} is {reprlib.repr(function)}; pass a function, such as a lambda around the call"
        )


def as_count(value: object, name: str, least: int) -> int | None:
    """Return an optional integer argument."""
    if value is None:
        return None
    if (count := as_int(value, name)) < least:
        raise InvalidArgumentError(f"{name} is {count}; pass {least} or more, or None")
    return count


class Use(NamedTuple):
    """A block that this thread's work has used, as native/binding/observe/timer.cpp reports it."""

    address: int
    nbytes: int
    device: int
    is_pinned: bool
    is_borrowed: bool
    #: Whether it was either end of a copy to the host.
    is_downloaded: bool


class Sample(NamedTuple):
    """One call."""

    value: Any
    host_us: float
    #: None if the events gave no time.
    device_us: float | None
    #: Whether other streams got work, and the one that is timed got none.
    has_missed_the_stream: bool
    uses: list[Use]


class Stopwatch(Observer):
    """Times calls one by one. Each begins on idle streams, because the one before is waited for."""

    __slots__ = ("_budgets", "_native_stream", "_stream", "has_seen_other_threads", "uses")

    def __init__(self, stream: StreamLike, repeat: int | None, warmup: int | None) -> None:
        counts = as_count(warmup, "warmup", 0), as_count(repeat, "repeat", 1)
        self._budgets = [
            budget if count is None else _Budget(count, count, math.inf)
            for count, budget in zip(counts, (_WARM_UP, _MEASURE), strict=True)
        ]
        self._stream = stream
        #: Whether another thread has queued work or made a copy, since the first call began.
        self.has_seen_other_threads = False
        #: The blocks of all calls so far, by address.
        self.uses: dict[int, Use] = {}
        device = device_for(stream)
        # A borrowed stream is let go when this handle is.
        self._native_stream = native_stream(stream, device, "the timer")
        super().__init__(lib.pg_timer_create, device.id, self._native_stream)

    def measure(self, fn: Callable[[], object], nbytes: int | None) -> Timing:
        """Warm up, and then take the samples."""
        _, samples = (self._sample(fn, budget) for budget in self._budgets)
        host_times, device_times, misses = zip(*samples, strict=True)
        # A few calls may only set things up. They do not move the median.
        if 2 * sum(misses) >= len(samples):
            raise InvalidArgumentError(
                "stream gets none of the work, which goes to other streams; pass it on to the "
                "calls in fn, or leave stream= out to time all streams. If other code launches on "
                "it, put those launches in `with stream.using(...)`."
            )
        low, middle, high = np.percentile([host_times, device_times], (25, 50, 75), axis=1)
        host, device, host_spread, device_spread = np.round([*middle, *(high - low)], 3).tolist()
        bandwidth = float(f"{nbytes / device / 1e3:.9g}") if nbytes is not None and device else None
        active = backend()
        return Timing(
            host,
            host_spread,
            device,
            device_spread,
            len(samples),
            bandwidth,
            active.name,
            active.soc,
        )

    def call(self, fn: Callable[[], object]) -> Sample:
        """Make one call, and wait for its work."""
        try:
            self.start()
            start = time.perf_counter_ns()
            value = fn()
            end = time.perf_counter_ns()
            getattr(self._stream, "npu_stream", None)  # Hands over what torch_npu still holds.
        except BaseException as error:
            self.abandon(error)
            raise
        self.finish()
        device, in_our_events, has_missed, self.has_seen_other_threads, blocks = self.report()
        uses = [Use(*block) for block in blocks]
        self.uses.update((use.address, use) for use in uses)
        return Sample(
            value, max((end - start) / 1e3 - in_our_events, 0.0), device, has_missed, uses
        )

    def _sample(self, fn: Callable[[], object], budget: _Budget) -> list[tuple[float, float, bool]]:
        samples: list[tuple[float, float, bool]] = []
        end = time.monotonic() + budget.seconds
        while len(samples) < (budget.most if time.monotonic() < end else budget.fewest):
            host, device, has_missed = self.call(fn)[1:4]  # Its value must not outlast it.
            if device is None:
                raise AclError(
                    "the timing events gave no time. Synchronise any stream that has timed out, "
                    "close events that are not needed, and let fn leave `stream` open."
                )
            samples.append((host, device, has_missed))
        return samples
