"""Element-wise operations, with the dtypes and shapes of NumPy 2.

Operators promote as torch does, and differently on each chip, so they get operands of one dtype.
"""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

import numpy as np

from ...errors import BAD_OPERATOR_ARGUMENT, ArgumentTypeError
from ...runtime.device import backend
from ...runtime.view import View
from . import copies
from .checks import common_shape, refusal
from .copies import as_movable, as_signed, write_result
from .operands import Operand, as_number, as_view, kind_of, shape_of
from .queue import DType, Queue

_BOOL = np.dtype(np.bool_)
_WITHOUT_WHERE = "dav-3002"


class Binary(NamedTuple):
    """An operation, and its operators for two arrays and for a number on either side."""

    symbol: str
    ufunc: np.ufunc
    arrays: str
    number_right: str
    number_left: str | None
    #: Python's function, if it is a comparison.
    relation: Any = None


ADD = Binary("+", np.add, "aclnnAdd", "aclnnAdds", "aclnnAdds")
SUBTRACT = Binary("-", np.subtract, "aclnnSub", "aclnnSubs", "aclnnRsubs")
MULTIPLY = Binary("*", np.multiply, "aclnnMul", "aclnnMuls", "aclnnMuls")
DIVIDE = Binary("/", np.divide, "aclnnDiv", "aclnnDivs", None)
EQUAL = Binary("==", np.equal, "aclnnEqTensor", "aclnnEqScalar", "aclnnEqScalar", operator.eq)
UNEQUAL = Binary("!=", np.not_equal, "aclnnNeTensor", "aclnnNeScalar", "aclnnNeScalar", operator.ne)
LESS = Binary("<", np.less, "aclnnLtTensor", "aclnnLtScalar", "aclnnGtScalar", operator.lt)
AT_MOST = Binary(
    "<=", np.less_equal, "aclnnLeTensor", "aclnnLeScalar", "aclnnGeScalar", operator.le
)
GREATER = Binary(">", np.greater, "aclnnGtTensor", "aclnnGtScalar", "aclnnLtScalar", operator.gt)
AT_LEAST = Binary(
    ">=", np.greater_equal, "aclnnGeTensor", "aclnnGeScalar", "aclnnLeScalar", operator.ge
)

BY_UFUNC = {
    each.ufunc: each
    for each in (ADD, SUBTRACT, MULTIPLY, DIVIDE, EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST)
}


def binary(queue: Queue, op: Binary, a: Operand, b: Operand, out: View | None = None) -> View:
    """Return ``a op b``. At least one of the two is an array."""
    if op.relation and "".join(sorted(_letter(each) for each in (a, b))) in ("ii", "iu", "uu"):
        a, b = (int(each) if isinstance(each, np.generic) else each for each in (a, b))
    left, right, dtype = loop_dtypes(op, a, b)
    shape = common_shape(shape_of(a), shape_of(b))
    if left != right:
        return _compare_across_signs(queue, op, a, b)
    try:
        x, y = (
            each if isinstance(each, View) else as_number(each, left, "the number")
            for each in (a, b)
        )
    except OverflowError:
        if not op.relation or left.kind not in "iu":
            raise
        # The number lies beyond all elements, so any one of them gives the answer.
        answer = np.bool_(op.relation(*(0 if isinstance(each, View) else each for each in (a, b))))
        return write_result(
            queue, out, (shape, dtype), (), lambda to: copies.fill(queue, to, answer)
        )

    def launch(result: View) -> None:
        _launch(
            queue,
            op,
            *(as_view(queue, v, left) if isinstance(v, View) else v for v in (x, y)),
            result=result,
        )

    return write_result(queue, out, (shape, dtype), (x, y), launch, is_elementwise=True)


def in_place(queue: Queue, op: Binary, target: View, other: Operand) -> None:
    """Do ``target op= other``."""
    dtype, shape = loop_dtypes(op, target, other)[2], target.layout.shape
    if not np.can_cast(dtype, target.dtype, "same_kind"):
        raise ArgumentTypeError(
            f"{op.symbol}= gives {dtype}, which an array of {target.dtype} cannot hold; write "
            f"x = x {op.symbol} y, or convert x with astype() first",
            code=BAD_OPERATOR_ARGUMENT,
        )
    if common_shape(shape, shape_of(other)) != shape:
        raise refusal(
            f"the operand of {op.symbol}= has shape {shape_of(other)}, which does not broadcast to "
            f"{shape}; write x = x {op.symbol} y"
        )
    copies.require_writable(target)
    result = binary(queue, op, target, other, target if dtype == target.dtype else None)
    copies.copy(queue, target, result)


def loop_dtypes(op: Binary, a: Operand, b: Operand) -> tuple[DType, ...]:
    """Return the dtypes of both operands and of the result, as NumPy would compute."""
    kinds = kind_of(a), kind_of(b)
    try:
        return op.ufunc.resolve_dtypes((*kinds, None))
    except TypeError:
        left, right = (getattr(kind, "__name__", kind) for kind in kinds)
        raise ArgumentTypeError(
            f"there is no {left} {op.symbol} {right}; convert an operand with astype() first",
            code=BAD_OPERATOR_ARGUMENT,
        ) from None


