"""The shapes and dtypes of a call's outputs, from the project's inference or from `out`."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import BAD_OPERATOR_ARGUMENT, AclError, InvalidArgumentError, UnsupportedError
from . import columns, host
from .columns import Typed
from .definition import Definition, Parameter
from .host import Inferred, Tensor

_MOST_LIST_MEMBERS = 256
_WRONG_INFERENCE = (
    "The outputs' dtypes are from the project's InferDataType, which CANN's generated API never "
    "runs. Correct that function, or pass out="
)

Side = tuple[tuple[Tensor, ...], ...]
#: For each output, the tensors that `out` has for it. None where they are to be inferred.
Given = tuple[tuple[Tensor, ...] | None, ...]


class Host(NamedTuple):
    """An operator's host functions, for one chip."""

    library: Path
    definition: Definition
    soc: str


def output_tensors(
    code: Host, inputs: Side, attributes: tuple[Any, ...], given: Given, column: int
) -> Side:
    """Return the tensors of each output. `column` is the first that fits the arguments."""
    definition = code.definition
    inferred = _infer(code, inputs, attributes, given)
    types = [Typed(each[0].dtype) if each else None for each in inputs]
    for found, out in zip(inferred, given, strict=True):
        dtype = out[0].dtype if out else found[0].dtype if found and out is None else None
        types.append(None if dtype is None else Typed(dtype))
    # An inference that the definition contradicts is refused here, as stage one would.
    if any(types[len(inputs) :]):
        column = columns.match(definition, types, _WRONG_INFERENCE)
    outputs = []
    for parameter, found, out in zip(definition.outputs, inferred, given, strict=True):
        if out is not None:
            for tensor, each in zip(out, found, strict=True):
                _require_shape(definition, parameter, tensor.shape, each)
            outputs.append(out)
        elif parameter.kind == "optional" and found[0].shape is None:
            outputs.append(())
        else:
            outputs.append(tuple(_tensor(definition, parameter, column, each) for each in found))
    return tuple(outputs)


def _infer(
    code: Host, inputs: Side, attributes: Sequence[Any], given: Given
) -> list[list[Inferred]]:
    library, definition, soc = code
    counts = [1 if out is None else len(out) for out in given]
    lists = [
        number
        for number, each in enumerate(definition.outputs)
        if each.kind == "dynamic" and given[number] is None
    ]
    if lists == [len(counts) - 1]:
        # No definition says how long a list of outputs is, but the inference may fill just those.
        with contextlib.suppress(AclError):
            room = [*counts[:-1], _MOST_LIST_MEMBERS]
            *others, last = host.infer(library, definition, soc, inputs, attributes, room)
            filled = [each for each in last if each.shape is not None]
            if 0 < len(filled) < _MOST_LIST_MEMBERS:
                return [*others, filled]
    pairs = zip(definition.inputs, inputs, strict=True)
    length = next((len(tensors) for each, tensors in pairs if each.kind == "dynamic"), None)
    for number in lists:
        if length is None:
            raise _not_inferred(definition, definition.outputs[number], "how many arrays")
        counts[number] = length
    return host.infer(library, definition, soc, inputs, attributes, counts)


def _tensor(definition: Definition, parameter: Parameter, column: int, found: Inferred) -> Tensor:
    shape = found.shape
    if shape is not None and min(shape, default=0) < 0 and parameter.shape_depends_on_compute:
        shape = found.max_shape
    if shape is None or min(shape, default=0) < 0:
        raise _not_inferred(definition, parameter, "which shape")
    is_own = parameter.kind == "dynamic" and found.dtype is not None
    return Tensor(found.dtype or 0 if is_own else parameter.dtypes[column], shape)


def _require_shape(
    definition: Definition, parameter: Parameter, shape: tuple[int, ...], found: Inferred
) -> None:
    """Refuse an array that the kernel might overrun, or fill only in part."""
    wanted = found.shape
    if parameter.in_place is not None or wanted is None or min(wanted, default=0) < 0:
        return
    if shape == wanted or math.prod(shape) == math.prod(wanted) == 1:
        return
    if parameter.shape_depends_on_compute and math.prod(shape) >= math.prod(wanted):
        return
    raise InvalidArgumentError(
        f"out has shape {shape} for {parameter.name}, but {definition.type} infers {wanted}. Pass "
        "an array of that shape. If the inference is wrong, aclnn.call does not run it",
        code=BAD_OPERATOR_ARGUMENT,
    )


def _not_inferred(definition: Definition, parameter: Parameter, what: str) -> UnsupportedError:
    return UnsupportedError(
        f"the inference of {definition.type} does not tell {what} its output {parameter.name} has; "
        "allocate it, and pass it as out="
    )
