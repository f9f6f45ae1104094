"""`topk` and `argsort`, which make the indices for a gather."""

# mypy: disable-error-code="overload-overlap"
from __future__ import annotations

import reprlib
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from .._opcall.values import as_int64
from .._toolkit.extension import fast_path
from ..array.device_array import DeviceArray
from ..array.ops import copies
from ..array.ops.checks import refusal, require_like_result, resolve_axis
from ..array.ops.reductions import as_comparable
from ..errors import ArgumentTypeError
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from ..runtime.view import View
from . import staging
from .staging import Array, Host

_INT64 = np.dtype(np.int64)


# fmt: off
@overload
def topk(
    x: DeviceArray, k: int, dim: int = -1, *, largest: bool = True,
    out: tuple[DeviceArray, DeviceArray] | None = None, stream: StreamLike = None,
) -> tuple[DeviceArray, DeviceArray]: ...
@overload
def topk(
    x: ArrayLike, k: int, dim: int = -1, *, largest: bool = True,
    out: tuple[Host, Host] | None = None, stream: StreamLike = None,
) -> tuple[Host, Host]: ...
# fmt: on
@takes_tensors
def topk(
    x: ArrayLike,
    k: int,
    dim: int = -1,
    *,
    largest: bool = True,
    out: tuple[Array, Array] | None = None,
    stream: StreamLike = None,
) -> tuple[Array, Array]:
    """Return the `k` largest elements along `dim`, from the largest down, and their int64 indices.

    As in `torch.topk`, NaN counts as the largest, and the order of equal elements is not defined.
    With ``largest=False`` it gives the smallest, from the smallest up. `out` is a pair of arrays.
    A host array gives NumPy results.
    """
    done: tuple[Array, Array] | None = fast_path.repeat(topk, stream, x, k, dim, largest, out)
    if done is not None:
        return done
    source = staging.as_values(x, "x")
    axis, count = resolve_axis(source.shape, as_int64(dim, "dim"), "dim"), as_int64(k, "k")
    size = (source.shape or (1,))[axis]
    if not 0 <= count <= size:
        raise refusal(f"k is {count}, but x has shape {source.shape}; pass one in [0, {size}]")
    if out is not None and not (isinstance(out, tuple | list) and len(out) == 2):
        raise ArgumentTypeError(f"out is {reprlib.repr(out)}; pass a pair, for values and indices")
    outs = out or (None, None)
    shape = (
        (*source.shape[:axis], count, *source.shape[axis + 1 :])
        if source.shape or not count
        else ()
    )
    queue = staging.queue_for(stream, source, *outs)
    view = staging.stage_input(source, queue)
    results = []
    for given, dtype in zip(outs, (view.dtype, _INT64), strict=True):
        result = staging.stage_output(given, queue.device, x=source) or queue.empty(shape, dtype)
        require_like_result(result.layout.shape, result.dtype, shape, dtype)
        results.append(result)
    if any(map(view.overlaps, results)):
        view = copies.duplicate(queue, view)
    queue.call("aclnnTopk", view, count, axis, largest, True, *results)
    if out is None:
        queue.remember(topk, (x, k, dim, largest, out), *results)
    return staging.deliver(results[0], outs[0], source), staging.deliver(
        results[1], outs[1], source
    )


# fmt: off
@overload
def argsort(
    x: DeviceArray, dim: int = -1, *, descending: bool = False, out: DeviceArray | None = None,
    stream: StreamLike = None,
) -> DeviceArray: ...
@overload
def argsort(
    x: ArrayLike, dim: int = -1, *, descending: bool = False, out: Host | None = None,
    stream: StreamLike = None,
) -> Host: ...
# fmt: on
@takes_tensors
def argsort(
    x: ArrayLike,
    dim: int = -1,
    *,
    descending: bool = False,
    out: Array | None = None,
    stream: StreamLike = None,
) -> Array:
    """Return the int64 indices that sort `x` along `dim`, as `gather` takes them.

    As in `torch.argsort`, NaN counts as the largest, and the order of equal elements is not
    defined. A host array gives a NumPy result.
    """
    done: Array | None = fast_path.repeat(argsort, stream, x, dim, descending, out)
    if done is not None:
        return done
    source = staging.as_values(x, "x")
    axis = resolve_axis(source.shape, as_int64(dim, "dim"), "dim")
    queue = staging.queue_for(stream, source, out)
    target = staging.stage_output(out, queue.device, x=source)
    view = staging.stage_input(source, queue)

    def launch(result: View) -> None:
        keys = as_comparable(queue, view)
        if keys.dtype.name == "bfloat16" and (source.shape or (1,))[axis] == 1:
            keys = copies.converted(queue, keys, np.dtype(np.float32))  # Some chips refuse it.
        queue.call("aclnnArgsort", keys, axis, descending, result)

    result = copies.write_result(queue, target, (source.shape, _INT64), (view,), launch)
    queue.remember(argsort, (x, dim, descending, out), *(() if target else (result,)))
    return staging.deliver(result, out, source)
