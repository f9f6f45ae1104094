"""The inputs, outputs and attributes of a call, checked against the operator's definition."""

from __future__ import annotations

import keyword
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._opcall.values import VALUE_TYPES, members, require_present
from ..array.device_array import DeviceArray, unwrapped
from ..array.host import as_host
from ..array.transfer import readable
from ..errors import BAD_OPERATOR_ARGUMENT, ArgumentTypeError, ClosedError, InvalidArgumentError
from ..runtime.dtypes import acl_code, device_dtype, require_no_records
from ..runtime.streams import StreamLike
from . import columns
from .definition import Attribute, Definition, Parameter

_C_TYPES = {
    "bool": "bool",
    "int": "int64_t",
    "float": "float",
    "str": "char*",
    **{f"list_{each}": f"acl{each.title()}Array*" for each in ("bool", "int", "float")},
}
_PYTHON_TYPES: dict[str, type] = {"bool": bool, "int": int, "float": float}


class Operand(NamedTuple):
    """One tensor of an input."""

    array: DeviceArray | NDArray[Any]
    #: Its elements, if the project's host code reads them.
    values: NDArray[Any] | None
    #: Whether it came as Python numbers, which take the dtype that the definition has.
    is_untyped: bool

    @property
    def dtype(self) -> int:
        """The number of its aclDataType."""
        code = acl_code(self.array.dtype)
        assert code is not None
        return code


#: For each input of the definition, its tensors. One that is absent has none.
Inputs = list[list[Operand]]
#: For each output, its arrays. None where `out` leaves it to the inference.
Outputs = list[list[Operand] | None]


def read_inputs(
    definition: Definition, given: Sequence[object], are_read: frozenset[int], stream: StreamLike
) -> Inputs:
    """Return the inputs. Those with a number in `are_read` are downloaded if need be."""
    parameters = definition.inputs
    missing = [each.name for each in parameters[len(given) :] if each.kind != "optional"]
    if missing or len(given) > len(parameters):
        names = ", ".join(each.name for each in parameters)
        raise ArgumentTypeError(
            f"{definition.type} takes the inputs ({names}), but got {len(given)}. Attributes, "
            "out and stream go by keyword"
        )
    padded = [*given, *[None] * (len(parameters) - len(given))]
    return [
        _operands(parameter, value, number in are_read, stream)
        for number, (parameter, value) in enumerate(zip(parameters, padded, strict=True))
    ]


def _operands(
    parameter: Parameter, value: object, is_read: bool, stream: StreamLike
) -> list[Operand]:
    if value is None and parameter.kind == "optional":
        return []
    is_list = parameter.kind == "dynamic" and parameter.form == "tensor"
    named = members(value, parameter.name, "arrays") if is_list else {parameter.name: value}
    return [_operand(parameter, each, name, is_read, stream) for name, each in named.items()]


def _operand(
    parameter: Parameter, value: object, name: str, is_read: bool, stream: StreamLike
) -> Operand:
    require_present(value, name)
    array = value if isinstance(value, DeviceArray) else unwrapped(value, stream)
    is_untyped = not hasattr(array, "dtype")
    if isinstance(array, DeviceArray):
        if array.is_closed:
            raise ClosedError(f"{name}: {array._closed_error()}")
        require_no_records(array.dtype, name)
    elif parameter.in_place is not None:
        raise ArgumentTypeError(
            f"{name} is a {type(value).__name__}, but the operator changes it in place; pass a "
            f"DeviceArray, such as asarray({name})",
            code=BAD_OPERATOR_ARGUMENT,
        )
    else:
        array = as_host(array, name, None)
        array = array.astype(device_dtype(array.dtype, f"the dtype of {name}"), copy=False)
        if is_untyped and not array.size:
            # NumPy takes [] for floats, but it fits any column.
            array = array.astype(columns.numpy_dtype(parameter.dtypes[0], name))
    rank = {"scalar": 0, "scalar_list": 1}.get(parameter.form, array.ndim)
    if array.ndim != rank:
        raise InvalidArgumentError(
            f"{name} has shape {array.shape}; pass {'a list of numbers' if rank else 'a number'}",
            code=BAD_OPERATOR_ARGUMENT,
        )
    values = None
    if is_read or parameter.form != "tensor":
        values = array.numpy() if isinstance(array, DeviceArray) else readable(array)
    return Operand(array, values, is_untyped)


