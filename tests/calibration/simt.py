"""Drivers of the SIMT kernels that load, compute and store."""

import numpy as np
from numpy.testing import assert_array_equal

import pyacl_gather as pg

from .common import PERIOD, Program, launcher, repeated, repeats, uniform


def pure(name, row, *arguments, **shape):
    return launcher("simt", name, row, *arguments, threads=row["threads"], **shape)


def empty(row):
    values = uniform(1, 9, 64, np.float32)
    table, index, out = pg.asarray(values), pg.zeros(64, np.uint32), pg.asarray(values)
    return Program(pure("nothing", row, table, index, out, 64, 64), repeats(out, values))


def empty_hybrid(row):
    calls = 2 if row["variant"].endswith("two-calls") else 1
    launch = launcher("hybrid", f"nothing<{calls}>", row, row["threads"])
    return Program(launch, lambda: pg.Device().synchronize())


def gather(row):
    hybrid = row["series"].endswith("hybrid")
    size = 2_200_000 if hybrid else 2_100_000
    published = 2**21 if "large" in row["series"] else 2**14
    # Every thread keeps at least one round.
    count = min(published, max(2**20, row["blocks"] * row["threads"]))
    table, index = uniform(1, 9, size, np.float32), uniform(0, size, count, np.uint32, seed=1)
    out = pg.empty(count, np.float32)
    arguments = pg.asarray(table), pg.asarray(index), out, size, count
    if hybrid:
        launch = launcher("hybrid", "gather", row, *arguments, row["threads"])
    else:
        launch = pure("gather", row, *arguments)
    return Program(launch, repeats(out, table[index]), published / count)


def row_gather(row):
    """In both forms a thread has one round for each column, and runs only the first few."""
    width, count = 1023, row["blocks"] * row["threads"]
    table = np.resize(uniform(1, 9, PERIOD, np.float32), (20001, width))
    index = uniform(0, len(table), count, np.uint32, seed=1)
    inputs = pg.asarray(table), pg.asarray(index)
    if row["variant"] == "thread-per-row":
        rounds, out = 11, pg.empty((count, width), np.float32)
        launch = pure("gather_by_row", row, *inputs, out, width, rounds)

        def verify():
            for i in [*range(0, count, 997), count - 1]:
                assert_array_equal(out[i].numpy()[:rounds], table[index[i], :rounds])

    else:
        rounds, out = 8, pg.empty(8 * count, np.float32)
        launch = pure("gather_by_element", row, *inputs, out, width, out.size)
        verify = repeats(out, table[index[: out.size // width + 1]].ravel())
    return Program(launch, verify, width / rounds)


def add(row):
    items = 16 * row["blocks"] * row["threads"]
    count = items * {"half": 1, "half2": 2}[row["variant"]]
    x, y = (uniform(1, 9, PERIOD, np.float16, seed) for seed in (1, 2))
    z = pg.empty(count, np.float16)
    launch = pure(f"add<{row['variant']}>", row, repeated(x, count), repeated(y, count), z, items)
    return Program(launch, repeats(z, x + y), 2**24 / count)


def struct_copy(row):
    fields, _, alignment = row["variant"].partition("-align-")
    values = uniform(1, 256, 2**21, np.uint8)
    if fields == "uint8-uint16":
        struct = f"BytesAndShort<1, {alignment}>"
    elif fields == "2xuint8-uint16":
        struct = f"BytesAndShort<2, {alignment}>"
    else:
        count, element = fields.split("x")
        struct = f"Fields<{element}_t, {count}, {alignment}>"
    out = pg.zeros(values.size, np.uint8)
    launch = pure(f"copy_structs<{struct}>", row, pg.asarray(values), out, values.size)
    # Padding need not be copied.
    copied = [0, 2, 3] if fields == "uint8-uint16" else [0, 1, 2, 3]

    def verify():
        assert_array_equal(out.numpy().reshape(-1, 4)[:, copied], values.reshape(-1, 4)[:, copied])

    return Program(launch, verify, 2**29 / values.size)


def table_lookup(row):
    x = (2 * np.pi * np.arange(65536) / 8192).astype(np.float32)
    table = np.sin(np.pi * np.arange(8192) / 8192).astype(np.float32)
    out = pg.empty(x.size, np.float32)
    name = f"look_up<{'true' if row['variant'] == 'hinted' else 'false'}>"
    launch = pure(name, row, pg.asarray(x), pg.asarray(table), out, x.size, dynamic_ub=216 * 1024)
    return Program(launch, repeats(out, np.abs(np.sin(x)), atol=1e-4))


def sincos(row):
    x = (1.2 * np.arange(393216)).astype(np.float32)
    sines, cosines = pg.empty(x.size, np.float32), pg.empty(x.size, np.float32)
    name = f"sines_and_cosines<{row['variant'].removeprefix('bound-')}>"

    def verify():
        repeats(sines, np.sin(x.astype(float)), atol=1e-5)()
        repeats(cosines, np.cos(x.astype(float)), atol=1e-5)()

    return Program(pure(name, row, pg.asarray(x), sines, cosines), verify)
