"""Launches for the tests of reports, warnings and sweeps. Each needs a running runtime."""

from pathlib import Path

import numpy as np

import pyacl_gather as pg

SLOW = Path(__file__).with_name("slow")


def kernel(file, name):
    return pg.compile(SLOW / file).kernel(name)


def cores():
    return pg.Device().vector_cores


def exps(tiles=8, tile=8192, buffers=2, blocks=None):
    """Return a call in which each block takes so many tiles."""
    blocks = blocks or cores()
    x, y = (pg.zeros(blocks * tiles * tile) for _ in range(2))
    function = kernel("vector.asc", "exps")
    return lambda: function(x, y, x.size, tile, buffers, blocks=blocks)


def row_gather(form, count=8192, width=128, threads=1024):
    x = pg.zeros((2001, width))
    index = pg.asarray(np.random.default_rng(0).integers(2001, size=count, dtype="i4"))
    out, function = pg.empty((count, width)), kernel("threads.asc", form)
    return lambda: function(x, index, out, count, width, blocks=cores(), threads=threads)


def profiled(call):
    """Return the only launch that a call makes."""
    with pg.profile() as report:
        call()
    [launch] = report.launches
    return launch
