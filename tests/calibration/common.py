"""What the drivers share: the form of a program, the kernels, and inputs for large arrays."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

import pyacl_gather as pg

KERNELS = Path(__file__).parent / "kernels"
#: A prime, so that a tile in the wrong place does not meet the same values there.
PERIOD = 100_003


class Program(NamedTuple):
    """One launch, with its inputs already on the device."""

    #: Queues exactly one kernel launch on the current stream.
    launch: Callable[[], None]
    #: Compares the results of one launch with NumPy's.
    verify: Callable[[], None]
    #: The published time is for about this many times the launch's work.
    scale: float = 1


def launcher(file, name, row, *arguments, options=(), **shape):
    """Compile a kernel, and return a function that launches it with the row's blocks."""
    kernel = pg.compile(KERNELS / f"{file}.asc", options=options).kernel(name)
    return lambda: kernel(*arguments, blocks=row["blocks"], **shape)


def uniform(low, high, shape, dtype, seed=0):
    random = np.random.default_rng(seed)
    if np.issubdtype(dtype, np.integer):
        return random.integers(low, high, shape, dtype)
    return random.uniform(low, high, shape).astype(dtype)


def repeated(values, count):
    """A device array of `count` elements that repeats `values`."""
    return pg.asarray(np.resize(values, count))


def repeats(array, expected, rtol=0, atol=0):
    """Return a check that `array` repeats `expected`, as a function of `repeated` inputs does."""

    def verify():
        actual = array.numpy().ravel()
        where = np.append(np.arange(0, actual.size, 1 + actual.size // 2**19 * 2), actual.size - 1)
        wanted = expected[where % expected.size]
        if rtol or atol:
            np.testing.assert_allclose(actual[where], wanted, rtol, atol)
        else:
            np.testing.assert_array_equal(actual[where], wanted)

    return verify
