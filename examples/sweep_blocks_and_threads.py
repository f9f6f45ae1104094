"""Which blocks and threads are fastest for a kernel? Writes sweep.csv and sweep.png here."""

from pathlib import Path

import numpy as np

import pyacl_gather as pg

kernel = pg.compile(Path(__file__).parent / "kernels/take_rows.asc").kernel("take_rows")
rng = np.random.default_rng(0)
table, rows = rng.random((10_000, 128), np.float32), rng.integers(10_000, size=1024)
x, index = pg.asarray(table), pg.asarray(rows)


def launch(blocks: int, threads: int) -> pg.DeviceArray:
    """Queue the kernel, and return what it will write."""
    out = pg.empty((len(rows), 128))
    kernel(x, index, out, *table.shape, len(rows), blocks=blocks, threads=threads)
    return out


result = pg.sweep(
    launch,
    verify=lambda out: np.array_equal(out.numpy(), table[rows]),
    nbytes=2 * table[rows].nbytes,
    repeat=10,
    blocks=[1, 8, 56],
    threads=[32, 256, 1024, 4096],  # The last is too many, and is recorded as an error.
)
print(result)
result.save("sweep.csv")
result.plot("sweep.png")
