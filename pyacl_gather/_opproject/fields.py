"""Tiling data as a dict. The layout is that of the host's class, or of the kernel's struct."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .._ascendc.operator_kernel import NoKernelError, Variant
from .._ascendc.scanning import find_fields
from .._launch.types import integer_type
from ..compiler.launchers import with_describers
from ..errors import UnsupportedError
from .definition import Definition
from .host import TilingClass
from .kernel_source import KernelSource, kernel_compiler
from .kernel_unit import unit_text
from .project import Project
from .tiling_structs import TilingClasses

# Private members are tiling data too. The optimiser only has to drop the other keys' branches.
_OPTIONS = ("-fno-access-control", "-O1", "-w")
_OTHER_NUMBERS = {"float": "f4", "double": "f8", "bool": "?"}
# Lets the scanner see the fields of the high-level API's structs.
_API_STRUCTS = """
#include <pyacl/tiling/fields.h>
#define pg_uint32(name) int name;
#define pg_field(T, name) int name;
#define pg_struct(Name) struct Name { PYACL_FIELDS_##Name(pg_uint32, pg_field) };
PYACL_TILINGS(pg_struct)
"""


class _Type(NamedTuple):
    """A number, an array of `length` elements, or a struct."""

    size: int
    #: NumPy's name of a number, or "bfloat16". Anything else stays bytes.
    dtype: str = ""
    element: _Type | None = None
    length: int = 0
    #: Each one's name, offset and type.
    members: tuple[tuple[str, int, _Type], ...] | None = None


class _Candidate(NamedTuple):
    """A struct that the kernel reads or registers."""

    written: str
    is_read: bool
    type: _Type


def read_fields(
    project: Project,
    definition: Definition,
    column: int,
    key: int,
    classes: TilingClasses,
    data: bytes,
) -> dict[str, Any]:
    """Return the fields that lie within `data`, with arrays as lists and structs as dicts."""
    if not data:
        return {}
    registered = classes.get(f"{definition.type}_{key}") or classes.get(definition.type)
    if registered and registered.size == len(data):
        return _members(_of_class(registered), data, 0)
    source = KernelSource(kernel_compiler(project, definition), definition, column)
    if registered and not source.facts.has_plain_structs:
        fitting = (each for each in classes.values() if each.size == len(data))
        return _members(_of_class(next(fitting, registered)), data, 0)
    return _members(_struct_of_kernel(source, key, classes, len(data)), data, 0)


def _of_class(tiling: TilingClass) -> _Type:
    members = []
    for field in (each for each in tiling.fields if not each.is_padding):
        if field.struct:
            kind = _of_class(field.struct)
        else:
            kind = _Type(np.dtype(field.dtype).itemsize, field.dtype)
        if field.length is not None:
            kind = _Type(kind.size * field.length, element=kind, length=field.length)
        members.append((field.name, field.offset, kind))
    return _Type(tiling.size, members=tuple(members))


def _struct_of_kernel(source: KernelSource, key: int, classes: TilingClasses, size: int) -> _Type:
    try:
        variant = source.variant(key)
    except NoKernelError:
        # A wrong key is a reason to look at the fields. Any instance knows the registered structs.
        variant = Variant(key, (), "", source.facts.struct_of(key))
        if source.facts.template:
            variant = next(iter(source.variants()), variant)
    registered = (variant.tiling_struct or source.facts.default_struct).replace(" ", "")

    def merit(each: _Candidate) -> tuple[bool, bool, bool, int]:
        is_registered = each.written.replace(" ", "") == registered
        return each.type.size == size, each.is_read, is_registered, -abs(each.type.size - size)

    if not (candidates := list(_candidates(source, variant._replace(task_type=""), classes))):
        raise UnsupportedError(
            f"the tiling data of {source.definition.type} has no known fields, since "
            f"{source.compiler.path} names no struct for it. Add REGISTER_TILING_DEFAULT(Struct) "
            "to the kernel, or decode .data yourself"
        )
    return max(candidates, key=merit).type


def _candidates(
    source: KernelSource, variant: Variant, classes: TilingClasses
) -> Iterator[_Candidate]:
    """Build the kernel into a program that describes its tiling structs."""
    read = source.compiler.preprocess(unit_text(source, [variant], classes), _API_STRUCTS)
    before, after = with_describers(find_fields([*read.tokens, *read.after]), [])
    before += Path(__file__).with_name("list_structs.inc").read_text()
    text = unit_text(source, [variant], classes, before) + after
    lines = source.compiler.printed_by(text, _OPTIONS).splitlines()
    rows = (line.split("\t") for line in lines if line.count("\t") == 3)
    for _, written, _, is_read in rows:
        yield _Candidate(written, is_read == "1", _described(next(rows), rows))


def _described(row: list[str], rows: Iterator[list[str]]) -> _Type:
    """Read the rows of compiler/describe.inc."""
    kind, text, size, number = row
    if kind == "array":
        element = _described(next(rows), rows)
        return _Type(element.size * int(number), element=element, length=int(number))
    name = text.partition(" = ")[2].removesuffix("]")
    if kind != "struct":
        dtype = _OTHER_NUMBERS.get(name, integer_type(name))
        return (
            _Type(int(size), "" if dtype is None else str(dtype))
            if kind == "scalar"
            else _Type(8, "u8")
        )
    members = {}
    while (row := next(rows))[0] != "end":
        if row[0] == "field":
            members[row[1]] = (row[1], int(row[3]), _described(next(rows), rows))
    if narrow := re.fullmatch(r"[\w:]+Float<[\w:]+::(Half|BFloat16)>", name):
        return _Type(2, "f2" if narrow[1] == "Half" else "bfloat16")
    return _Type(int(size), members=tuple(sorted(members.values(), key=lambda m: m[1])))


def _members(kind: _Type, data: bytes, start: int) -> dict[str, Any]:
    values = {}
    for name, offset, member in kind.members or ():
        with contextlib.suppress(IndexError):
            values[name] = _value(member, data, start + offset)
    return values


def _value(kind: _Type, data: bytes, start: int) -> Any:
    """Raise IndexError for what lies past the data. An array or a struct may be cut short."""
    if start >= len(data):
        raise IndexError
    if kind.members is not None:
        return _members(kind, data, start)
    if element := kind.element:
        count = min(kind.length, (len(data) - start) // max(element.size, 1))
        return [_value(element, data, start + at * element.size) for at in range(count)]
    if len(raw := data[start : start + kind.size]) < kind.size:
        raise IndexError
    if kind.dtype == "bfloat16":
        return np.frombuffer(b"\0\0" + raw, "f4").item()
    return np.frombuffer(raw, kind.dtype).item() if kind.dtype else raw
