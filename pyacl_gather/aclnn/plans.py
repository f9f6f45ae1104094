"""Plan an operator once and launch it many times, or do both in one call."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import Any, Literal, overload

from .._opcall.compiled import find_by_name
from .._opcall.operators import Operator, Tensors
from .._opcall.roles import TENSOR_LIST, WRITTEN, overlap_error
from .._opcall.values import NUMBER, VALUE_TYPES
from .._toolkit.extension import fast_path, ffi, lib
from ..array.device_array import DeviceArray
from ..array.ops.index_rules import NO_RULE
from ..errors import BAD_OPERATOR_ARGUMENT, ArgumentTypeError, InvalidArgumentError
from ..runtime import core
from ..runtime.device import Device, mixed_devices
from ..runtime.layout import Layout
from ..runtime.memory import Block, DeviceBuffer, DeviceMemory
from ..runtime.streams import StreamLike, device_for, native_stream
from ..runtime.tensors import HeldTensors, takes_tensors
from ..runtime.view import View

_WORKSPACE_ALIGNMENT = 32

#: A call's arrays by the names of their C parameters, such as ``out``, or ``outs[0]`` in a list.
Trimmed = dict[str, DeviceArray]


class Plan(core.NativeObject):
    """An operator after stage one. It keeps its arrays' memory alive, and works on any thread."""

    __slots__ = ("_device", "_held", "_operator", "_rebinding", "_tensors")

    @takes_tensors
    def __init__(self, name: str, *args: object) -> None:
        self._operator = operator = find_by_name(name)
        self._tensors, values = operator.convert(args)
        self._device = operator.check_tensors(self._tensors) or device_for(None)
        self._held = _held_among(self._device, self._tensors)
        self._rebinding = threading.Lock()
        arguments = self._device.id, _natives(self._tensors), values, len(values)
        core.collect()
        self._native = operator.run(
            lambda: core.create(lib.pg_plan_create, operator.native, *arguments), args
        )

    @property
    def workspace_size(self) -> int:
        """The bytes of device scratch memory that a launch needs."""
        return self._describe()[0]

    @property
    def reusable(self) -> bool:
        """False if ACL would not make the executor repeatable, so that each launch plans again."""
        return self._describe()[1]

    @overload
    def launch(
        self,
        stream: StreamLike = None,
        *,
        workspace: DeviceBuffer | DeviceArray | None = None,
        trim: Literal[False] = False,
    ) -> None: ...

    @overload
    def launch(
        self,
        stream: StreamLike = None,
        *,
        workspace: DeviceBuffer | DeviceArray | None = None,
        trim: Literal[True],
    ) -> Trimmed: ...

    def launch(
        self,
        stream: StreamLike = None,
        *,
        workspace: DeviceBuffer | DeviceArray | None = None,
        trim: bool = False,
    ) -> Trimmed | None:
        """Queue the operator. Without `workspace` it uses the one that the stream shares.

        `trim` is as in `call`.
        """
        if held := self._held:
            stream = held.choose_stream(stream)
            target = native_stream(stream, self._device, "the plan")
            return held.launch(target, lambda: self._launch(stream, workspace, trim))
        name = self._operator.name
        is_plain = workspace is None and trim is False
        if is_plain and fast_path.launch_plan(self._native, self._device, name, stream):
            return None
        return self._launch(stream, workspace, trim)

    @takes_tensors
    def _launch(self, stream: StreamLike, workspace: object, trim: bool) -> Trimmed | None:
        name = self._operator.name
        plan = self._open()
        # The block is held until the return, in case another thread closes the workspace.
        _block, scratch = (None, ffi.NULL) if workspace is None else self._scratch(workspace)
        arguments = plan, native_stream(stream, self._device, "the plan"), scratch, core.label(name)
        if not _as_flag(trim):
            core.call(lib.pg_plan_launch, *arguments)
            return None
        with self._rebinding:
            tensors = self._tensors
            self._open()  # `close` clears the tensors second.
            shapes = _room_for_shapes(tensors)
            core.call(lib.pg_plan_launch_for_shapes, *arguments, shapes)
        return _trimmed(tensors, shapes)

    @takes_tensors
    def rebind(self, /, **arrays: DeviceArray | Sequence[DeviceArray] | None) -> None:
        """Point parameters, by their C names, at other arrays of the same dtype, shape and strides.

        A tensor list takes as many arrays as it had, and what was None stays so. Launches that
        are already queued keep the old arrays.
        """
        with self._rebinding:
            old, plan = self._tensors, self._open()  # `close` clears them in the other order.
            new = dict(old)
            for name, value in arrays.items():
                new.update(self._replacements(old, name, value))
            self._operator.check_tensors(new)
            is_move = _storage(old) == _storage(new) and _takes_addresses(self._operator, new)
            core.call(lib.pg_plan_rebind, plan, _natives(new), is_move)
            self._tensors, self._held = new, _held_among(self._device, new)
            if self._native is None:  # Closed meanwhile.
                self._tensors = {}

    def close(self) -> None:
        """Destroy the executor and let go of the arrays. Queued launches still run."""
        super().close()
        self._tensors, self._held = {}, None

    def __repr__(self) -> str:
        state = "closed" if self.is_closed else ", ".join(map(str, self._tensors.values()))
        return f"<Plan: {self._operator.name}, {state}>"

    def _describe(self) -> tuple[int, bool]:
        size, reusable = ffi.new("uint64_t*"), ffi.new("bool*")
        core.call(lib.pg_plan_describe, self._open(), size, reusable)
        return size[0], bool(reusable[0])

    def _replacements(self, tensors: Tensors, name: str, value: object) -> Tensors:
        operator = self._operator
        if name not in operator.roles:
            raise InvalidArgumentError(
                f"{operator.name} has no tensor {name!r}; name {', '.join(operator.roles)}"
            )
        ctype = next(each.type for each in operator.parameters if each.name == name)
        new = operator.tensors_of(name, ctype, value)
        had = sum(each.partition("[")[0] == name for each in tensors)
        if len(new) != had:
            raise _other_call(f"{name} has {len(new)} arrays, but the plan was made for {had}")
        for each, tensor in new.items():
            old = tensors[each]
            if old is not None and tensor is not None:
                self._check_replacement(each, old, tensor)
            elif old is not tensor:
                raise _other_call(f"{each} is {tensor}, but the plan was made for {old}")
        return new

    def _check_replacement(self, name: str, old: View, new: View) -> None:
        if new.block.device != self._device:
            raise mixed_devices(name, new.block.device, "the plan", self._device)
        if (new.dtype, new.layout.shape, new.layout.runs()) != (
            old.dtype,
            old.layout.shape,
            old.layout.runs(),
        ):
            raise _other_call(
                f"{name} is {new} with strides {new.byte_strides}, but the plan was made for {old} "
                f"with strides {old.byte_strides}"
            )

    def _scratch(self, workspace: object) -> tuple[Block, Any]:
        if not isinstance(workspace, DeviceMemory):
            raise ArgumentTypeError(
                f"workspace is a {type(workspace).__name__}; pass a DeviceBuffer, or None"
            )
        block, native = workspace._extent()
        if block.device != self._device:
            raise mixed_devices("workspace", block.device, "the plan", self._device)
        if isinstance(workspace, DeviceArray):
            view = workspace._open()
            if not view.layout.is_contiguous or view.byte_offset % _WORKSPACE_ALIGNMENT:
                raise InvalidArgumentError(
                    f"workspace must be contiguous and aligned to {_WORKSPACE_ALIGNMENT} bytes, "
                    f"but has strides {view.byte_strides} and starts at byte {view.byte_offset}",
                    code=BAD_OPERATOR_ARGUMENT,
                )
            for name, tensor in self._tensors.items():
                if tensor is not None and view.overlaps(tensor):
                    raise overlap_error("workspace", name)
        return block, native


