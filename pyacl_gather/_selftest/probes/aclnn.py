"""Descriptors, executors, headers and the edges of operators."""

from __future__ import annotations

import numpy as np

import pyacl_gather as pg

from ...raw import lib
from ...runtime.arguments import as_dtype
from ..cases import Log, Skip, needs
from .calls import NULL, Abs, describe, must

_OPERATORS = "Gather GatherV2 GatherV3 GatherNd IndexSelect Take Embedding Abs Add"
_OPERATORS += " Cast MaxDim MinDim"


def headers(log: Log) -> None:
    """The parameter types that are read from the toolkit's headers."""
    for name in _OPERATORS.split():
        if name != "GatherV3" or hasattr(lib, "aclnnGatherV3"):
            parameters = pg.aclnn.prototype(f"aclnn{name}").parameters
            log.answer(f"aclnn{name}", [each.type for each in parameters])


def executors(log: Log) -> None:
    """Destroying a one-shot executor, and making one repeatable after a hit in the cache."""
    with pg.Device():
        x, out = pg.zeros(64, np.float32), pg.zeros(64, np.float32)
        tensors = [describe(x), describe(out)]
        log.answer("destroying an unused one", lib.aclDestroyAclOpExecutor(Abs(tensors).executor))
        for when in ("before any launch", "after a launch"):
            executor = Abs(tensors).executor
            log.answer(f"repeatable {when}", lib.aclSetAclOpExecutorRepeatable(executor))
            lib.aclDestroyAclOpExecutor(executor)
            (once := Abs(tensors)).launch(NULL)
            must("aclrtSynchronizeStream", NULL)
            del once


def strides(log: Log) -> None:
    """What stage one says to a negative stride, and to an output with a stride of 0."""
    with pg.Device():
        x, out = pg.zeros(64, np.float32), pg.zeros(64, np.float32)
        for name, tensors in {
            "negative": [describe(x, 8, -1, 32), describe(out, 8)],
            "zero": [describe(x, 8), describe(out, 8, 0)],
        }.items():
            log.answer(name, (planned := Abs(tensors)).status)
            if not planned.status:
                lib.aclDestroyAclOpExecutor(planned.executor)


def plans(log: Log) -> None:
    """Whether a gather needs a workspace, and can be made repeatable."""
    x, index = pg.zeros((64, 64), np.float32), pg.zeros((64, 64), np.int64)
    for dim in (0, 1):
        with pg.aclnn.plan("aclnnGather", x, dim, index, pg.empty(x.shape, x.dtype)) as plan:
            log.answer(f"dim {dim} needs a workspace", plan.workspace_size > 0)
            log.answer(f"dim {dim} is reusable", plan.reusable)


def negative_indices(log: Log) -> None:
    """Index -1 on the device, for the operators whose sources add n to it."""
    # If they do not, the element before the view is still this array's own.
    x, index = pg.asarray(np.arange(192, dtype=np.float32))[64:128], pg.asarray([-1])
    log.answer("aclnnGatherV2", pg.take(x, index, 0).numpy().tolist())
    log.answer("aclnnTake", pg.take(x, index).numpy().tolist())
    log.answer("aclnnGatherNd", pg.gather_nd(x, index.reshape((1, 1))).numpy().tolist())


def add_rounding(log: Log) -> None:
    """How many results of aclnnAdd differ from a sum in float32 that is rounded once."""
    a, b = np.random.default_rng(0).uniform(1, 2, (2, 4096))
    has_bfloat16 = pg.backend().arch in ("dav-2201", "dav-3510")
    for dtype in map(as_dtype, ("float16", "bfloat16")[: 1 + has_bfloat16]):
        x, y, out = a.astype(dtype), b.astype(dtype), pg.empty(a.shape, dtype)
        pg.aclnn.call("aclnnAdd", pg.asarray(x), pg.asarray(y), 3, out)
        once = (x.astype(np.float32) + 3 * y.astype(np.float32)).astype(dtype)
        log.answer(dtype.name, int((out.numpy() != once).sum()))


def generated_operator(log: Log) -> None:
    """The vendor's own aclnnDequantSwigluQuant: a row of zeros, and rebinding."""
    needs("such operator")
    try:
        first = pg.aclnn.prototype("aclnnDequantSwigluQuant").parameters[0].name
    except pg.aclnn.MissingHeaderError:
        raise Skip("no header declares this operator") from None
    x = np.ones((2, 128), np.float16)
    x[1] = 0
    y, scale = pg.zeros((2, 64), np.int8), pg.zeros(2, np.float32)
    arguments = (pg.asarray(x), *[None] * 6, False, "dynamic", y, scale)
    with pg.aclnn.plan("aclnnDequantSwigluQuant", *arguments) as plan:
        log.answer("reusable", plan.reusable)
        plan.launch()
        log.answer("y of a row of zeros", np.unique(y.numpy()[1]).tolist())
        log.answer("its scale", str(scale.numpy()[1]))
        plan.rebind(**{first: pg.asarray(x[::-1].copy())})
        plan.launch()
        log.answer("the rebound input is read", bool(scale.numpy()[1] > 0))


CASES = (headers, executors, strides, plans, negative_indices, add_rounding, generated_operator)
