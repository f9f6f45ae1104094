"""Ways to queue many tiny gathers. Each loads another part of the bookkeeping."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

import pyacl_gather as pg


class Tasks:
    """A table and an index that all streams read, and a result for each stream."""

    def __init__(self, streams: Sequence[pg.Stream], count: int) -> None:
        self.streams, self.count = streams, count
        table = np.arange(1, 9, dtype=np.float32).reshape(4, 2)
        # Any number of these gathers in a row give the same result.
        rows = np.array([1, 1, 3, 3])
        self._expected = table[rows]
        self.x, self.rows = pg.asarray(table), pg.asarray(rows)
        self.index = pg.asarray(np.stack([rows, rows], 1))
        self.outs = [pg.asarray(table) for _ in streams]
        self.spare = pg.asarray(table)
        self.slots = pg.empty((count, 4, 2), np.float32)
        self.check(pg.gather(self.x, 0, self.index))

    def turns(self, tasks_each: int = 1) -> Iterator[tuple[pg.Stream, pg.DeviceArray]]:
        """Go round the streams and their results."""
        pairs = itertools.cycle(zip(self.streams, self.outs, strict=True))
        return itertools.islice(pairs, self.count // tasks_each)

    def check(self, result: pg.DeviceArray) -> None:
        """Compare with NumPy."""
        np.testing.assert_array_equal(result.numpy(), self._expected)


#: Queues the tasks, and returns one of their results.
Pattern = Callable[[Tasks], pg.DeviceArray]


def _gathers(tasks: Tasks) -> pg.DeviceArray:
    for stream, out in tasks.turns():
        pg.gather(tasks.x, 0, tasks.index, out=out, stream=stream)
    return out


def _dropped(tasks: Tasks) -> pg.DeviceArray:
    for stream, _ in tasks.turns():
        result = pg.gather(tasks.x, 0, tasks.index, stream=stream)
    return result


def _kept(tasks: Tasks) -> pg.DeviceArray:
    return [pg.gather(tasks.x, 0, tasks.index, stream=stream) for stream, _ in tasks.turns()][-1]


def _slices(tasks: Tasks) -> pg.DeviceArray:
    for slot, (stream, _) in enumerate(tasks.turns()):
        pg.gather(tasks.x, 0, tasks.index, out=tasks.slots[slot], stream=stream)
    return tasks.slots[-1]


def _chain(tasks: Tasks) -> pg.DeviceArray:
    source, out = tasks.x, tasks.spare
    for stream, _ in tasks.turns(
        3 + len(tasks.streams)
    ):  # With events, and a wait for each stream.
        pg.gather(source, 0, tasks.index, out=out, stream=stream)
        source, out = out, tasks.outs[0] if out is tasks.spare else tasks.spare
    return source


def _kernels(tasks: Tasks) -> pg.DeviceArray:
    for stream, out in tasks.turns():
        pg.kernels.gather_rows(tasks.x, tasks.rows, out=out, stream=stream)
    return out


PATTERNS: dict[str, Pattern] = {
    "gathers": _gathers,
    "new results, dropped": _dropped,
    "new results, kept": _kept,
    "into slices of one array": _slices,
    "each reads the last result": _chain,
    "kernels": _kernels,
}
