"""Plan an operator once and launch it many times, or do both in one call."""

from __future__ import annotations

import threading
from typing import Any

from .._toolkit.extension import ffi, lib
from ..array.device_array import DeviceArray
from ..array.view import View
from ..errors import BAD_OPERATOR_ARGUMENT, ArgumentTypeError, InvalidArgumentError
from ..runtime import core
from ..runtime.device import mixed_devices
from ..runtime.memory import Block, DeviceBuffer, DeviceMemory
from ..runtime.streams import StreamLike, native_stream
from .operators import as_tensor, find_operator, overlap_error

_WORKSPACE_ALIGNMENT = 32


class Plan(core.NativeObject):
    """An operator after stage one. It keeps its arrays' memory alive, and works on any thread."""

    __slots__ = ("_device", "_integers", "_operator", "_rebinding", "_tensors")

    def __init__(self, name: str, *args: object) -> None:
        self._operator = operator = find_operator(name)
        self._tensors, self._integers = operator.convert(args)
        self._device = operator.check(self._tensors)
        self._rebinding = threading.Lock()
        natives = [tensor.native for tensor in self._tensors]
        core.collect()
        try:
            self._native = core.create(
                lib.pg_plan_create, operator.native, self._device.id, natives, self._integers
            )
        except InvalidArgumentError as error:
            operator.add_arguments(error, self._tensors, self._integers)
            raise

    @property
    def workspace_size(self) -> int:
        """The bytes of device scratch memory that a launch needs."""
        return self._describe()[0]

    @property
    def reusable(self) -> bool:
        """False if ACL would not make the executor repeatable, so that each launch plans again."""
        return self._describe()[1]

    def launch(
        self, stream: StreamLike = None, *, workspace: DeviceBuffer | DeviceArray | None = None
    ) -> None:
        """Queue the operator. Without `workspace` it uses the one that the stream shares."""
        plan = self._open()
        block, scratch = (None, ffi.NULL) if workspace is None else self._scratch(workspace)
        native = native_stream(stream, self._device, "the plan")
        core.call(lib.pg_plan_launch, plan, native, scratch, core.label(self._operator.name))
        del block  # Held until here, in case another thread closes the workspace.

    def rebind(self, /, **arrays: DeviceArray) -> None:
        """Point parameters, by their C names, at other arrays of the same dtype, shape and strides.

        Launches that are already queued keep the old arrays.
        """
        names = self._operator.tensor_names
        with self._rebinding:
            plan, tensors = self._open(), list(self._tensors)
            for name, array in arrays.items():
                if name not in names:
                    raise InvalidArgumentError(
                        f"{self._operator.name} has no tensor {name!r}; name {', '.join(names)}"
                    )
                number = names.index(name)
                tensors[number] = self._replacement(name, tensors[number], as_tensor(array, name))
            self._operator.check(tensors)
            core.call(lib.pg_plan_rebind, plan, [tensor.native for tensor in tensors])
            self._tensors = tensors

    def close(self) -> None:
        """Destroy the executor and let go of the arrays. Queued launches still run."""
        super().close()
        self._tensors = []

    def __repr__(self) -> str:
        state = "closed" if self.is_closed else ", ".join(map(str, self._tensors))
        return f"<Plan: {self._operator.name}, {state}>"

    def _describe(self) -> tuple[int, bool]:
        size, reusable = ffi.new("uint64_t*"), ffi.new("bool*")
        core.call(lib.pg_plan_describe, self._open(), size, reusable)
        return size[0], bool(reusable[0])

    def _replacement(self, name: str, old: View, new: View) -> View:
        if new.block.device != self._device:
            raise mixed_devices(name, new.block.device, "the plan", self._device)
        if (new.dtype, new.layout.shape, new.layout.runs()) != (
            old.dtype,
            old.layout.shape,
            old.layout.runs(),
        ):
            raise InvalidArgumentError(
                f"{name} is {new} with strides {new.byte_strides}, but the plan was made for {old} "
                f"with strides {old.byte_strides}; make a new plan",
                code=BAD_OPERATOR_ARGUMENT,
            )
        return new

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
            for name, tensor in zip(self._operator.tensor_names, self._tensors, strict=False):
                if view.overlaps(tensor):
                    raise overlap_error("workspace", name)
        return block, native


def plan(name: str, *args: object) -> Plan:
    """Run stage one of the operator `name`, such as "aclnnGather", on arguments in the C order."""
    return Plan(name, *args)


def call(name: str, *args: object, stream: StreamLike = None) -> None:
    """Run both stages of the operator `name` once, on arguments in the C order."""
    operator = find_operator(name)
    tensors, integers = operator.convert(args)
    device = operator.check(tensors)
    operator.launch(tensors, integers, native_stream(stream, device, operator.tensor_names[0]))
