"""From the arguments of an `Operator` to those of its generated API, and to its results."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from operator import is_
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .._opcall.compiled import CompiledOperator
from .._opcall.values import ExactScalar
from .._toolkit.extension import fast_path, ffi
from ..aclnn.plans import call_operator
from ..array.device_array import DeviceArray
from ..array.host import as_host
from ..runtime.streams import StreamLike, device_for
from ..runtime.tensors import takes_tensors
from ..runtime.view import blank_view
from . import columns, generated_api, host, table
from .arguments import Inputs, Operand, Outputs, read_attributes, read_inputs, read_out
from .columns import Typed, numpy_dtype
from .definition import Definition, Parameter
from .host import Tensor
from .results import Host, Side, output_tensors
from .staging import Staging

_ARRAY_DTYPES: dict[str, type[np.generic]] = {
    "int": np.int64,
    "float": np.float32,
    "bool": np.bool_,
}


class _Call(NamedTuple):
    inputs: Inputs
    attributes: tuple[Any, ...]
    given: Outputs
    outputs: Side


class Caller:
    """Makes the calls of one operator."""

    def __init__(
        self, library: Path, definition: Definition, forms: Mapping[str, CompiledOperator], soc: str
    ) -> None:
        self._library, self._definition, self._forms = library, definition, forms
        self._soc = soc
        self._read = host.value_inputs(library, definition, soc)
        version = generated_api.versions(definition)[-1]
        self._api = generated_api.api_name(definition, version)
        self._parameters = generated_api.parameters(definition, version)
        self._tensor_parameters = generated_api.parameters(definition, version, tensor_form=True)
        code = Host(library, definition, soc)
        self._outputs = functools.lru_cache(256)(functools.partial(output_tensors, code))

    def tile(
        self, args: Sequence[object], out: object, attributes: Mapping[str, object]
    ) -> tuple[int, host.Tiling]:
        """Return a call's column and tiling, from what stage one would give the function."""
        definition, call = self._definition, self._prepare(args, out, None, attributes)
        inputs = call.inputs
        as_arrays = self._takes_arrays(inputs)
        types = _types(inputs)
        for number, each in enumerate(definition.inputs):
            if as_arrays and each.host_array and inputs[number]:
                array = np.asarray(inputs[number][0].values, _ARRAY_DTYPES[each.host_array])
                inputs[number] = [Operand(array.reshape(-1), array.reshape(-1), True)]
                types[number] = Typed(inputs[number][0].dtype, converts=True)
        types += (Typed(each[0].dtype) if each else None for each in call.outputs)
        column = columns.match(definition, types)
        typed = _side(definition, _converted(definition, inputs, column), self._read.tiling, column)
        outputs = [
            [tensor._replace(format=each.formats[column]) for tensor in tensors]
            for each, tensors in zip(definition.outputs, call.outputs, strict=True)
        ]
        return column, host.tile(
            self._library, definition, self._soc, typed, outputs, call.attributes
        )

    @takes_tensors
    def call(
        self, args: Sequence[object], out: object, stream: StreamLike, named: Mapping[str, object]
    ) -> Any:
        """Queue the operator, and return its results."""
        definition, call = self._definition, self._prepare(args, out, stream, named)
        as_arrays = self._takes_arrays(call.inputs)
        operands = [each for side in (*call.inputs, *call.given) for each in side or ()]
        arrays = (each.array for each in operands if isinstance(each.array, DeviceArray))
        device = next((each.device for each in arrays), None) or device_for(stream)
        staging = Staging(device, stream)
        inputs = [
            tensors if _is_on_host(each, as_arrays) else list(map(staging.readable, tensors))
            for each, tensors in zip(definition.inputs, call.inputs, strict=True)
        ]
        results, outputs = staging.outputs(definition, call.given, call.outputs, inputs)
        parameters = self._parameters if as_arrays else self._tensor_parameters
        values = [
            call.attributes[each.attribute]
            if each.attribute is not None
            else _c_value(definition.inputs[each.input], inputs[each.input], as_arrays)
            if each.input is not None
            else _one_or_list(definition.outputs[each.output or 0], outputs[each.output or 0])
            for each in parameters
        ]
        lent = {
            each.array._open().address: each.values.tobytes()
            for number in self._read.tiling
            for each in inputs[number]
            if isinstance(each.array, DeviceArray)
            and each.values is not None
            and not _is_on_host(definition.inputs[number], as_arrays)
        }
        operator = self._forms[self._api if as_arrays else f"{self._api}Tensor"]
        trim = any(each.shape_depends_on_compute for each in definition.outputs)
        trimmed = _launch(operator, values, stream, trim, lent)
        staging.copy_back()
        for each in parameters:
            if trimmed and each.output is not None and each.name in trimmed:
                results[each.output] = [_shaped(results[each.output][0], trimmed[each.name])]
        found = tuple(map(_one_or_list, definition.outputs, results))
        if not (staging.has_copied or self._read.inference or self._read.tiling):
            self._remember(operator, values, (args, (*named.items(),), out), found)
        return found[0] if len(found) == 1 else found

    def _remember(
        self,
        operator: CompiledOperator,
        values: list[Any],
        key: tuple[object, object, object],
        found: tuple[Any, ...],
    ) -> None:
        """Let the fast path repeat a call, if its results are new arrays or just what `out` is."""
        out, blanks = key[-1], None
        if not operator.can_repeat(values) or not all(isinstance(a, DeviceArray) for a in found):
            return
        if out is None:
            blanks = [(blank_view(each.shape, each.dtype), each.dtype) for each in found]
        elif out is not found[0] and not (
            len(found) > 1 and type(out) is tuple and all(map(is_, out, found))
        ):
            return
        words = operator.convert(values).values
        fast_path.remember(self, operator.name, operator.native, words, blanks, ffi.NULL, *key)

    def _prepare(
        self, args: Sequence[object], out: object, stream: StreamLike, named: Mapping[str, object]
    ) -> _Call:
        definition, read = self._definition, self._read
        attributes = read_attributes(definition, named)
        inputs = read_inputs(definition, args, read.inference | read.tiling, stream)
        given = read_out(definition, out, inputs, stream)
        column = columns.match(definition, [*_types(inputs), *_types(given)])
        inputs = _converted(definition, inputs, column)
        tensors = _side(definition, inputs, read.inference | read.tiling, column)
        known = tuple(
            None if each is None else tuple(Tensor(o.dtype, o.array.shape) for o in each)
            for each in given
        )
        return _Call(inputs, attributes, given, self._outputs(tensors, attributes, known, column))

    def _takes_arrays(self, inputs: Inputs) -> bool:
        """Return whether the API's host arrays, which are flat, can hold the inputs' values."""
        pairs = zip(self._definition.inputs, inputs, strict=True)
        return all(o.array.ndim <= 1 for each, tensors in pairs if each.host_array for o in tensors)