def negative(queue: Queue, x: View) -> View:
    """Return ``-x``."""
    if x.dtype == _BOOL:
        raise ArgumentTypeError("there is no -bool; write x == False", code=BAD_OPERATOR_ARGUMENT)
    if x.dtype.kind == "u" or x.dtype == np.int16:  # aclnnNeg lacks these.
        return binary(queue, SUBTRACT, 0, x)
    like = x.layout.shape, x.dtype
    return write_result(queue, None, like, (), lambda to: queue.call("aclnnNeg", x, to))


def absolute(queue: Queue, x: View) -> View:
    """Return ``abs(x)``."""
    if x.dtype.kind in "ub":
        return copies.duplicate(queue, x)
    like = x.layout.shape, np.finfo(x.dtype).dtype if x.dtype.kind == "c" else x.dtype
    return write_result(queue, None, like, (), lambda to: queue.call("aclnnAbs", x, to))


def where(
    queue: Queue, condition: Operand, a: Operand, b: Operand, out: View | None = None
) -> View:
    """Return `a` where the condition holds, and `b` elsewhere."""
    dtype = _common_dtype(a, b)
    shape = common_shape(*map(shape_of, (condition, a, b)))
    x, y = (
        v if isinstance(v, View) else as_number(v, dtype, name) for v, name in ((a, "x"), (b, "y"))
    )

    def launch(result: View) -> None:
        mask = as_view(queue, condition, _BOOL)
        first, second, target = map(
            as_movable, (as_view(queue, x, dtype), as_view(queue, y, dtype), result)
        )
        if len(target.layout.shape) > len(shape):
            mask = mask.with_layout(mask.layout.select((..., None)))
        if backend().arch != _WITHOUT_WHERE:
            queue.call("aclnnSWhere", mask, first, second, target)
            return
        # As integers, one of the two products is the element's bits, and the other is 0.
        words = np.dtype(f"i{target.dtype.itemsize}")
        first, second, target = (View(v.block, words, v.layout) for v in (first, second, target))
        chosen = binary(queue, MULTIPLY, first, mask)
        others = binary(queue, MULTIPLY, second, binary(queue, EQUAL, mask, np.False_))
        binary(queue, ADD, chosen, others, target)

    return write_result(queue, out, (shape, dtype), (condition, x, y), launch, is_elementwise=True)


def _common_dtype(a: Operand, b: Operand) -> DType:
    kinds = kind_of(a), kind_of(b)
    if all(isinstance(kind, type) for kind in kinds):
        return np.result_type(*kinds)
    return kinds[0] if kinds[0] is kinds[1] else loop_dtypes(ADD, a, b)[2]


def _letter(operand: Operand) -> str:
    return str(np.dtype(kind_of(operand)).kind)


def _launch(queue: Queue, op: Binary, *operands: View | np.generic, result: View) -> None:
    """Choose the operator for operands of one dtype."""
    a, b = operands
    if copies.is_wide_unsigned(a.dtype):
        if op in (LESS, AT_MOST, GREATER, AT_LEAST):
            a, b = (as_view(queue, each, each.dtype) for each in (a, b))
            if op is AT_MOST:  # Of the four, only its operators lack these dtypes.
                op, a, b = AT_LEAST, b, a
        else:
            signed = f"i{a.dtype.itemsize}"
            a, b = (as_signed(v) if isinstance(v, View) else v.view(signed) for v in (a, b))
            result = as_signed(result)
    alpha = (1,) if op in (ADD, SUBTRACT) else ()
    if isinstance(a, View) and isinstance(b, np.generic) and op is not DIVIDE:
        queue.call(op.number_right, a, copies.as_argument(b), *alpha, result)
    elif isinstance(a, np.generic) and op.number_left:
        queue.call(op.number_left, b, copies.as_argument(a), *alpha, result)
    elif isinstance(b, np.generic) and (divisor := _whole_divisor(b)):
        queue.call(op.number_right, a, divisor, result)
    else:
        queue.call(
            op.arrays, as_view(queue, a, a.dtype), as_view(queue, b, b.dtype), *alpha, result
        )


def _whole_divisor(number: Any) -> int:
    """Return 0 for any other, since the 950 would multiply by its rounded reciprocal."""
    is_whole = (
        number.dtype.kind != "c" and float(number).is_integer() and abs(float(number)) < 2**62
    )
    return int(float(number)) if is_whole else 0


def _compare_across_signs(queue: Queue, op: Binary, a: Operand, b: Operand) -> View:
    """Compare uint64 with a signed array, where no dtype holds both."""
    is_left_signed = _letter(a) == "i"
    is_negative = binary(queue, LESS, a if is_left_signed else b, 0)
    answer = np.bool_(op.relation(-1, 0) if is_left_signed else op.relation(0, -1))
    x, y = (as_view(queue, each, np.dtype(np.uint64)) for each in (a, b))
    return where(queue, is_negative, answer, binary(queue, op, x, y))
