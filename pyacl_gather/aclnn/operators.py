"""The operators that can be called, and the checks that stage one does not make."""

from __future__ import annotations

import functools
import reprlib
from collections.abc import Sequence
from typing import Any

from .._toolkit.extension import ffi, lib
from ..array.device_array import DeviceArray
from ..array.view import View
from ..errors import (
    BAD_OPERATOR_ARGUMENT,
    NULL_OPERATOR_ARGUMENT,
    ArgumentTypeError,
    InvalidArgumentError,
    UnsupportedError,
)
from ..runtime import core
from ..runtime.arguments import as_int
from ..runtime.device import Device, mixed_devices
from ..runtime.lifecycle import running

READ, WRITTEN, INTEGER = "r", "w", "i"

# The parameters of stage one, without the two results that end each list.
_PROTOTYPES = {"aclnnGather": {"self": READ, "dim": INTEGER, "index": READ, "out": WRITTEN}}


class Signature:
    """The parameters of an operator or a kernel, each with its kind."""

    def __init__(self, parameters: dict[str, str]) -> None:
        self.parameters = parameters
        self.tensor_names = [each for each, kind in parameters.items() if kind != INTEGER]
        self._written = [
            number for number, each in enumerate(self.tensor_names) if parameters[each] == WRITTEN
        ]

    def check(self, tensors: Sequence[View]) -> Device:
        """Return the tensors' one device. Refuse an output that overlaps anything."""
        device = tensors[0].block.device
        for tensor in tensors:
            if tensor.block.device._id != device._id:
                name = self.tensor_names[tensors.index(tensor)]
                raise mixed_devices(self.tensor_names[0], device, name, tensor.block.device)
        for number in self._written:
            out = tensors[number]
            if out.layout.repeats_elements:
                raise overlap_error(self.tensor_names[number], "itself, being a broadcast view")
            for other, tensor in enumerate(tensors):
                if tensor.block is out.block and other != number and out.overlaps(tensor):
                    raise overlap_error(self.tensor_names[number], self.tensor_names[other])
        return device


class Operator(Signature):
    """An operator's two C functions and its parameters."""

    def __init__(self, name: str, parameters: dict[str, str]) -> None:
        super().__init__(parameters)
        self.name = name
        toolkit = running()._toolkit
        stage_one = f"{name}GetWorkspaceSize"
        self.native = ffi.new(
            "pg_operator*",
            {
                "name": lib.pg_intern(name.encode()),
                "stage_one_name": lib.pg_intern(stage_one.encode()),
                "stage_one": toolkit.operator_function(stage_one),
                "stage_two": toolkit.operator_function(name),
                "kinds": lib.pg_intern("".join(parameters.values()).encode()),
            },
        )

    def convert(self, args: Sequence[object]) -> tuple[list[View], list[int]]:
        """Split arguments that are in the C order into tensors and integers."""
        if len(args) != len(self.parameters):
            raise ArgumentTypeError(
                f"{self.name} takes {len(self.parameters)} arguments "
                f"({', '.join(self.parameters)}), but got {len(args)}"
            )
        tensors, integers = [], []
        for (name, kind), value in zip(self.parameters.items(), args, strict=True):
            if kind == INTEGER:
                integers.append(as_int64(value, name))
            else:
                tensors.append(as_tensor(value, name))
        return tensors, integers

    def launch(self, tensors: Sequence[View], integers: list[int], stream: Any) -> None:
        """Run both stages on checked tensors. `stream` is a native handle."""
        natives = [tensor.native for tensor in tensors]
        device_id, label = tensors[0].block.device._id, core.label(self.name)
        try:
            core.call(
                lib.pg_operator_call, self.native, device_id, natives, integers, stream, label
            )
        except InvalidArgumentError as error:
            self.add_arguments(error, tensors, integers)
            raise

    def add_arguments(
        self, error: InvalidArgumentError, tensors: Sequence[View], integers: Sequence[int]
    ) -> None:
        """Add the arguments to stage one's refusal, because CANN's own text may omit them."""
        values = {True: iter(integers), False: iter(tensors)}
        listed = (
            f"{name}={next(values[kind == INTEGER])}" for name, kind in self.parameters.items()
        )
        error.args = (f"{error.args[0]}\n  The call was {self.name}({', '.join(listed)}).",)


@functools.cache
def _load(name: str) -> Operator:
    return Operator(name, _PROTOTYPES[name])


def find_operator(name: str) -> Operator:
    """Return the operator with this C name."""
    if not isinstance(name, str):
        raise ArgumentTypeError(f"name is {reprlib.repr(name)}; pass one such as 'aclnnGather'")
    if name not in _PROTOTYPES:
        raise UnsupportedError(
            f"{name!r} is not an operator that this package can call; it knows "
            + ", ".join(_PROTOTYPES)
        )
    return _load(name)


def as_int64(value: object, name: str) -> int:
    """Return an integer parameter."""
    number = value if type(value) is int else as_int(value, name, BAD_OPERATOR_ARGUMENT)
    if not -(2**63) <= number < 2**63:
        raise InvalidArgumentError(
            f"{name} is {number}, which does not fit in 64 bits", code=BAD_OPERATOR_ARGUMENT
        )
    return number


def as_tensor(value: object, name: str) -> View:
    """Return a tensor parameter."""
    if isinstance(value, DeviceArray):
        return value._open()
    require_present(value, name)
    raise ArgumentTypeError(
        f"{name} is a {type(value).__name__}; pass a DeviceArray, such as asarray({name})",
        code=BAD_OPERATOR_ARGUMENT,
    )


def require_present(value: object, name: str) -> None:
    """Refuse None, with the code that stage one has for a null tensor."""
    if value is None:
        raise InvalidArgumentError(f"{name} is None; pass an array", code=NULL_OPERATOR_ARGUMENT)


def overlap_error(name: str, other: str) -> InvalidArgumentError:
    """Build the error for an output that shares memory."""
    return InvalidArgumentError(
        f"{name} overlaps {other}, which would make the result undefined; pass a separate array",
        code=BAD_OPERATOR_ARGUMENT,
    )
