"""An operator's ``OpDef`` as it holds for one chip, read from the project's host library."""

from __future__ import annotations

import ctypes
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .._toolchain import operator_host
from ..errors import CompileError


@dataclass(frozen=True)
class Parameter:
    """An input or an output."""

    name: str
    kind: Literal["required", "optional", "dynamic"]
    #: One for each column: numbers of ge::DataType and ge::Format, which are also ACL's.
    dtypes: tuple[int, ...]
    formats: tuple[int, ...]
    form: Literal["tensor", "scalar", "scalar_list"] = "tensor"
    #: To(): a scalar is converted to the dtype of this input, or else to this dtype.
    to_input: int | None = None
    to_dtype: int | None = None
    value_depend: Literal["optional", "required"] | None = None
    #: The array in which the API takes those values. Without one it takes a tensor.
    host_array: Literal["int", "float", "bool"] | None = None
    auto_contiguous: bool = False
    ignore_contiguous: bool = False
    version: int = 0
    #: The output of this input's name, or the input of this output's name: both are one tensor.
    in_place: int | None = None
    #: Follow(): the input whose shape or dtype an output has, if no function infers it.
    follows_shape: int | None = None
    follows_dtype: int | None = None
    has_init_value: bool = False
    shape_depends_on_compute: bool = False


@dataclass(frozen=True)
class Attribute:
    """An attribute. The default of a list is a tuple."""

    name: str
    type: Literal["bool", "float", "int", "str", "list_bool", "list_float", "list_int"]
    is_required: bool
    default: Any
    version: int = 0


@dataclass(frozen=True)
class Definition:
    """An operator, with its lists of dtypes and formats expanded into columns."""

    type: str
    inputs: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]
    attributes: tuple[Attribute, ...]
    #: Every name given to AddConfig, in lower case and sorted. Without any, only `type` is set.
    chips: tuple[str, ...]
    #: The one that the rest is for: that asked for or, if the operator does not name it, the first.
    chip: str
    columns: int
    #: For each column, the one whose kernel it runs: itself, or as DataTypeForBinQuery and
    #: FormatForBinQuery say.
    kernel_columns: tuple[int, ...]
    #: The kernel's file without ".cpp", and its function.
    kernel_file: str
    kernel_function: str
    #: The flags and ExtendCfgInfo of the chip's OpAICoreConfig, by CANN's keys.
    settings: Mapping[str, str] = field(default_factory=dict, hash=False)
    #: Why CANN would generate no API, if so. It builds such an operator only if it has its own.
    api_problem: str = ""


def read_definitions(library: Path, chip: str) -> list[Definition]:
    """Return the operators that a host library has given to OP_ADD."""
    describe = ctypes.CDLL(str(operator_host.runtime())).pyaclEmuDescribeOperators
    describe.restype = ctypes.c_char_p
    found = json.loads(os.fsdecode(describe(os.fsencode(library.absolute()), chip.encode())))
    if isinstance(found, str):
        raise CompileError(found)
    return [_definition(each) for each in found]


def _definition(fields: dict[str, Any]) -> Definition:
    for side in ("inputs", "outputs"):
        fields[side] = [Parameter(**_frozen(each)) for each in fields[side]]
    fields["attributes"] = [_attribute(each) for each in fields["attributes"]]
    return Definition(**_frozen(fields))


def _attribute(fields: dict[str, Any]) -> Attribute:
    kind, values = fields["type"], fields["default"]
    if kind.endswith("float"):
        # The shortest decimal of each, so that 0.1f reads 0.1.
        values = [float(str(each)) for each in np.array(values, np.uint32).view(np.float32)]
    elif kind.endswith("bool"):
        values = [bool(each) for each in values]
    fields["default"] = values[0] if kind in ("bool", "float", "int") else values
    return Attribute(**_frozen(fields))


def _frozen(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(each) if isinstance(each, list) else each for key, each in fields.items()}
