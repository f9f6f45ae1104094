"""Inputs for the checks, and the comparison of their results."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...runtime.arguments import as_dtype
from ..cases import needs

Host = NDArray[Any]

#: Each case has a process of its own, so it always gets the same numbers.
rng = np.random.default_rng(0)


def values(shape: int | tuple[int, ...], dtype: str = "float32") -> Host:
    """Return numbers that are never zero, and whose sums are exact in every float type."""
    if dtype == "bfloat16":
        needs("bfloat16")
    if dtype == "bool":
        return rng.integers(2, size=shape).astype(bool)
    signs = 1 if dtype.startswith("uint") else rng.choice([-1, 1], shape)
    return np.asarray(rng.integers(1, 60, shape) * signs).astype(as_dtype(dtype))


def positions(limit: int, shape: int | tuple[int, ...], dtype: str = "int64") -> Host:
    """Return valid indices."""
    return rng.integers(limit, size=shape).astype(dtype)


def expect(actual: ArrayLike, expected: Host) -> None:
    """Fail unless shape, dtype and bits agree."""
    got = np.asarray(actual)
    if (got.shape, got.dtype) != (expected.shape, expected.dtype):
        raise AssertionError(f"got {got.dtype} {got.shape}, not {expected.dtype} {expected.shape}")
    bits = f"V{got.itemsize}"
    if len(wrong := np.argwhere(got.view(bits) != expected.view(bits))):
        first = tuple(wrong[0].tolist())
        raise AssertionError(
            f"{len(wrong)} of {got.size} elements differ from NumPy; the first, at {list(first)}, "
            f"is {got[first]}, not {expected[first]}"
        )


def require(condition: bool, otherwise: str) -> None:
    """Fail with this text, also under ``python -O``."""
    if not condition:
        raise AssertionError(otherwise)
