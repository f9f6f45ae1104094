"""Run the inference and tiling functions of a project's host library.

They run in the emulator's library with either toolkit, and need no device. Dtypes and formats are
the numbers of ge::DataType and ge::Format, which are also ACL's.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .definition import Attribute, Definition
from .host_calls import Reply, Request

_ABSENT, _VALUE, _LIST = range(3)
_ELEMENTS = {"bool": "?", "int": "i8", "float": "f4"}


class Tensor(NamedTuple):
    """What a host function can learn of a tensor."""

    dtype: int
    shape: tuple[int, ...]
    format: int = 2
    #: The bytes of an input that is on the host. Without them, a function that reads it fails.
    values: bytes | None = None
    #: Only for a view that the kernel gets as it is. In elements.
    strides: tuple[int, ...] = ()
    offset: int = 0


#: For each input or output of the definition, its tensors. One that is absent has none.
Tensors = Sequence[Sequence[Tensor]]


class Inferred(NamedTuple):
    """What the project says of one output tensor, by its functions or by ``Follow``."""

    #: None where it says nothing. An unknown dimension is negative.
    shape: tuple[int, ...] | None
    dtype: int | None
    #: From InferShapeRange, which runs only if a dimension is unknown.
    max_shape: tuple[int, ...] | None


class Tiling(NamedTuple):
    """What a tiling function has decided."""

    key: int
    blocks: int
    #: As the function set them, so the first includes the system's part. There may be none.
    workspaces: tuple[int, ...]
    dynamic_ub_size: int
    data: bytes

    @property
    def workspace_size(self) -> int:
        """The bytes of all workspaces."""
        return sum(self.workspaces)


class TilingField(NamedTuple):
    """A field of a class from ``BEGIN_TILING_DATA_DEF``."""

    name: str
    #: The type as it was written. For a struct, that of the struct.
    type: str
    offset: int
    #: NumPy's name for an element, such as "u4", or "" for a struct.
    dtype: str
    #: None unless it is an array.
    length: int | None
    struct: TilingClass | None
    #: Whether it only fills a gap. CANN declares it in the kernel's struct too.
    is_padding: bool


class TilingClass(NamedTuple):
    """A class from ``BEGIN_TILING_DATA_DEF``."""

    name: str
    size: int
    fields: tuple[TilingField, ...]


class ValueInputs(NamedTuple):
    """The IR indices of the inputs whose values are read, by ``ValueDepend`` or ``IMPL_OP``."""

    inference: frozenset[int]
    tiling: frozenset[int]


def infer(
    library: Path,
    definition: Definition,
    soc: str,
    inputs: Tensors,
    attributes: Sequence[Any],
    output_counts: Sequence[int] | None = None,
) -> list[list[Inferred]]:
    """Return an entry for each tensor of each output, of which there is one unless said otherwise.

    `attributes` has a value for each of the definition's. Raises AclError with status 561001.
    """
    counts = [1] * len(definition.outputs) if output_counts is None else output_counts
    outputs = [[Tensor(dtype=28, shape=())] * count for count in counts]  # DT_UNDEFINED
    request = _call(library, definition, soc, inputs, outputs, attributes)
    reply = request.send("Infer", f"The inference of {definition.type}")
    return [[_inferred(reply) for _ in range(count)] for count in counts]


def tile(
    library: Path,
    definition: Definition,
    soc: str,
    inputs: Tensors,
    outputs: Tensors,
    attributes: Sequence[Any],
) -> Tiling:
    """Return the tiling of a call, from the cache that the generated API uses too.

    Raises AclError with status 561002.
    """
    request = _call(library, definition, soc, inputs, outputs, attributes)
    reply = request.send("Tile", f"The tiling of {definition.type}")
    key, blocks = reply.number() % 2**64, reply.number()
    workspaces = tuple(size % 2**64 for size in reply.numbers())
    return Tiling(key, blocks, workspaces, reply.number(), reply.bytes())


def value_inputs(library: Path, definition: Definition, soc: str) -> ValueInputs:
    """Return which inputs need their `values`."""
    request = Request(library).text(definition.type).text(soc)
    reply = request.send("ValueInputs", f"Reading {definition.type}")
    return ValueInputs(frozenset(reply.numbers()), frozenset(reply.numbers()))


def tiling_classes(library: Path) -> dict[str, TilingClass]:
    """Return the classes by the names that they are registered for: Op, Op_1 or StructOp."""
    reply = Request(library).send("TilingClasses", "Reading the tiling classes")
    return {reply.text(): _tiling_class(reply) for _ in range(reply.number())}


def _call(
    library: Path,
    definition: Definition,
    soc: str,
    inputs: Tensors,
    outputs: Tensors,
    attributes: Sequence[Any],
) -> Request:
    """Write a call as native/emulator/project/host/messages.cpp reads it."""
    request = Request(library).text(definition.type).text(soc)
    for side in (inputs, outputs):
        request.number(len(side))
        for tensors in side:
            request.number(len(tensors))
            for each in tensors:
                request.number(each.dtype, each.format).numbers(each.shape)
                request.number(each.values is not None)
                if each.values is not None:
                    request.bytes(each.values)
                request.numbers(each.strides).number(each.offset)
    request.number(len(attributes))
    for attribute, value in zip(definition.attributes, attributes, strict=True):
        _write_attribute(request, attribute, value)
    return request


def _write_attribute(request: Request, attribute: Attribute, value: Any) -> None:
    if value is None:
        request.number(_ABSENT, 1).bytes(b"")
    elif attribute.type == "str":
        request.number(_VALUE, 1).text(value)
    else:
        dtype = np.dtype(_ELEMENTS[attribute.type.removeprefix("list_")])
        request.number(_LIST if attribute.type.startswith("list_") else _VALUE)
        with np.errstate(over="ignore"):  # A double becomes infinite, as it does in C.
            request.number(dtype.itemsize).bytes(np.array(value, dtype).tobytes())


def _inferred(reply: Reply) -> Inferred:
    shape = reply.numbers() if reply.number() else None
    dtype = reply.number() if reply.number() else None
    return Inferred(shape, dtype, reply.numbers() if reply.number() else None)


def _tiling_class(reply: Reply) -> TilingClass:
    name, size = reply.text(), reply.number()
    return TilingClass(name, size, tuple(_tiling_field(reply) for _ in range(reply.number())))


def _tiling_field(reply: Reply) -> TilingField:
    name, written, offset = reply.text(), reply.text(), reply.number()
    kind, size, length = chr(reply.number()), reply.number(), reply.number()
    if kind == "S":
        return TilingField(name, written, offset, "", None, _tiling_class(reply), False)
    dtype = "u1" if kind == "P" else f"{kind}{size}"
    return TilingField(
        name, written, offset, dtype, None if length < 0 else length, None, kind == "P"
    )
