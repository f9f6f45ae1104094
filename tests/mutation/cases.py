"""What drivers make their cases from. A case is a function that launches and returns the results."""

from typing import NamedTuple

import numpy as np

import pyacl_gather as pg


class Empty(NamedTuple):
    """An output that nothing has written."""

    shape: object
    dtype: str = "f4"


def values(shape, dtype="f4"):
    """Small numbers of both signs, none of them 0."""
    numbers = np.random.default_rng(0).integers(1, 100, shape)
    return np.where(numbers % 2, numbers, -numbers).astype(dtype)


def indices(shape, end, dtype="i4", start=0):
    """They run through [start, end) in a scattered order."""
    count = int(np.prod(shape))
    return (end - 1 - np.arange(count) * 101 % (end - start)).astype(dtype).reshape(shape)


def on_device(argument):
    if isinstance(argument, Empty):
        return pg.empty(*argument)
    return pg.asarray(argument) if isinstance(argument, np.ndarray) else argument


def _results(arguments):
    return [each.numpy() for each in arguments if isinstance(each, pg.DeviceArray)]


def launch(kernel, *arguments, varies=False, **grid):
    """With `varies`, the results depend on the order of the blocks, and are not compared."""

    def case():
        given = list(map(on_device, arguments))
        kernel(*given, **grid)
        results = _results(given)
        return [] if varies else results

    return case


def tiled(tiler, fields, kernel, *arguments, **grid):
    """A tiler, and then a kernel that has `pg.TILING` among its arguments."""

    def case():
        tiling, given = pg.empty(64, "u1"), list(map(on_device, arguments))
        struct = {"tiling": tiling, **{name: on_device(each) for name, each in fields.items()}}
        with pg.Stream() as stream:
            tiler(struct, stream=stream)
            kernel(*(tiling if each is pg.TILING else each for each in given), **grid)
            return _results(given)

    return case
