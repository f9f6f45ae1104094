"""Which column of a definition's dtypes a call takes."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..errors import BAD_OPERATOR_ARGUMENT, InvalidArgumentError, UnsupportedError
from ..runtime.dtypes import ACL_CODES
from .definition import Definition

_NAMES = {code: name for name, code in ACL_CODES.items()}
_MOST_LISTED = 24
# NCHW, NHWC, ND, NCDHW, DHWCN and NCL, which an array fits.
_PLAIN_FORMATS = (0, 1, 2, 30, 31, 47)


class Typed(NamedTuple):
    """The dtype of an input or output, as ACL numbers it."""

    dtype: int
    #: Whether it is on the host, and may be converted to another dtype of its kind.
    converts: bool = False


#: For each input and then each output. None for one that is absent, or not known yet.
Types = Sequence[Typed | None]


def match(
    definition: Definition, types: Types, remedy: str = "Convert the arrays, or add a column"
) -> int:
    """Return the first column that has these dtypes, or else one to which they can be converted."""
    parameters = (*definition.inputs, *definition.outputs)
    given = [(each, typed) for each, typed in zip(parameters, types, strict=True) if typed]
    plain_first = sorted(
        range(definition.columns),
        key=lambda column: any(each.formats[column] not in _PLAIN_FORMATS for each in parameters),
    )
    for converts in (False, True):
        for column in plain_first:
            if all(_fits(typed, each.dtypes[column], converts) for each, typed in given):
                return column
    call = ", ".join(f"{each.name} is {_name(typed.dtype)}" for each, typed in given)
    rows = zip(*(map(_name, each.dtypes) for each, _ in given), strict=True)
    listed = [f"({', '.join(row)})" for row in dict.fromkeys(rows)]
    more = f" and {len(listed) - _MOST_LISTED} more" * (len(listed) > _MOST_LISTED)
    raise InvalidArgumentError(
        f"{call}, but the definition of {definition.type} for {definition.chip} has only "
        f"{', '.join(listed[:_MOST_LISTED])}{more}. {remedy}",
        code=BAD_OPERATOR_ARGUMENT,
    )


@functools.cache
def numpy_dtype(code: int, name: str) -> np.dtype[Any]:
    """Return the dtype with ACL's number `code`, which the parameter `name` is to have."""
    if code not in _NAMES:
        raise UnsupportedError(
            f"{name} would have ACL's dtype {code}, for which a DeviceArray has no dtype; pass "
            "out= in another of the definition's dtypes"
        )
    import ml_dtypes

    return np.dtype(getattr(ml_dtypes, _NAMES[code], _NAMES[code]))


def _fits(typed: Typed, dtype: int, converts: bool) -> bool:
    if typed.dtype == dtype:
        return True
    return converts and typed.converts and _kind(dtype) in _TARGETS.get(_kind(typed.dtype), ())


_TARGETS = {"int": ("int", "float"), "float": ("float",), "complex": ("complex",)}


def _kind(code: int) -> str:
    return next((kind for kind in _TARGETS if kind in _NAMES.get(code, "")), "")


def _name(code: int) -> str:
    return _NAMES.get(code, f"dtype {code}")
