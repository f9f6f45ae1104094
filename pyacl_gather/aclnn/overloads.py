"""Types for the overloads of functions that take host and device arrays alike.

The result is `out` if that is given, else a device array if any input is one, else an ndarray.
A `DeviceArray` is an ``ArrayLike`` too, so the overloads overlap, and their order decides.
"""

from __future__ import annotations

from typing import Protocol, TypeVar

import numpy as np

from .staging import Array, Host

Out = TypeVar("Out", bound=Array)
OtherOut = TypeVar("OtherOut", bound=Array)


class Tensor(Protocol):
    """A torch tensor, whose type does not tell on which side it is."""

    def __array__(self) -> Host: ...

    def data_ptr(self) -> int:
        """Return the address of the first element."""


#: What a gather gives for an index that is out of range. None makes that an error.
Fill = complex | np.generic | None
