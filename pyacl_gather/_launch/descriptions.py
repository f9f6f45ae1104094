"""Reads what the code in describe.inc says of types."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._toolkit.extension import decode, ffi, lib
from ..errors import UnsupportedError
from ..runtime.arguments import as_dtype
from .types import Array, CType, DType, Field, Pointer, Scalar, Struct, integer_type

# As the compilers and the emulator's headers spell them.
_FLOATS = {
    r"float": "float32",
    r"double": "float64",
    r"half|__half|__fp16|_Float16|[\w:]+Float<[\w:]+::Half>": "float16",
    r"bfloat16_t|__bf16|[\w:]+Float<[\w:]+::BFloat16>": "bfloat16",
}
_QUALIFIER = re.compile(r"\b(const|volatile|__gm__)\b|__attribute__\(\(.*?\)\)+")


class _Row(NamedTuple):
    kind: str
    text: str
    size: int
    number: int


def read_types(library: Any, number: int, what: str) -> list[CType]:
    """Return the types that a library's pg_describe_N lists. `what` names their user."""
    address = lib.pg_dlsym(library, f"pg_describe_{number}".encode())
    describe = ffi.cast("size_t(*)(uint64_t*, size_t)", address)
    count = describe(ffi.NULL, 0)
    table = ffi.new("uint64_t[][4]", count)
    describe(ffi.cast("uint64_t*", table), count)
    rows = (
        _Row(decode(ffi.cast("char*", kind)), decode(ffi.cast("char*", text)), size, figure)
        for kind, text, size, figure in table
    )
    return [_read(row, rows, what) for row in rows]


def _read(row: _Row, rows: Iterator[_Row], what: str) -> CType:
    if row.kind == "array":
        return Array(_read(next(rows), rows, what), row.number)
    name = _QUALIFIER.sub("", row.text.partition(" = ")[2].removesuffix("]")).strip()
    dtype = _number(name)
    if row.kind.endswith("pointer"):
        return Pointer.to(None if name == "char" else dtype, is_const=row.kind != "pointer")
    struct = _read_struct(row, name, rows, what) if row.kind == "struct" else None
    if dtype is not None and dtype.itemsize == row.size:
        return Scalar(dtype)
    if struct is None:
        raise UnsupportedError(f"{what} has a value of type {name}, which Python cannot pass")
    return struct


def _read_struct(head: _Row, name: str, rows: Iterator[_Row], what: str) -> Struct:
    fields, notes = [], set()
    while (row := next(rows)).kind != "end":
        if row.kind == "field":
            fields.append(Field(row.text, row.number, _read(next(rows), rows, what)))
        else:
            notes.add(row.kind)
    if "not plain" in notes:
        raise UnsupportedError(f"{what} has a {name}, which cannot be copied byte by byte")
    # A name is tried again if a base or a nameless struct has it too.
    fields = sorted({field.name: field for field in fields}.values(), key=lambda each: each.offset)
    # Fields overlap in a union. A gap that is no padding hides members that we did not find.
    ends = [0, *(field.offset + field.type.size for field in fields)]
    starts = [*(field.offset for field in fields), head.size]
    is_whole = all(0 <= start - end < head.number for start, end in zip(starts, ends, strict=True))
    is_known = "not empty" not in notes or (is_whole and "bits" not in notes)
    return Struct(name, head.size, head.number, tuple(fields) if is_known else None)


def _number(name: str) -> DType | None:
    for pattern, dtype in {**_FLOATS, "bool": "bool"}.items():
        if re.fullmatch(pattern, name):
            return as_dtype(dtype)
    return integer_type(name)
