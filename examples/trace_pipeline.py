"""Do a tiling pipeline's two streams overlap? Writes timeline.json and timeline.png here."""

import numpy as np

import pyacl_gather as pg

rng = np.random.default_rng(0)
table, rows = rng.standard_normal((20_000, 128), np.float32), rng.integers(20_000, size=4096)
x, index = pg.asarray(table), pg.asarray(rows)
picked, y = pg.empty((len(rows), 128)), pg.empty((len(rows), 128))


def two_steps(pipe: pg.TilingPipeline) -> None:
    """Queue y = abs(x[index])."""
    pipe.gather_rows(x, index, out=picked)
    pipe.abs(picked, out=y)


with pg.TilingPipeline() as pipe:
    for _ in range(3):  # Keeps loading and first allocations out of the picture.
        two_steps(pipe)
    pipe.synchronize()
    with pg.trace("timeline.json") as trace:
        trace.name_stream(pipe.aicpu_stream, "AI CPU stream")
        trace.name_stream(pipe.core_stream, "core stream")
        two_steps(pipe)
        two_steps(pipe)
        pipe.synchronize()

np.testing.assert_array_equal(y.numpy(), abs(table[rows]))
trace.plot("timeline.png")
print(trace)
