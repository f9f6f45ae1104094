"""What the tests of the C++ and C APIs share."""

import functools
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import pyacl_gather as pg

A2, A5 = "Ascend910B1", "Ascend950PR_9579"
both_chips = pytest.mark.parametrize("soc", [A2, A5])
only_2201 = pytest.mark.parametrize("soc", [A2])

BF16 = np.dtype(ml_dtypes.bfloat16)
#: In the order of with_type in simd_support.h.
TYPES = [np.dtype(t) for t in ("f2", "f4", "i2", "i4", BF16, "i1", "u1", "u2", "u4", "i8", "u8")]
POISON = 0xFF


@functools.cache
def _module(file, arch):
    return pg.compile(Path(__file__).parent / "dialect" / file)


def launch(file, name, *arguments, blocks=1, **options):
    """Run a kernel, and return its array arguments as it left them.

    A relative `file` is in tests/dialect.
    """
    values = [pg.asarray(a) if isinstance(a, np.ndarray) else a for a in arguments]
    values = [TYPES.index(v) if isinstance(v, np.dtype) else v for v in values]
    _module(file, pg.backend().arch).kernel(name)(*values, blocks=blocks, **options)
    pg.Device().synchronize()
    return [value.numpy() for value in values if isinstance(value, pg.DeviceArray)]


def numbers(count, dtype, seed=0):
    """Integers of the whole range, or floats of either sign that are neither tiny nor huge."""
    rng = np.random.default_rng(seed)
    dtype = np.dtype(dtype)
    if dtype.kind in "iu":
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, count, dtype)
    return (rng.uniform(0.25, 8, count) * rng.choice([-1, 1], count)).astype(dtype)


def compile_errors(text, **options):
    with pytest.raises(pg.CompileError) as caught:
        pg.compile_source(text, **options)
    return str(caught.value)