def _natives(tensors: Tensors) -> list[Any]:
    return [ffi.NULL if tensor is None else tensor.native for tensor in tensors.values()]


def _held_among(device: Device, tensors: Tensors) -> HeldTensors | None:
    return HeldTensors.among(device, (view.block for view in tensors.values() if view))


def _as_flag(trim: object) -> bool:
    if not isinstance(trim, bool):
        raise ArgumentTypeError(f"trim is {trim!r}; pass True or False")
    return trim


def _room_for_shapes(tensors: Tensors) -> Any:
    return ffi.new("pg_shape[]", len(tensors))


def _trimmed(tensors: Tensors, shapes: Any) -> Trimmed:
    """Return the arrays. Where a shape was set, a dense result lies at the array's start."""
    arrays = {}
    for (name, view), shape in zip(tensors.items(), shapes, strict=True):
        if view is None:
            continue
        dense = Layout.dense(tuple(shape.sizes[0 : shape.rank]), view.layout.offset)
        arrays[name] = DeviceArray(View(view.block, view.dtype, dense) if shape.is_set else view)
    return arrays


def _storage(tensors: Tensors) -> list[object]:
    """Return what stage one may have relied on: offsets, storage sizes, and what shares storage."""
    numbers: dict[int, int] = {}
    return [
        (view.layout.offset, view.block.nbytes, numbers.setdefault(id(view.block), len(numbers)))
        for view in tensors.values()
        if view is not None
    ]


