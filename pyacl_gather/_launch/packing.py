"""Describes a parameter to the extension, which packs the usual values without Python."""

from __future__ import annotations

from typing import Any, NamedTuple

from .types import Array, CType, DType, Pointer, Scalar, members


class Part(NamedTuple):
    """A parameter or a member of one, as native/binding/python/launchers.cpp reads it."""

    #: NumPy's letter for a number, "*" for a pointer, "[" for an array and "{" for a struct.
    #: With "?", only Python can pack it.
    kind: str
    offset: int
    size: int
    #: The bytes that it fills, with its padding.
    width: int
    #: A field's.
    name: str
    #: What a pointer's array must hold.
    element: DType | None
    members: list[Any]


def describe(ctype: CType, offset: int, width: int, name: str = "") -> Part:
    """Return the description of what lies at `offset` of the packed arguments."""
    parts = [
        describe(each.type, offset + each.offset, each.type.size, each.name.removeprefix("."))
        for each in members(ctype)
    ]
    element = ctype.element if isinstance(ctype, Pointer) else None
    return Part(_kind(ctype), offset, ctype.size, width, name, element, parts)


def _kind(ctype: CType) -> str:
    if isinstance(ctype, Pointer):
        return "*"
    if isinstance(ctype, Scalar):
        return ctype.dtype.kind if ctype.dtype.kind in "biu" or ctype.dtype.char in "fd" else "?"
    return "[" if isinstance(ctype, Array) else "{" if ctype.fields else "?"
