"""The host's time for one call, against ctypes and C++ on the same runtime library."""

from __future__ import annotations

import itertools
import statistics
import time
from collections.abc import Callable, Iterator

import numpy as np

import pyacl_gather as pg

from .harness import Bench, Row, resident_kib
from .host_peers import Loop, Peers

GRAPH_SIZE = 100
# Short of any device's queue depth, so that no call waits for room.
BATCH = 100

TABLE = np.arange(1, 9, dtype=np.float32).reshape(4, 2)
INDEX = np.array([[3, 0], [1, 1], [0, 2], [2, 3]])


def microseconds(
    bench: Bench,
    loops: dict[str, Loop],
    stream: pg.Stream | pg.Device,
    prepare: Callable[[], None] | None = None,
) -> dict[str, float]:
    """Return the median time of a call. The loops take turns, and the waits are not timed."""
    samples: dict[str, list[float]] = {name: [] for name in loops}
    for _ in range(3 if bench.quick else 300):
        for name, loop in loops.items():
            count = BATCH // 10 if "graph" in name else BATCH
            if prepare and "unseen" in name:
                prepare()
            loop(1)
            start = time.perf_counter()
            loop(count)
            samples[name].append((time.perf_counter() - start) / count * 1e6)
            stream.synchronize()
    return {name: statistics.median(times) for name, times in samples.items()}


def loop_of(statement: str, **names: object) -> Loop:
    """Compile a loop around a statement, so that no further call is timed along with it."""
    scope: dict[str, Loop] = {}
    # Labels skip the package's own frames, so this code gets a file name outside it.
    source = f"def loop(count):\n for _ in range(count): {statement}"
    exec(compile(source, "<benchmark>", "exec"), {"pg": pg, **names}, scope)
    return scope["loop"]


def calls(bench: Bench) -> Iterator[Row]:
    """Queue a 4 x 2 gather. C++ launches the same executor or graph, or makes the sequence."""
    for stream in bench.streams():
        x, _, out = arrays = [pg.asarray(TABLE), pg.asarray(INDEX), pg.empty((4, 2))]
        plan = pg.aclnn.plan("aclnnGather", x, 0, arrays[1], out)
        workspace = pg.DeviceBuffer(plan.workspace_size)
        with stream.capture() as graph:
            for _ in range(GRAPH_SIZE):
                plan.launch(stream)
        names = {"x": x, "i": arrays[1], "y": out, "s": stream, "plan": plan, "graph": graph}
        # For each statement: its peer, the most that it may take of that, and its C++ loop.
        rows = {
            "plan.launch(s)": ("ctypes stage two", 2.0, "C++ stage two"),
            "pg.gather(x, 0, i, out=y, stream=s)": ("ctypes sequence", 0.35, "C++ stage two"),
            "pg.gather(x, 0, i, stream=s)": ("ctypes sequence", 0.6, "C++ stage two"),
            "graph.launch(s)": (f"{GRAPH_SIZE} plan launches", 0.1, "C++ graph"),
        }
        expected = np.take_along_axis(TABLE, INDEX, 0)
        # An index whose address other code knows would be checked at every call.
        arrays[1] = pg.asarray(INDEX)
        with stream.device, Peers(arrays, stream, workspace.ptr).loops(GRAPH_SIZE) as peers:
            loops = {**{each: loop_of(each, **names) for each in rows}, **peers}
            times = microseconds(bench, loops, stream)
            for name, loop in loops.items():
                out.copy_from(np.zeros_like(TABLE))
                with stream.using(out):
                    loop(1)
                is_new = name == "pg.gather(x, 0, i, stream=s)"
                result = pg.gather(x, 0, pg.asarray(INDEX), stream=stream) if is_new else out
                np.testing.assert_array_equal(result.numpy(), expected, name)
        times[f"{GRAPH_SIZE} plan launches"] = GRAPH_SIZE * times["plan.launch(s)"]
        for call, (peer, limit, in_cpp) in rows.items():
            ours, cpp = times[call], times.get(in_cpp)
            yield {
                "call": call,
                "ours_us": ours,
                "peer": peer,
                "peer_us": times[peer],
                "ratio": ours / times[peer],
                "limit": limit,
                "cpp_us": cpp,
                "above_cpp_us": cpp and ours - cpp,
                **({"cpp_sequence_us": times.get("C++ sequence")} if "sequence" in peer else {}),
            }


