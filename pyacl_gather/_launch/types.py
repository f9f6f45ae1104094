"""The C types that a launch can pass, with the sizes and offsets that they were compiled with."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

DType = np.dtype[Any]


@dataclass(frozen=True)
class Scalar:
    """A number, a bool or an enum."""

    dtype: DType

    @property
    def size(self) -> int:
        """The size in bytes."""
        return self.dtype.itemsize

    alignment = size


@dataclass(frozen=True)
class Pointer:
    """A pointer to device memory."""

    #: None if it takes any memory.
    element: DType | None
    is_const: bool
    #: Whether it was declared to point to uint8.
    is_to_bytes: bool = False

    size = alignment = 8
    dtype = np.dtype(np.uint64)

    @classmethod
    def to(cls, element: DType | None, *, is_const: bool) -> Pointer:
        """Return the pointer to a type. GM_ADDR is a pointer to uint8, which so means bytes."""
        is_to_bytes = element is not None and element == np.uint8
        return cls(None if is_to_bytes else element, is_const, is_to_bytes)


@dataclass(frozen=True)
class Array:
    """An array in a struct."""

    item: CType
    length: int

    @property
    def size(self) -> int:
        """The size in bytes."""
        return self.item.size * self.length

    @property
    def alignment(self) -> int:
        """What its offset is a multiple of."""
        return self.item.alignment

    @property
    def dtype(self) -> DType:
        """The sub-array dtype, with one axis for each pair of brackets."""
        item = self.item.dtype
        return np.dtype((item.base, (self.length, *item.shape)))


class Field(NamedTuple):
    """A member of a struct."""

    name: str
    offset: int
    type: CType


@dataclass(frozen=True)
class Struct:
    """A struct that can be copied byte by byte."""

    name: str
    size: int
    alignment: int
    #: By offset. None if fields cannot describe it, as with a union or bit-fields.
    fields: tuple[Field, ...] | None

    @property
    def dtype(self) -> DType:
        """The record dtype, in which pointers are uint64; without fields, plain bytes."""
        if self.fields is None:
            return np.dtype(f"V{self.size}")
        return np.dtype(
            {
                "names": [field.name for field in self.fields],
                "formats": [field.type.dtype for field in self.fields],
                "offsets": [field.offset for field in self.fields],
                "itemsize": self.size,
            }
        )


CType = Scalar | Pointer | Array | Struct


def members(ctype: CType) -> list[Field]:
    """Return the fields of a struct or the items of an array, named as after a variable."""
    if isinstance(ctype, Array):
        return [Field(f"[{i}]", i * ctype.item.size, ctype.item) for i in range(ctype.length)]
    if isinstance(ctype, Struct):
        return [field._replace(name=f".{field.name}") for field in ctype.fields or ()]
    return []


def leaves(ctype: CType, name: str = "", offset: int = 0) -> list[Field]:
    """Flatten a type into the parts that have no members."""
    parts = members(ctype)
    if not parts:
        return [Field(name, offset, ctype)]
    return [
        leaf for part in parts for leaf in leaves(part.type, name + part.name, offset + part.offset)
    ]


def integer_type(spelling: str) -> DType | None:
    """Return the dtype of a built-in integer type, such as "long unsigned int"."""
    words = set(spelling.split())
    if not words or not words <= {"signed", "unsigned", "char", "short", "int", "long"}:
        return None
    bits = 8 if "char" in words else 16 if "short" in words else 64 if "long" in words else 32
    return np.dtype(f"{'u' * ('unsigned' in words)}int{bits}")


def aligned(offset: int, alignment: int) -> int:
    """Round an offset up."""
    return -(-offset // alignment) * alignment