def _launch(
    operator: CompiledOperator,
    values: list[Any],
    stream: StreamLike,
    trim: bool,
    lent: Mapping[int, bytes],
) -> dict[str, DeviceArray] | None:
    if lent:
        with table.host_values(lent):
            # With `trim` no call is remembered, which would skip the tiling of new values.
            return call_operator(operator, operator, values, stream, trim=True)
    if trim or fast_path.repeat(operator, stream, *values) is None:
        return call_operator(operator, operator, values, stream, trim)
    return None


def _types(side: Sequence[Sequence[Operand] | None]) -> list[Typed | None]:
    return [Typed(each[0].dtype, each[0].is_untyped) if each else None for each in side]


def _converted(definition: Definition, inputs: Inputs, column: int) -> Inputs:
    """Give Python numbers the dtypes of the column."""

    def convert(parameter: Parameter, operand: Operand) -> Operand:
        if not operand.is_untyped:
            return operand
        dtype = numpy_dtype(parameter.dtypes[column], parameter.name)
        numbers = np.asarray(operand.array)
        array = as_host(numbers.tolist(), parameter.name, dtype).reshape(numbers.shape)
        return Operand(array, None if operand.values is None else array, False)

    pairs = zip(definition.inputs, inputs, strict=True)
    return [[convert(each, operand) for operand in tensors] for each, tensors in pairs]


def _side(definition: Definition, inputs: Inputs, are_read: frozenset[int], column: int) -> Side:
    def tensor(number: int, operand: Operand) -> Tensor:
        parameter, values = definition.inputs[number], operand.values
        has_values = values is not None and (number in are_read or parameter.form != "tensor")
        data = values.tobytes() if values is not None and has_values else None
        return Tensor(operand.dtype, operand.array.shape, parameter.formats[column], data)

    return tuple(tuple(tensor(n, each) for each in tensors) for n, tensors in enumerate(inputs))


def _is_on_host(parameter: Parameter, as_arrays: bool) -> bool:
    return parameter.form != "tensor" or (as_arrays and parameter.host_array is not None)


def _c_value(parameter: Parameter, operands: list[Operand], as_arrays: bool) -> Any:
    if not operands or not _is_on_host(parameter, as_arrays):
        return _one_or_list(parameter, [each.array for each in operands])
    values = np.asarray(operands[0].values).reshape(-1)
    if parameter.form == "tensor":
        return values.tolist()
    scalars = [ExactScalar(each) for each in values]
    return scalars[0] if parameter.form == "scalar" else scalars


def _one_or_list(parameter: Parameter, arrays: Sequence[Any]) -> Any:
    return list(arrays) if parameter.kind == "dynamic" else arrays[0] if arrays else None


def _shaped(result: DeviceArray, trimmed: DeviceArray) -> DeviceArray:
    """Return the part of a result that the operator has filled."""
    return result if trimmed.shape == result.shape else trimmed
