"""A device array's arithmetic, comparisons and reductions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Number
from typing import TYPE_CHECKING, Any

from .._toolkit.extension import fast_path
from ..errors import ArgumentTypeError
from ..runtime.dtypes import require_no_records
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from ..runtime.view import HasView, View
from .ops import arithmetic, reductions
from .ops.arithmetic import Binary
from .ops.operands import as_operand, as_out, has_values, queue_for
from .ops.queue import Queue

if TYPE_CHECKING:
    from typing_extensions import Self

Axes = int | tuple[int, ...] | None
_repeat = fast_path.repeat


def _forward(op: Binary) -> Callable[[Any, Any], Any]:
    def operate(self: Operators, other: object) -> Any:
        done = _repeat(op, None, self, other)
        return self._binary(op, self, other) if done is None else done

    return operate


def _reflected(op: Binary) -> Callable[[Any, Any], Any]:
    def operate(self: Operators, other: object) -> Any:
        done = _repeat(op, None, other, self)
        return self._binary(op, other, self) if done is None else done

    return operate


def _in_place(op: Binary) -> Callable[[Any, Any], Any]:
    def operate(self: Operators, other: object) -> Any:
        if _repeat(op, None, self, other, self) is None:
            self._update(op, other)
        return self

    return operate


def _unary(function: Callable[[Queue, View], View]) -> Callable[[Any], Any]:
    def operate(self: Operators) -> Any:
        return self._computed(
            function, (), None, None, lambda queue, _: function(queue, self._numbers())
        )

    return operate


def _is_comparable(value: object) -> bool:
    """Return whether ``==`` must compare elements or raise. Python would answer a plain False."""
    holds_numbers = isinstance(value, Number | Sequence) and not isinstance(value, str | bytes)
    return holds_numbers or has_values(value)


class Operators(HasView):
    """The part of `DeviceArray` that computes. Operators such as ``+`` use the current stream."""

    __slots__ = ()

    def __init__(self, view: View) -> None:
        raise NotImplementedError

    __add__, __radd__, __iadd__ = (
        each(arithmetic.ADD) for each in (_forward, _reflected, _in_place)
    )
    __sub__, __rsub__, __isub__ = (
        each(arithmetic.SUBTRACT) for each in (_forward, _reflected, _in_place)
    )
    __mul__, __rmul__, __imul__ = (
        each(arithmetic.MULTIPLY) for each in (_forward, _reflected, _in_place)
    )
    __truediv__, __rtruediv__, __itruediv__ = (
        each(arithmetic.DIVIDE) for each in (_forward, _reflected, _in_place)
    )
    __eq__, __ne__ = _forward(arithmetic.EQUAL), _forward(arithmetic.UNEQUAL)
    __lt__, __le__ = _forward(arithmetic.LESS), _forward(arithmetic.AT_MOST)
    __gt__, __ge__ = _forward(arithmetic.GREATER), _forward(arithmetic.AT_LEAST)
    __neg__, __abs__ = _unary(arithmetic.negative), _unary(arithmetic.absolute)
    __hash__ = object.__hash__

    def sum(
        self,
        axis: Axes = None,
        *,
        keepdims: bool = False,
        out: Self | None = None,
        stream: StreamLike = None,
    ) -> Self:
        """Add up along the given axes, by default all. Bools and integers give 64-bit integers."""
        return self._reduce(reductions.total, axis, keepdims, out, stream)

    def mean(
        self,
        axis: Axes = None,
        *,
        keepdims: bool = False,
        out: Self | None = None,
        stream: StreamLike = None,
    ) -> Self:
        """Average along the given axes, by default all. Bools and integers give float64."""
        return self._reduce(reductions.mean, axis, keepdims, out, stream)

    def max(
        self,
        axis: Axes = None,
        *,
        keepdims: bool = False,
        out: Self | None = None,
        stream: StreamLike = None,
    ) -> Self:
        """Return the largest elements along the given axes, by default all. NaN wins."""
        return self._reduce(reductions.maximum, axis, keepdims, out, stream)

    def min(
        self,
        axis: Axes = None,
        *,
        keepdims: bool = False,
        out: Self | None = None,
        stream: StreamLike = None,
    ) -> Self:
        """Return the smallest elements along the given axes, by default all. NaN wins."""
        return self._reduce(reductions.minimum, axis, keepdims, out, stream)

    def argmax(
        self,
        axis: int | None = None,
        *,
        keepdims: bool = False,
        out: Self | None = None,
        stream: StreamLike = None,
    ) -> Self:
        """Return the index of the first largest element, along `axis` or in row-major order."""
        if isinstance(axis, tuple | list):
            raise ArgumentTypeError(f"axis is {axis}; pass one axis, or None")
        return self._reduce(reductions.position_of_maximum, axis, keepdims, out, stream)

    def _numbers(self) -> View:
        view = self._open()
        require_no_records(view.dtype, "the array")
        return view

    @takes_tensors
    def _binary(self, op: Binary, a: object, b: object) -> Any:
        other = b if a is self else a
        if op in (arithmetic.EQUAL, arithmetic.UNEQUAL) and not _is_comparable(other):
            return NotImplemented
        queue = queue_for(None, self)
        x, y = (as_operand(queue, each, "the operand") for each in (a, b))
        result = arithmetic.binary(queue, op, x, y)
        queue.remember(op, (a, b), result)
        return type(self)(result)

    @takes_tensors
    def _update(self, op: Binary, other: object) -> None:
        queue = queue_for(None, self)
        arithmetic.in_place(queue, op, self._numbers(), as_operand(queue, other, "the operand"))
        queue.remember(op, (self, other, self))

    def _reduce(
        self,
        function: Callable[[Queue, reductions.Reduced, View | None], View],
        axis: Axes,
        keepdims: bool,
        out: Self | None,
        stream: StreamLike,
    ) -> Self:
        def compute(queue: Queue, target: View | None) -> View:
            return function(queue, reductions.Reduced(self._open(), axis, keepdims), target)

        return self._computed(function, (axis, keepdims), out, stream, compute)

    def _computed(
        self,
        what: object,
        attributes: tuple[object, ...],
        out: Self | None,
        stream: StreamLike,
        compute: Callable[[Queue, View | None], View],
    ) -> Self:
        """Return a function of this array. `what` and `attributes` tell it from all others."""
        done: Self | None = _repeat(what, stream, self, attributes, out)
        return self._compute(what, attributes, out, stream, compute) if done is None else done

    @takes_tensors
    def _compute(
        self,
        what: object,
        attributes: tuple[object, ...],
        out: Self | None,
        stream: StreamLike,
        compute: Callable[[Queue, View | None], View],
    ) -> Self:
        queue = queue_for(stream, self)
        result = compute(queue, as_out(queue, out))
        queue.remember(what, (self, attributes, out), *(() if out is not None else (result,)))
        return type(self)(result) if out is None else out
