"""Tell the emulator's executor where an operator's host and kernel libraries are.

A chip has the name that ``AddConfig`` gives it, such as "ascend910b". A column counts the
definition's dtypes and formats from 0.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from .._toolkit import active_toolkit
from .._toolkit.extension import ffi, lib
from .._toolkit.loader import check_status
from ..errors import AclError, ToolkitError, UnsupportedError

_NO_KERNEL = 561003
_MISSING = re.compile(r"has no kernel for column (\d+) and tiling key (\d+) on (\w+)")
_KINDS = ("End", "Host", "Kernels", "NoKernels")


class Variant(NamedTuple):
    """A kernel that stage one has asked for."""

    chip: str
    column: int
    key: int


class Table:
    """The table of one operator of an API library, which this loads if need be."""

    def __init__(self, api_library: Path, operator_type: str) -> None:
        toolkit = active_toolkit()
        library = toolkit.open_kernels(str(api_library))
        find = lib.pg_dlsym(library, f"pyacl_operator_{operator_type}".encode())
        if not find:
            raise ToolkitError(f"{api_library} has no generated API for {operator_type}")
        self._operator = ffi.cast("void*(*)(void)", find)()
        self._add = toolkit.control("AddLibrary", "void*, int, const char*, int, const char*")

    def add_host(self, chip: str, library: Path) -> None:
        """Add the host library for a chip. Adding a library again changes nothing."""
        self._add_row("Host", chip, 0, library)

    def add_kernels(self, chip: str, column: int, library: Path) -> None:
        """Add a kernel library, for all the tiling keys that it has."""
        self._add_row("Kernels", chip, column, library)

    def _add_row(self, kind: str, chip: str, column: int, library: Path) -> None:
        row = _KINDS.index(kind), chip.encode(), column, os.fsencode(library.absolute())
        check_status("pyaclEmuAddLibrary", self._add(self._operator, *row))


def missing_kernel(error: AclError) -> Variant | None:
    """Return the kernel for want of which stage one has failed, if that is why."""
    found = _MISSING.findall(error.text or "") if error.code == _NO_KERNEL else []
    if not found:
        return None
    column, key, chip = found[-1]  # Unread messages of earlier calls come first.
    return Variant(chip, int(column), int(key))


@contextlib.contextmanager
def host_values(values: Mapping[int, bytes]) -> Iterator[None]:
    """Let tiling read the values of device tensors, given by their first elements' addresses.

    A generated API cannot do that. It stands in for a hand-written one that has them on the host.
    """
    try:
        control = active_toolkit().control("LendValues", "uintptr_t, const char*, size_t, int")
    except UnsupportedError:
        raise UnsupportedError(
            "the tiling function reads the values of an input that CANN's generated API takes as "
            "a device tensor. Give that input ValueDepend in the definition, and pass it flat"
        ) from None
    with contextlib.ExitStack() as loans:
        for address, data in values.items():
            check_status("pyaclEmuLendValues", control(address, data, len(data), True))
            loans.callback(control, address, data, len(data), False)
        yield


class Row(NamedTuple):
    """A library of a package, or the reason why an operator has no kernels for a chip."""

    kind: Literal["Host", "Kernels", "NoKernels"]
    chip: str
    #: The path from the folder that holds ``op_api``, or for "NoKernels" the reason.
    text: str
    #: Where the library is now.
    file: Path | None = None
    #: For "NoKernels", -1 stands for all columns.
    column: int = -1


def table_source(operator_type: str, rows: Iterable[Row], *, embed: bool = False) -> str:
    """Return the C++ that fills a package's table, to append to the operator's generated source.

    With `embed` the API library holds the other libraries, and needs no folder around it.
    """
    contents, entries = [], []
    for number, row in enumerate(rows):
        content = "nullptr"
        if embed and row.file:
            content = f"pyacl_content_{operator_type}_{number}"
            include = f".incbin {_literal(str(row.file.absolute()))}"
            assembly = f".pushsection .rodata\n{content}:\n{include}\n.popsection"
            contents += [
                f"asm({_literal(assembly)});",
                f'extern "C" [[gnu::visibility("hidden")]] const char {content}[];',
            ]
        size = row.file.stat().st_size if row.file else 0
        fields = _literal(row.chip), row.column, _literal(row.text), size, content
        entries.append(f"  {{pyacl::op::Library::k{row.kind}, {', '.join(map(str, fields))}}},")
    table = f'extern "C" const pyacl::op::Library pyacl_libraries_{operator_type}[] = {{'
    return "\n".join(["", *contents, table, *entries, "  {},", "};", ""])


def _literal(text: str) -> str:
    """Quote a text for C++ or the assembler."""
    escaped = re.sub(rb"[^\w ./-]", lambda found: b"\\%03o" % found[0][0], os.fsencode(text))
    return f'"{escaped.decode()}"'