def _takes_addresses(operator: Operator, tensors: Tensors) -> bool:
    """Return whether aclSetTensorAddr surely moves the tensor that is meant.

    A composite executor goes by the descriptor, and ignores any but its own. A generated one goes
    by a number, which is in doubt if a tensor may be both input and output, if a list has no
    members, and if a scalar or an array may stand for a tensor.
    """
    if operator.is_known:
        return True
    if operator.has_own_descriptors:
        return False
    for name, ctype, is_const in operator.parameters:
        if name in operator.roles:
            is_in_place = operator.roles[name] != WRITTEN and ("Ref" in name or not is_const)
            if is_in_place or (ctype == TENSOR_LIST and f"{name}[0]" not in tensors):
                return False
        elif VALUE_TYPES[ctype].kind != NUMBER and ctype != "char*":
            return False
    return WRITTEN in operator.roles.values()


def _other_call(difference: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"{difference}; make a new plan", code=BAD_OPERATOR_ARGUMENT)


def plan(name: str, *args: object) -> Plan:
    """Run stage one of the operator `name`, such as "aclnnGather", on arguments in the C order."""
    return Plan(name, *args)


@overload
def call(
    name: str, *args: object, stream: StreamLike = None, trim: Literal[False] = False
) -> None: ...


@overload
def call(name: str, *args: object, stream: StreamLike = None, trim: Literal[True]) -> Trimmed: ...


def call(name: str, *args: object, stream: StreamLike = None, trim: bool = False) -> Trimmed | None:
    """Run both stages of the operator `name` once, on arguments in the C order.

    The shape of some results, such as aclnnNonzero's, depends on the data. With `trim` the call
    returns a view of each array, by its C name, in the shape that the operator has given it.
    Without, a result that does not fill its array is an error.
    """
    if trim is False and fast_path.repeat(name, stream, *args) is not None:
        return None
    return call_operator(find_by_name(name), name, args, stream, trim)


@takes_tensors
def call_operator(
    operator: Operator, what: object, args: Sequence[object], stream: StreamLike, trim: bool
) -> Trimmed | None:
    """Make a `call`, and let the fast path repeat it under the name or object `what`."""
    tensors, values = operator.convert(args)
    device = operator.check_tensors(tensors) or device_for(stream)
    user = next((each for each, tensor in tensors.items() if tensor is not None), operator.name)
    operands = operator.native, device.id, _natives(tensors), values
    target = native_stream(stream, device, user), core.label(operator.name)
    if _as_flag(trim):
        shapes = _room_for_shapes(tensors)
        launch = lib.pg_operator_call_for_shapes
        operator.run(lambda: core.call(launch, *operands, *target, shapes), args)
        return _trimmed(tensors, shapes)
    operator.run(lambda: core.call(lib.pg_operator_call, *operands, NO_RULE, *target), args)
    operator.remember(what, args, values)
    return None
