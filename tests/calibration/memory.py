"""Drivers of the SIMD kernels whose time goes to moving data. Only the scalar sum is shrunk."""

import numpy as np

import pyacl_gather as pg

from .common import PERIOD, Program, launcher, repeated, repeats, uniform

SIDE, READ_SIDE = 8192, 12288


def is_950(row):
    return row["chip"].startswith("Ascend950")


def summands(count):
    """The arrays x, y and z, and a check that z is the sum."""
    x, y = (uniform(1, 9, PERIOD, np.float16, seed) for seed in (1, 2))
    z = pg.empty(count, np.float16)
    return (repeated(x, count), repeated(y, count), z), repeats(z, x + y)


def add(row):
    variant = row["variant"]
    apart, tile = (43680, 21760) if is_950(row) else (32768, 16384)
    if is_950(row) and variant.startswith("double"):
        # Six such buffers need all 256 KB of UB, and the emulator has 248. Taking 1536 B off
        # each keeps their addresses the same modulo 512.
        apart, tile = apart - 1536, tile - 768
    places = {"y": apart, "z": 2 * apart, "input_step": 3 * apart, "output_step": 3 * apart}
    if variant in ("scalar", "one-core", "small-tiles"):
        tile = 4096
    elif variant == "double-bypass-shifted":
        tile = 16256
        places = {"y": 32512, "z": 131072, "input_step": 65536, "output_step": 32512}
    rows = 32 if variant == "scalar" else SIDE
    arrays, verify = summands(rows * SIDE)
    arguments = [*arrays, rows, SIDE, tile, places]
    if variant == "scalar":
        name = "add_scalar"
    else:
        name = f"add_vector<{2 if variant.startswith('double') else 1}>"
        arguments.append("bypass" in variant)
    return Program(launcher("add", name, row, *arguments), verify, SIDE / rows)


def add_c_api(row):
    arrays, verify = summands(SIDE * SIDE)
    bypass = "bypass" in row["variant"]
    return Program(launcher("c_api", "add", row, *arrays, SIDE * SIDE, bypass), verify)


def reading(file, name, row, count, *arguments):
    """A kernel with no result: it can only be checked to end well, and to leave its input alone."""
    values = uniform(1, 9, PERIOD, np.float16)
    matrix = repeated(values, count)
    return Program(launcher(file, name, row, matrix, *arguments), repeats(matrix, values))


def tiling(rows, width, tile_rows, tile_width):
    return {"rows": rows, "width": width, "tile_rows": tile_rows, "tile_width": tile_width}


def copy_in(row):
    tile, _, unaligned = row["variant"].partition("-")
    width = READ_SIDE - 1 if unaligned else READ_SIDE
    tiles = tiling(READ_SIDE, width, *map(int, tile.split("x")))
    return reading("reads", "read_share", row, READ_SIDE * width, tiles, 1, 1)


def parts(row):
    return {"whole": 1, "quarters": 4}[row["variant"]]


def l2_reuse(row):
    tiles = tiling(READ_SIDE, READ_SIDE, 64, 1024)
    return reading("reads", "read_share", row, READ_SIDE**2, tiles, parts(row), 4)


def l2_reuse_c_api(row):
    return reading("c_api", "read_share", row, READ_SIDE**2, READ_SIDE, READ_SIDE, parts(row), 4)


def same_address(row):
    rows = 8192 if is_950(row) else 6144
    stagger = {"in-step": 0, "staggered": 128}[row["variant"]]
    return reading("reads", "read_all", row, rows * 512, tiling(rows, 512, 128, 64), stagger)
