"""The parts of drivers. A case is a function that launches kernels and returns their results."""

from typing import NamedTuple

import numpy as np

import pyacl_gather as pg


class Empty(NamedTuple):
    """An output that nothing has written."""

    shape: object
    dtype: str = "f4"


class Scratch(NamedTuple):
    """An array whose contents afterwards are no result, such as the flags of a meeting."""

    array: np.ndarray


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
    if isinstance(argument, Scratch):
        return pg.asarray(argument.array)
    return pg.asarray(argument) if isinstance(argument, np.ndarray) else argument


def _results(arguments, given):
    pairs = zip(arguments, given, strict=True)
    return [array.numpy() for each, array in pairs if isinstance(each, Empty | np.ndarray)]


def launch(kernel, *arguments, **grid):
    def case():
        given = list(map(on_device, arguments))
        kernel(*given, **grid)
        return _results(arguments, given)

    return case


def tiled(tiler, fields, kernel, *arguments, **grid):
    """A tiler, and then a kernel that has `pg.TILING` among its arguments."""

    def case():
        tiling, given = pg.zeros(64, "u1"), list(map(on_device, arguments))
        struct = {"tiling": tiling, **{name: on_device(each) for name, each in fields.items()}}
        with pg.Stream() as stream:
            tiler(struct, stream=stream)
            kernel(*(tiling if each is pg.TILING else each for each in given), **grid)
            return _results(arguments, given)

    return case
