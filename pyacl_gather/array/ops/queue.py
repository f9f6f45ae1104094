"""The stream on which one array function queues its operators."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._opcall.operators import Arguments, Operator, built_in_operator
from ..._toolkit.extension import ffi, lib
from ...runtime import core
from ...runtime.device import Device
from ...runtime.layout import Ints
from ...runtime.streams import is_capturing
from ...runtime.view import HasView, View, blank_view

DType = np.dtype[Any]


class _Call(NamedTuple):
    operator: Operator
    arguments: Arguments


class Queue:
    """`stream` is a native handle, which is null for the device's default stream."""

    __slots__ = ("_calls", "device", "stream")

    def __init__(self, device: Device, stream: Any) -> None:
        self.device, self.stream = device, stream or ffi.NULL
        # None stands for work that the fast path cannot repeat.
        self._calls: list[_Call | None] = []

    @property
    def is_capturing(self) -> bool:
        """Whether the work goes into a graph."""
        return is_capturing(self.stream)

    def empty(self, shape: Ints, dtype: DType) -> View:
        """Allocate an array that work on this stream is about to write."""
        return View.allocate(shape, dtype, self.device, self.stream)

    def call(self, name: str, *args: object, rule: Any = ffi.NULL, label: str = "") -> None:
        """Queue an operator. With a `rule`, an index among its tensors is checked too."""
        operator = built_in_operator(name)
        tensors, values = arguments = operator.convert(args)
        operator.check_tensors(tensors)
        natives = [tensor.native for tensor in tensors.values() if tensor]
        operands = operator.native, self.device.id, natives, values, rule
        target = self.stream, core.label(label or name)
        operator.run(lambda: core.call(lib.pg_operator_call, *operands, *target), args)
        self._calls.append(None if rule else _Call(operator, arguments))

    def memcpy(self, dst: Any, src: Any, label: str) -> None:
        """Queue ACL's own copy, between two native views."""
        core.call(lib.pg_copy, self.stream, dst, src, core.label(label))
        self._calls.append(None)

    def remember(self, what: object, args: Sequence[object], *made: View) -> None:
        """Let ``fast_path.repeat(what, stream, *args)`` do the same again, and allocate `made`.

        That takes effect only if the work was one operator, on the arrays in `args` as they are.
        """
        if len(self._calls) != 1 or (call := self._calls[0]) is None:
            return
        if [*call.arguments.tensors.values()] == [*_views_in(args), *made]:
            blanks = [(blank_view(view.layout.shape, view.dtype), view.dtype) for view in made]
            results = blanks if len(blanks) > 1 else next(iter(blanks), None)
            call.operator.remember(what, args, call.arguments.values, results=results)


def _views_in(args: Sequence[object]) -> Iterator[View]:
    for each in args:
        if isinstance(each, list | tuple):
            yield from _views_in(each)
        elif isinstance(each, HasView):
            yield each._open()
