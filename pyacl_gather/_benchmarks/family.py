"""The relatives of gather against torch and NumPy, in one process."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

import pyacl_gather as pg

from .harness import Bench, Call, Row, columns


class Workload(NamedTuple):
    """A float32 table, random int64 indices below `limit`, and each library's call on them."""

    table: tuple[int, ...]
    picks: tuple[int, ...]
    limit: int
    ours: Callable[..., Any]
    numpy: Callable[[Any, Any], Any]
    torch: Callable[[Any, Any, Any, Any], Any]


def _selection(table: tuple[int, int], dim: int, count: int) -> Workload:
    return Workload(
        table,
        (count,),
        table[dim],
        lambda x, index, **more: pg.index_select(x, dim, index, **more),
        lambda x, index: np.take(x, index, dim),
        lambda torch, x, index, out: torch.index_select(x, dim, index, out=out),
    )


WORKLOADS = {
    "index_select, 12288 rows of 100000 x 128": _selection((100_000, 128), 0, 12_288),
    "index_select, 200000 rows of 100000 x 4": _selection((100_000, 4), 0, 200_000),
    "index_select, 512 columns of 2048 x 2048": _selection((2048, 2048), 1, 512),
    "take, 1000 x 1000 of 1000 x 1000": Workload(
        (1000, 1000),
        (1000, 1000),
        1_000_000,
        pg.take,
        np.take,
        lambda torch, x, index, out: torch.take(x, index, out=out),
    ),
    "embedding, 8 x 512 rows of 32000 x 512": Workload(
        (32_000, 512),
        (8, 512),
        32_000,
        pg.embedding,
        lambda x, index: np.take(x, index, 0),
        lambda torch, x, index, _: torch.embedding(x, index),
    ),
    "gather_nd, 500000 points of 1000 x 1000": Workload(
        (1000, 1000),
        (500_000, 2),
        1000,
        pg.gather_nd,
        lambda x, index: x[index[:, 0], index[:, 1]],
        lambda _, x, index, __: x[index[:, 0], index[:, 1]],
    ),
}


def contenders(workload: Workload, stream: pg.Stream, torch: Any) -> dict[str, Call]:
    """Prepare the same lookup for each library, and check that they agree."""
    rng = np.random.default_rng(0)
    table = rng.random(workload.table, np.float32)
    index = rng.integers(workload.limit, size=workload.picks)
    expected = workload.numpy(table, index)
    x, positions, out = pg.asarray(table), pg.asarray(index), pg.empty(expected.shape, np.float32)

    def ours() -> None:
        workload.ours(x, positions, out=out, stream=stream)
        stream.synchronize()

    calls: dict[str, Call] = {"ours": ours, "numpy": lambda: workload.numpy(table, index)}
    ours()
    np.testing.assert_array_equal(out.numpy(), expected)
    if torch:
        tensors = [torch.from_numpy(each) for each in (table, index, np.empty_like(expected))]
        calls["torch"] = lambda: workload.torch(torch, *tensors)
        np.testing.assert_array_equal(calls["torch"](), expected)
    return calls


def speed(bench: Bench) -> Iterator[Row]:
    """Look up and synchronise, with the data on the device. The speed-up is on torch."""
    for stream in bench.streams():
        for name, workload in WORKLOADS.items():
            seconds = bench.medians(contenders(workload, stream, bench.torch))
            speed_up = seconds["torch"] / seconds["ours"] if bench.torch else None
            yield {"workload": name, **columns(seconds, "ms", 1e3), "speed_up": speed_up}


SECTIONS = [speed]
