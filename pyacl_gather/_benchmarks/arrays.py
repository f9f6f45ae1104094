"""The array operators against torch and NumPy, in one process."""

from __future__ import annotations

import functools
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np

import pyacl_gather as pg

from .harness import Bench, Call, Row, columns, launch_and_wait
from .host import INDEX, TABLE, loop_of, microseconds

#: Our expression, NumPy's and torch's, where None means the same as ours. `lib` is the library.
WORKLOADS: dict[str, tuple[str | None, str | None]] = {
    "x + y": (None, None),
    "x * 2.5": (None, None),
    "x / y": (None, None),
    "x - y[0]": (None, None),
    "half + half": (None, None),
    "-x": (None, None),
    "x < y": (None, None),
    "x.astype('f2')": (None, "x.half()"),
    "x.astype('i4')": (None, "x.int()"),
    "x.copy()": (None, "x.clone()"),
    "x.T.copy()": (None, "x.T.contiguous()"),
    "lib.full(x.shape, 1.5, 'f4')": (None, "lib.full(x.shape, 1.5)"),
    "lib.arange(n * n)": (None, None),
    "lib.concat([x, y], 1)": ("lib.concatenate([x, y], 1)", None),
    "lib.where(mask, x, y)": (None, None),
    "x.sum()": (None, None),
    "x.sum(0)": (None, None),
    "x.mean(1)": (None, None),
    "x.max()": (None, None),
    "x.min(0)": (None, "x.amin(0)"),
    "x.argmax(1)": (None, None),
    "lib.topk(x, 8)[0]": ("-lib.sort(lib.partition(-x, 8)[:, :8])", None),
    "lib.topk(x.reshape(-1, 64), 8)[0]": ("lib.sort(x.reshape(-1, 64))[:, :-9:-1]", None),
    "lib.argsort(x)": (None, None),
    "lib.argsort(x.reshape(-1))": (None, None),
    "lib.scatter(x, 1, order, y)": ("changed(lib.put_along_axis, order, y, 1)", None),
    "lib.scatter_add(x.reshape(-1), 0, flat, y.reshape(-1))": (
        "changed(lambda z: lib.add.at(z.reshape(-1), flat, y.reshape(-1))).reshape(-1)",
        None,
    ),
    "lib.index_add(x, 0, rows, y)": ("changed(lib.add.at, rows, y)", None),
    "assigned(x.copy(), order[0], y)": (None, "assigned(x.clone(), order[0], y)"),
}


def _assigned(target: Any, index: Any, values: Any) -> Any:
    target[index] = values
    return target


def _inputs(side: int) -> dict[str, Any]:
    """Return square arrays. The elements of `x` are distinct, so that there is one sorted order."""
    rng, shape = np.random.default_rng(0), (side, side)
    x = (rng.permutation(side * side).reshape(shape) / side**2).astype(np.float32)
    return {
        "x": x,
        "y": rng.random(shape, np.float32) + 1,
        "half": x.astype(np.float16),
        "mask": x < 0.5,
        "order": rng.permuted(np.indices(shape)[1], axis=1),
        "flat": rng.integers(side * side, size=side * side),
        "rows": rng.integers(side, size=side),
    }


def speed(bench: Bench) -> Iterator[Row]:
    """Compute a new array from 16M float32, and synchronise. The speed-up is on the faster peer."""
    side = 64 if bench.quick else 4096
    inputs, torch = _inputs(side), bench.torch

    def changed(change: Any, *arguments: Any) -> Any:
        change(result := inputs["x"].copy(), *arguments)
        return result

    def scope(library: Any, convert: Any) -> dict[str, Any]:
        arrays = {name: convert(array) for name, array in inputs.items()}
        return {**arrays, "lib": library, "n": side, "assigned": _assigned, "changed": changed}

    for stream in bench.streams():
        scopes = {"ours": scope(pg, pg.asarray), "numpy": scope(np, np.asarray)}
        scopes |= {"torch": scope(torch, torch.from_numpy)} if torch else {}
        speed_ups = []
        for ours, peers in WORKLOADS.items():
            texts = dict(zip(("ours", "numpy", "torch"), (ours, *peers), strict=True))
            calls: dict[str, Call] = {
                name: eval(f"lambda: {texts[name] or ours}", names)
                for name, names in scopes.items()
            }
            with pg.use_stream(stream):
                expected, *others = (np.asarray(calls[name]()) for name in reversed(calls))
                for other in others:
                    np.testing.assert_allclose(other, expected, rtol=1e-4, err_msg=ours)
                calls["ours"] = functools.partial(launch_and_wait, calls["ours"], stream)
                seconds = bench.medians(calls)
            speed_ups.append(
                min(seconds[name] for name in seconds if name != "ours") / seconds["ours"]
            )
            name = ours.replace("lib.", "")
            yield {"workload": name, **columns(seconds, "ms", 1e3), "speed_up": speed_ups[-1]}
        mean = statistics.geometric_mean(speed_ups)
        yield {"workload": "geometric mean", **columns({}, "ms", 1e3), "speed_up": mean}


def host(bench: Bench) -> Iterator[Row]:
    """Queue an operation on 4 x 2 elements. The peer is a gather that allocates its result."""
    for stream in bench.streams():
        names = {"x": pg.asarray(TABLE), "y": pg.asarray(TABLE), "i": pg.asarray(INDEX)}
        peer = "pg.gather(x, 0, i)"
        statements = (peer, "x + y", "x * 2", "x > y", "x.sum(0)", "x[i]", "y[1] = 0", "x / 2.5")
        with pg.use_stream(stream):
            times = microseconds(
                bench, {each: loop_of(each, **names) for each in statements}, stream
            )
            np.testing.assert_array_equal((names["x"] + names["x"]).numpy(), 2 * TABLE)
        for call, ours in times.items():
            yield {"call": call, "ours_us": ours, "ratio": ours / times[peer]}


SECTIONS = [speed, host]