def read_out(definition: Definition, out: object, inputs: Inputs, stream: StreamLike) -> Outputs:
    """Return the arrays that `out` has, and those that are changed in place."""
    parameters = definition.outputs
    if out is None or (len(parameters) == 1 and not _is_tuple_of_one(out, parameters[0])):
        entries: Sequence[object] = [out] * len(parameters)
    elif isinstance(out, tuple | list) and len(out) == len(parameters):
        entries = out
    else:
        names = ", ".join(each.name for each in parameters)
        raise ArgumentTypeError(
            f"out is {reprlib.repr(out)}, but {definition.type} has the outputs ({names}); pass a "
            "tuple with an array for each",
            code=BAD_OPERATOR_ARGUMENT,
        )
    given: Outputs = []
    for each, entry in zip(parameters, entries, strict=True):
        if each.in_place is not None and (changed := inputs[each.in_place]):
            if entry is not None and entry is not changed[0].array:
                raise ArgumentTypeError(
                    f"out has another array for {each.name}, but {definition.type} changes that "
                    "input in place; pass the input itself, or None",
                    code=BAD_OPERATOR_ARGUMENT,
                )
            given.append(changed)
        elif entry is None:
            given.append([] if out is not None and each.kind == "optional" else None)
        else:
            listed = members(entry, "out", "arrays").values() if each.kind == "dynamic" else [entry]
            given.append([_output(each.name, array, stream) for array in listed])
    return given


def _is_tuple_of_one(out: object, parameter: Parameter) -> bool:
    return parameter.kind != "dynamic" and isinstance(out, tuple)


def _output(name: str, value: object, stream: StreamLike) -> Operand:
    array = value if isinstance(value, DeviceArray) else unwrapped(value, stream)
    if not isinstance(array, DeviceArray | np.ndarray):
        raise not_on_device(name, array)
    return Operand(array, None, False)


def not_on_device(name: str, value: object) -> ArgumentTypeError:
    """Build the error for an output that a kernel cannot write."""
    return ArgumentTypeError(
        f"out is a {type(value).__name__} for {name}; pass a DeviceArray, such as one from empty()",
        code=BAD_OPERATOR_ARGUMENT,
    )


def keyword_of(attribute: Attribute) -> str:
    """Return the keyword for an attribute: its name, with an underscore if that is taken."""
    is_taken = attribute.name in ("out", "stream") or keyword.iskeyword(attribute.name)
    return attribute.name + "_" * is_taken


def read_attributes(definition: Definition, given: Mapping[str, object]) -> tuple[Any, ...]:
    """Return a hashable value for each attribute of the definition."""
    rest, values = dict(given), []
    for each in definition.attributes:
        value = rest.pop(keyword_of(each), None)
        value = rest.pop(each.name, None) if value is None else value
        values.append(each.default if value is None else _attribute(each, value))
        if value is None and each.is_required and not rest.keys() - _keywords(definition):
            raise ArgumentTypeError(
                f"{definition.type} needs the attribute {each.name}; pass {keyword_of(each)}=..."
            )
    if rest:
        known = ", ".join(_keywords(definition)) or "none"
        name, value = rest.popitem()
        raise ArgumentTypeError(
            f"{definition.type} has no attribute {name!r}, which was given {reprlib.repr(value)}. "
            f"Its attributes are: {known}. Inputs go by position"
        )
    return tuple(values)


def _keywords(definition: Definition) -> list[str]:
    return list(map(keyword_of, definition.attributes))


def _attribute(attribute: Attribute, value: Any) -> Any:
    if attribute.type == "int" and isinstance(value, type | np.dtype):
        return VALUE_TYPES["aclDataType"].encode(value, attribute.name)[0]
    VALUE_TYPES[_C_TYPES[attribute.type]].encode(value, attribute.name)
    if attribute.type == "str":
        return value if isinstance(value, str) else value.decode(errors="replace")
    plain = _PYTHON_TYPES[attribute.type.removeprefix("list_")]
    return tuple(map(plain, value)) if attribute.type.startswith("list_") else plain(value)
