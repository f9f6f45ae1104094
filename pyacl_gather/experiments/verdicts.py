"""The checked call of a sweep's point, which must not pass on an answer that was there before."""

from __future__ import annotations

import contextlib
import reprlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..array.device_array import DeviceArray
from ..errors import ArgumentTypeError, ClosedError, DeviceFault
from ..runtime.device import Device
from ..runtime.lifecycle import finish_queued_work
from ..runtime.memory import release_cache
from .snapshots import OpenBlock, Snapshot, open_blocks
from .timing import Stopwatch

_NO_EFFECT = "fn changes nothing that verify reads, so the verdict says nothing about this point"

Call = Callable[[], object]


class _Verdict(NamedTuple):
    objection: str | None
    #: The blocks that went into the verdict: those that were there before the call, and its own.
    old: set[OpenBlock]
    new: set[OpenBlock]
    #: Whether it accepts what was all there before the call.
    is_idle: bool


class Verifier:
    """Makes checked calls, each on the memory that the first one saw."""

    def __init__(self, stopwatch: Stopwatch, verify: Callable[[Any], object]) -> None:
        self._stopwatch, self._verify = stopwatch, verify
        self._snapshot = Snapshot()

    def start(self) -> None:
        """Save the memory, once queued work is done with it."""
        self._stopwatch.call(_nothing)
        wait_for_devices()
        for block in open_blocks():
            self._snapshot.save(block)

    def close(self) -> None:
        """Release the saved memory."""
        self._snapshot.close()

    def objection(self, call: Call) -> str | None:
        """Return why the point is rejected, or None if it is right."""
        objection, old, new, is_idle = self._judge(call)
        # Two kinds of block may hold an old answer: one that `fn` has made and keeps, whose first
        # state nobody has seen, and one that was right before the sweep began.
        suspects = {block for block in old | new if is_idle or block not in self._snapshot}
        outputs = {block for block in suspects & open_blocks() if self._clear_output(block, call)}
        if outputs & old:
            return self._judge(call).objection
        return _NO_EFFECT if is_idle else objection

    def _judge(self, call: Call) -> _Verdict:
        self._reset()
        before = open_blocks()
        made = self._stopwatch.call(call)
        wait_for_devices()
        after = open_blocks()
        checked = self._stopwatch.call(lambda: _objection(self._verify, made.value))
        downloaded = {use.address for use in made.uses if use.is_downloaded}
        addresses = downloaded | {use.address for use in checked.uses}
        read = {block for block in after if block.address in addresses}
        old = read & before
        # The call may have read a new output itself, and dropped it.
        own = downloaded | {block.address for block in read}
        own -= {block.address for block in before}
        is_idle = bool(old) and not (checked.value or own or self._shows_work(old, before))
        return _Verdict(checked.value, old, read - before, is_idle)

    def _shows_work(self, read: set[OpenBlock], blocks: set[OpenBlock]) -> bool:
        """Return whether a block that went into the verdict is free of old answers."""
        for block in filter(self._snapshot.__contains__, blocks):
            with contextlib.suppress(ClosedError):
                # The host reads pinned memory unseen. Zeros are where outputs start.
                if (block in read or block.is_pinned) and self._snapshot.differs(block):
                    return True
                if block in read and block.is_zero():
                    return True
        return False

    def _clear_output(self, block: OpenBlock, call: Call) -> bool:
        """Return whether the call writes the block. If so, checked calls now find zeros in it."""
        self._reset()
        self._snapshot.save(block)
        try:
            block.fill(0)  # Should it be an index, 0 is in range.
            self._stopwatch.call(call)
            wait_for_devices()
            if block.is_zero():
                return False
            block.fill(0)
            self._snapshot.save(block)
        except Exception:  # Zeros were no input for it, or the call has dropped the block.
            return False
        finally:
            self._snapshot.restore([block])
        return True

    def _reset(self) -> None:
        with contextlib.suppress(DeviceFault):  # Of a call that has failed already.
            wait_for_devices()
        self._stopwatch.call(_nothing)  # Collects what such a call has used.
        blocks = open_blocks()
        self._poison_the_pool({block.address for block in blocks})
        if self._stopwatch.has_seen_other_threads:  # Their arrays must be left alone.
            blocks = {block for block in blocks if block.address in self._stopwatch.uses}
        self._snapshot.restore(blocks)

    def _poison_the_pool(self, still_open: set[int]) -> None:
        """Overwrite what has been released, as even the driver may hand it back."""
        uses = self._stopwatch.uses
        for address in uses.keys() - still_open:
            del uses[address]
        release_cache(wipes=True)


def wait_for_devices() -> None:
    """Wait for all work that could touch an array, and raise its first fault."""
    finish_queued_work()
    for device in {block.device for block in open_blocks()}:
        Device(device).synchronize()  # Other libraries' streams.


def describe(error: Exception) -> str:
    """Return an error as a row holds it."""
    return " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")


def _nothing() -> None:
    pass


def _objection(verify: Callable[[Any], object], value: object) -> str | None:
    try:
        return None if _accepts(verify(value)) else "verify rejected the result"
    except Exception as error:
        return describe(error)


def _accepts(verdict: Any) -> bool:
    if verdict is None or isinstance(verdict, bool):
        return verdict is not False
    if isinstance(verdict, list | tuple | Iterator):
        return all(map(_accepts, verdict))
    # The arrays and scalars of NumPy, torch and pandas, and ours.
    if str(getattr(verdict, "dtype", "")).endswith(("bool", "boolean")):
        return bool((verdict.numpy() if isinstance(verdict, DeviceArray) else verdict).all())
    raise ArgumentTypeError(
        f"verify returned {reprlib.repr(verdict)}; return True or False, as from error < 1e-5"
    )
