"""`sweep`: a benchmark at every point of a grid."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import itertools
import math
import reprlib
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from ..array.device_array import DeviceArray
from ..errors import ArgumentTypeError, InvalidArgumentError
from ..runtime.streams import StreamLike
from . import files
from .columns import ESTIMATES, RESERVED, Row, result_columns
from .profile_model import Model, why_no_estimate
from .profiling import recording
from .sweep_result import Sweep
from .timing import Stopwatch, as_count, require_callable
from .verdicts import Verifier, describe, wait_for_devices

_MOST_POINTS = 1_000_000


def sweep(
    fn: Callable[..., object],
    *,
    verify: Callable[[Any], object] | None = None,
    stream: StreamLike = None,
    repeat: int | None = None,
    warmup: int | None = None,
    nbytes: int | Callable[..., int] | None = None,
    **grid: Any,
) -> Sweep:
    """Benchmark ``fn(**point)`` at every combination of the values in `grid`.

    `verify` gets what an extra call returns, once its work is done, and rejects it by raising or
    by returning False, alone or in an array or list. Before that call, arrays get back what they
    held when the sweep began. A point that is rejected or raises keeps its error, and the sweep
    goes on. Ctrl-C ends it, and returns what was measured. The other keywords are `benchmark`'s;
    `nbytes` may also be a function of the point.

    On the emulator, one more call after the timed ones is profiled, for the point's estimate.
    """
    from tqdm import tqdm

    require_callable(fn, "fn")
    if verify is not None:
        require_callable(verify, "verify")
    if not callable(nbytes):
        nbytes = as_count(nbytes, "nbytes", 0)
    axes = {name: _values(name, values) for name, values in grid.items()}
    if (total := math.prod(map(len, axes.values()))) > _MOST_POINTS:
        raise InvalidArgumentError(f"the grid has more than {_MOST_POINTS} points; pass fewer")

    with Stopwatch(stream, repeat, warmup) as stopwatch, contextlib.ExitStack() as stack:
        result = Sweep(tuple(axes), [], files.environment())
        verifier = None
        if verify is not None:
            verifier = stack.enter_context(contextlib.closing(Verifier(stopwatch, verify)))
            verifier.start()
        try:
            with tqdm(_points(axes), "sweep", total, False, unit="point", disable=None) as points:
                for point in points:
                    try:
                        outcome = _time(stopwatch, fn, point, verifier, nbytes)
                    except Exception as error:
                        outcome = {"error": describe(error)}
                    result.rows.append(_row(point, result.environment | outcome))
        except KeyboardInterrupt:
            result.interrupted = True
            print(f"sweep: interrupted after {len(result.rows)} of {total} points", file=sys.stderr)
    return result


def _values(name: str, values: Any) -> list[Any]:
    if name in RESERVED:
        raise InvalidArgumentError(f"{name} is a column of every sweep; rename the parameter")
    if isinstance(values, Mapping):
        raise ArgumentTypeError(f"{name} is {reprlib.repr(values)}; pass a list of values")
    if isinstance(values, str | bytes | type | np.dtype | DeviceArray) or not np.iterable(values):
        return [values]
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype in (int, float, bool):
        values = values.tolist()  # The same numbers, in the types that every file format has.
    if not (listed := list(itertools.islice(values, _MOST_POINTS + 1))):
        raise InvalidArgumentError(f"{name} has no values; pass at least one")
    return listed


def _points(axes: dict[str, list[Any]]) -> Iterator[Row]:
    for values in itertools.product(*axes.values()):
        yield dict(zip(axes, values, strict=True))


def _time(
    stopwatch: Stopwatch,
    fn: Callable[..., object],
    point: Row,
    verifier: Verifier | None,
    nbytes: int | Callable[..., int] | None,
) -> Row:
    call = functools.partial(fn, **point)
    if verifier and (objection := verifier.objection(call)):
        return {"error": objection}
    moved = as_count(nbytes(**point), "nbytes", 0) if callable(nbytes) else nbytes
    timing = stopwatch.measure(call, moved)
    if verifier:
        wait_for_devices()  # A fault on a stream that is not timed is this point's too.
    estimate = _estimate(stopwatch, call) if timing.backend == "emulator" else {}
    return dataclasses.asdict(timing) | estimate


def _estimate(stopwatch: Stopwatch, call: Callable[[], object]) -> Row:
    """Sum up the launches of one call. A sum that lacks a part would win unfairly."""
    with recording() as records:
        stopwatch.call(call)
    if not records or any(map(why_no_estimate, records)):
        return {}
    models = [*map(Model, records)]
    return {name: round(sum(getattr(each, name) for each in models), 3) for name in ESTIMATES}


def _row(point: Row, outcome: Row) -> Row:
    return point | {column: outcome.get(name) for name, column in result_columns(point).items()}
