"""Drivers of the kernels that use atomics: counters, histograms and a hash table."""

import numpy as np
from numpy.testing import assert_array_equal

import pyacl_gather as pg

from .common import Program, launcher, repeats, uniform

#: What a counter in GM holds before the launch.
START = 5
KEYS = 131072


def one_address(row):
    place, kept = row["variant"][:2], "kept" in row["variant"]
    count = row["blocks"] * row["threads"]
    total, old = pg.asarray(np.full(1, START, np.int32)), pg.empty(count, np.int32)
    name = f"count_in_{place}<{str(kept).lower()}>"

    def verify():
        assert_array_equal(total.numpy(), START + count)
        if kept:
            first = START if place == "gm" else 0
            assert_array_equal(np.sort(old.numpy()), first + np.arange(count))

    return Program(launcher("atomics", name, row, total, old, threads=row["threads"]), verify)


def spread(row):
    dtype, size, *rest = row["variant"].split("-")
    size, kept, count = int(size), "kept" in rest, row["blocks"] * row["threads"]
    counters, old = pg.asarray(np.full(size, START, dtype)), pg.empty(count, dtype)
    name = f"count_spread<{dtype}_t, {str(kept).lower()}>"

    def verify():
        assert_array_equal(counters.numpy(), START + count // size)
        if kept:
            seen = np.sort(old.numpy().reshape(-1, size), axis=0)
            assert_array_equal(seen.ravel(), START + np.arange(count) // size)

    launch = launcher("atomics", name, row, counters, old, size, threads=row["threads"])
    return Program(launch, verify)


def histogram(row):
    x, totals = uniform(-1, 1, 1_000_000, np.float32), pg.zeros(100, np.int32)
    arguments = pg.asarray(x), totals, x.size, -1.0, 1.0
    if row["variant"] == "scalar":
        launch = launcher("scalar_histogram", "histogram", row, *arguments)
    else:
        name = f"histogram<{row['threads']}, {'false' if row['variant'] == 'simt' else 'true'}>"
        launch = launcher("atomics", name, row, *arguments, threads=row["threads"])
    expected = np.bincount(((x + 1) * 100 / 2).astype(int))[:100]
    return Program(launch, repeats(totals, expected))


def hash_insert(row):
    """Fewer keys go into fewer buckets, so the table still ends half full."""
    form, width = row["variant"].split("-")
    width = int(width)
    count = min(32768, 2**20 // width) if form == "warp" else row["blocks"] * row["threads"]
    keys = np.cumsum(uniform(1, 2**40, count, np.int64))
    rows = uniform(1, 9, (count, width), np.float32)
    buckets = pg.asarray(np.full(2 * count, -1, np.int64))
    values = pg.zeros((buckets.size, width), np.float32)
    name, ub = ("insert_by_warps", 0) if form == "warp" else ("insert_by_queue", 40960)
    arrays = pg.asarray(keys), pg.asarray(rows), buckets, values

    def verify():
        stored = buckets.numpy()
        order = np.argsort(stored)
        assert_array_equal(stored[order[:count]], -1)
        assert_array_equal(stored[order[count:]], keys)
        assert_array_equal(values.numpy()[order[count:]], rows)

    launch = launcher("hybrid", name, row, *arrays, count, buckets.size - 1, width, dynamic_ub=ub)
    return Program(launch, verify, KEYS / count)