def others(bench: Bench) -> Iterator[Row]:
    """Queue the other small calls. `unseen` has an offset that the package does not remember.

    `j` is an index that has changed, so the two rows with it differ by the cost of its check.
    """
    for stream in bench.streams():
        wide = pg.zeros((2000, 2), np.int64)
        names = {
            "x": pg.asarray(TABLE),
            "i": pg.asarray(INDEX),
            "rows": pg.asarray(INDEX[:, 0]),
            "pairs": pg.asarray(INDEX % 2),
            "y": pg.empty((4, 2)),
            "j": pg.empty(INDEX.shape, INDEX.dtype),
            "s": stream,
            "unseen": itertools.cycle([wide[start : start + 4] for start in range(1990)]),
        }
        statements = [
            "pg.index_select(x, 0, rows, stream=s)",
            "pg.take(x, i, stream=s)",
            "pg.embedding(x, rows, stream=s)",
            "pg.gather_nd(x, pairs, stream=s)",
            "pg.aclnn.call('aclnnAdd', x, x, 1, y, stream=s)",
            "pg.gather(x, 0, next(unseen), out=y, stream=s, check_indices=False)",
            *(
                f"pg.aclnn.call('aclnnAbs', i, j, stream=s); pg.take(x, j, out=y, stream=s{rest})"
                for rest in ("", ", check_indices=False")
            ),
            "pg.empty((4, 2))",
        ]
        loops = {each: loop_of(each, **names) for each in statements}
        for call, ours in microseconds(bench, loops, stream).items():
            yield {"call": call, "ours_us": ours}


def first_calls(bench: Bench) -> Iterator[Row]:
    """Make an array from the pool, and gather from a table whose shape no call has had before.

    The peers are NumPy's allocation, and the same gather from a table that has been seen often.
    """
    sizes = itertools.count(5)
    tables: list[pg.DeviceArray] = []
    for stream in bench.streams():
        row, index, out = pg.asarray(TABLE[:1]), pg.asarray(INDEX), pg.empty((4, 2))

        def prepare(row: pg.DeviceArray = row) -> None:
            tables[:] = (row.broadcast_to((next(sizes), 2)) for _ in range(BATCH + 1))

        names = {"np": np, "x": row.broadcast_to((4, 2)), "i": index, "y": out, "s": stream}
        unchecked = "pg.gather({}, 0, i, {}stream=s, check_indices=False)".format
        peers = {
            "pg.empty((4, 2))": "np.empty((4, 2), np.float32)",
            **{unchecked("unseen()", to): unchecked("x", to) for to in ("out=y, ", "")},
        }
        loops = {
            each: loop_of(each, unseen=tables.pop, **names) for each in (*peers, *peers.values())
        }
        times = microseconds(bench, loops, stream, prepare)
        prepare()
        expected = np.take_along_axis(np.broadcast_to(TABLE[:1], (4, 2)), INDEX, 0)
        for given in (None, pg.zeros((4, 2))):
            result = pg.gather(
                tables.pop(), 0, index, out=given, stream=stream, check_indices=False
            )
            np.testing.assert_array_equal(result.numpy(), expected)
        for call, peer in peers.items():
            yield {"call": call, "ours_us": times[call], "peer": peer, "peer_us": times[peer]}


def memory(bench: Bench) -> Iterator[Row]:
    """Gather with ever-changing shapes, each used for a while, and watch what the process holds."""
    total = 2000 if bench.quick else 100_000
    for stream in bench.streams():
        row, index = pg.zeros((1, 2)), pg.zeros((32, 2), np.int64)
        sizes = itertools.count(1)
        for repeats in (1, 20):
            for done in range(total // 4, total + 1, total // 4):
                for size in itertools.islice(sizes, total // 4 // repeats):
                    x, picks = row.broadcast_to((size, 2)), index[size % 32 :]
                    for _ in range(repeats):
                        pg.gather(x, 0, picks, stream=stream)
                stream.synchronize()
                stats = pg.memory_stats()
                yield {
                    "calls_per_shape": repeats,
                    "calls": done,
                    "resident_kib": resident_kib(),
                    "used_bytes": stats.used_bytes,
                    "cached_bytes": stats.cached_bytes,
                }


SECTIONS = [calls, others, first_calls, memory]
