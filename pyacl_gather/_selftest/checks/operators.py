"""The operators that the package knows."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

import pyacl_gather as pg

from ..cases import Log, Skip, needs
from .data import Host, expect, positions, values

# Every chip has these for every operator, but for bfloat16.
_DTYPES = ("float32", "float16", "bfloat16", "int8", "uint8", "int32", "int64", "bool")
_WIDE_DTYPES = ("float64", "int16", "uint16", "uint32", "uint64")
_SHAPE = (37, 50, 9)


def _lookups(
    log: Log,
    dtypes: tuple[str, ...],
    index: Host,
    operator: Callable[[pg.DeviceArray, pg.DeviceArray], pg.DeviceArray],
    oracle: Callable[[Host], Host],
    shape: tuple[int, ...] = _SHAPE,
) -> None:
    for dtype in dtypes:
        with log.step(dtype):
            x = values(shape, dtype)
            expect(operator(pg.asarray(x), pg.asarray(index)), oracle(x))
    with log.step("a strided input and an int32 index"):
        x = values((*shape[:-1], 2 * shape[-1]))
        expect(operator(pg.asarray(x)[..., 1::2], pg.asarray(index, "int32")), oracle(x[..., 1::2]))


def gather(log: Log) -> None:
    """Operator aclnnGather."""
    index = positions(50, (37, 21, 9))
    _lookups(
        log,
        _DTYPES + _WIDE_DTYPES,
        index,
        lambda x, i: pg.gather(x, 1, i),
        lambda x: np.take_along_axis(x, index, 1),
    )
    table = values((3000, 128))
    for dim in (0, 1):
        with log.step(f"host arrays and negative indices, along axis {dim}"):
            picks = positions(2 * table.shape[dim], table.shape) - table.shape[dim]
            expect(pg.gather(table, dim, picks), np.take_along_axis(table, picks, dim))
    with log.step("broadcast rows"):
        rows = positions(3000, (500, 1))
        broadcast = pg.asarray(rows).broadcast_to((500, 128))
        expect(pg.gather(pg.asarray(table), 0, broadcast), table[rows[:, 0]])
    with log.step("empty"):
        expect(pg.gather(pg.asarray(table), 0, pg.empty((0, 128), np.int64)), table[:0])


def gather_v2(log: Log) -> None:
    """Operator aclnnGatherV2."""
    index = positions(50, (4, 5))
    dtypes = (*_DTYPES, *_WIDE_DTYPES, "complex64")
    _lookups(log, dtypes, index, lambda x, i: pg.take(x, i, 1), lambda x: x[:, index])


def gather_v3(log: Log) -> None:
    """Operator aclnnGatherV3."""
    if not hasattr(pg.raw.lib, "aclnnGatherV3"):
        raise Skip("this CANN has no aclnnGatherV3")

    def call(x: pg.DeviceArray, i: pg.DeviceArray, dim: int = 0) -> pg.DeviceArray:
        out = pg.empty(i.shape + x.shape[dim + 1 :], x.dtype)
        pg.aclnn.call("aclnnGatherV3", x, dim, i, dim, 1, out)
        return out

    index = positions(37, (37, 5))
    _lookups(log, _DTYPES, index, call, lambda x: x[index])
    with log.step("in batches"):
        needs("batches in this operator", "dav-3510")
        x = values(_SHAPE)
        expect(call(pg.asarray(x), pg.asarray(index), 1), x[np.arange(37)[:, None], index])


def index_select(log: Log) -> None:
    """Operator aclnnIndexSelect."""
    index, dtypes = positions(50, 77), (*_DTYPES, *_WIDE_DTYPES, "complex64")
    _lookups(log, dtypes, index, lambda x, i: pg.index_select(x, 1, i), lambda x: x[:, index])


def take(log: Log) -> None:
    """Operator aclnnTake."""
    index = positions(37 * 50 * 9, (30, 11))
    _lookups(log, _DTYPES + _WIDE_DTYPES, index, pg.take, lambda x: x.take(index))


def embedding(log: Log) -> None:
    """Operator aclnnEmbedding."""
    index = positions(500, (6, 33))
    _lookups(log, _DTYPES, index, pg.embedding, lambda x: x[index], (500, 70))


def gather_nd(log: Log) -> None:
    """Operator aclnnGatherNd."""
    index = positions(37, (40, 2))
    _lookups(log, _DTYPES, index, pg.gather_nd, lambda x: x[index[:, 0], index[:, 1]])


def abs_and_add(log: Log) -> None:
    """Operators aclnnAbs and aclnnAdd."""
    for dtype in ("float32", "float16", "bfloat16", "int32", "int64"):
        with log.step(f"aclnnAbs, {dtype}"):
            x, out = values(_SHAPE, dtype), pg.empty(_SHAPE, dtype)
            pg.aclnn.call("aclnnAbs", pg.asarray(x), out)
            expect(out, np.abs(x))
        with log.step(f"aclnnAdd, {dtype}"):
            x, y, out = values(_SHAPE, dtype), values(9, dtype), pg.empty(_SHAPE, dtype)
            pg.aclnn.call("aclnnAdd", pg.asarray(x), pg.asarray(y), 2, out)
            expect(out, x + y + y)


def plans(log: Log) -> None:
    """A plan is launched again, and rebound, also after the same call has been cached."""
    first, second, index = values((50, 9)), values((50, 9)), positions(50, (20, 9))
    x, rows = pg.asarray(first), pg.asarray(index)
    out = pg.gather(x, 0, rows)
    pg.Device().synchronize()
    with pg.Stream() as stream, pg.aclnn.plan("aclnnGather", x, 0, rows, out) as plan:
        for name, table in (("first launch", -first), ("second launch", second)):
            with log.step(name):
                x.copy_from(table)
                plan.launch(stream)
                expect(out, np.take_along_axis(table, index, 0))
        with log.step("rebound"):
            other = pg.empty(out.shape, out.dtype)
            plan.rebind(self=pg.asarray(first), out=other)
            plan.launch(stream)
            expect(other, np.take_along_axis(first, index, 0))


def rebinding(log: Log) -> None:
    """One executor is given other arrays again and again, while its launches are still queued."""
    host, index = values((2000, 64)), positions(2000, (2000, 64))
    tables, rows = [pg.asarray(host + step) for step in range(40)], pg.asarray(index)
    expected = np.take_along_axis(host, index, 0)
    with log.step("by a repeated call"), pg.Stream() as stream:
        results = [pg.gather(x, 0, rows, stream=stream) for x in tables]
        for step, y in enumerate(results):
            expect(y, expected + step)
    with log.step("by a plan"), pg.Stream() as stream:
        results = [pg.zeros(host.shape, host.dtype) for _ in tables]
        with pg.aclnn.plan("aclnnGather", tables[0], 0, rows, results[0]) as plan:
            for x, y in zip(tables, results, strict=True):
                plan.rebind(self=x, out=y)
                plan.launch(stream)
            for step, y in enumerate(results):
                expect(y, expected + step)


CASES = (
    *(gather, gather_v2, gather_v3, index_select, take, embedding, gather_nd, abs_and_add),
    *(plans, rebinding),
)
