"""Drivers of the kernels that compute on tiles in UB: GELU, softmax and integer division."""

import numpy as np

import pyacl_gather as pg

from .common import PERIOD, Program, launcher, repeated, repeats, uniform

SIDE = 8192
#: In the order of `Form` in gelu.asc.
GELU_FORMS = [
    *("on-ub", "registers", "registers-unrolled"),
    *("half-lanes", "one-loop", "two-loops", "two-loops-unrolled"),
]
#: For each variant: the `Form` of softmax.asc, whether it prefetches, and the rows of a tile.
SOFTMAX_FORMS = {
    "on-ub": (0, "false", 2),
    "registers": (1, "false", 2),
    "two-chains": (2, "false", 2),
    "two-rows": (3, "false", 2),
    "prefetch": (3, "true", 2),
    "large-tiles": (3, "false", 4),
    "merged": (4, "false", 4),
    "merged-direct": (5, "false", 4),
}


def gelu_program(row, name, count, extent):
    x = uniform(-3, 3, PERIOD, np.float32)
    expected = x / (1 + np.exp(-1.5957691 * (x + 0.044715 * x**3)))
    if row["series"] == "gelu-and-more":
        expected = np.exp(0.25 - 0.5 * (expected + 1) ** 2)
    out = pg.empty(count, np.float32)
    name = f"{name}<{GELU_FORMS.index(row['variant'])}>"
    options = ["--cce-simd-vf-fusion=false"]
    launch = launcher("gelu", name, row, repeated(x, count), out, extent, options=options)
    return Program(launch, repeats(out, expected, 1e-4, 1e-6))


def gelu(row):
    return gelu_program(row, "gelu_grid", SIDE * SIDE, SIDE)


def gelu_one_core(row):
    return gelu_program(row, "gelu_queues", 409600, 409600)


def softmax(row):
    form, prefetch, tile_rows = SOFTMAX_FORMS[row["variant"]]
    x = uniform(-4, 4, (256, 2048), np.float32)
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    expected = powers / powers.sum(axis=1, keepdims=True)
    out = pg.empty(x.shape, np.float32)
    name = f"softmax<{form}, {prefetch}>"
    launch = launcher("softmax", name, row, pg.asarray(x), out, tile_rows)
    return Program(launch, repeats(out, expected.ravel(), 1e-4))


def int64_divide(row):
    x, y = uniform(1, 2**62, 10240, np.int64), uniform(1, 2**31, 10240, np.int64, seed=1)
    z = pg.empty(x.size, np.int64)
    name = f"divide_longs<{'true' if row['variant'] == 'register-pairs' else 'false'}>"
    launch = launcher("division", name, row, pg.asarray(x), pg.asarray(y), z)
    return Program(launch, repeats(z, x // y))


def integer_divide(row):
    """Whole, although large: a thread has only one value, so there are no rounds to drop."""
    count, divisor = row["blocks"] * row["threads"], 7
    shift = (divisor - 1).bit_length()
    magic = 2**32 * (2**shift - divisor) // divisor + 1
    x, z = uniform(1, 2**31, PERIOD, np.uint32), pg.empty(count, np.uint32)
    name = f"divide_words<{'true' if row['variant'] == 'multiply' else 'false'}>"
    arguments = repeated(x, count), z, divisor, magic, shift
    launch = launcher("division", name, row, *arguments, dynamic_ub=2 * 2048 * 4)
    return Program(launch, repeats(z, x // divisor))


def floor_mod(row):
    name, tiles = {
        "simt-on-gm": ("mod_on_gm", 2),
        "registers": ("mod_in_tiles<0>", 8),
        "simt-strided": ("mod_in_tiles<1>", 2),
        "simt-adjacent": ("mod_in_tiles<2>", 2),
    }[row["variant"]]
    count = row["blocks"] * tiles * 8192
    x, y = uniform(-(10**6), 10**6, PERIOD, np.int32), uniform(-999, 999, PERIOD, np.int32, seed=1)
    y[y == 0] = 1
    z = pg.empty(count, np.int32)
    arguments = repeated(x, count), repeated(y, count), z, count
    ub = 0 if name == "mod_on_gm" else 6 * 8192 * 4
    launch = launcher("division", name, row, *arguments, dynamic_ub=ub)
    return Program(launch, repeats(z, x % y), SIDE * SIDE / count)
