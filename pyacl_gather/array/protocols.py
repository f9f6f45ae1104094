"""Python's standard protocols on a device array. Each works, or says what to do instead."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ..errors import ArgumentTypeError
from .operators import Operators
from .ops.arithmetic import BY_UFUNC

_COMPUTE = (
    "on the device it has + - * /, the comparisons, -x, abs(x), where() and aclnn.call(), or "
    "compute on the host with x.numpy()"
)
_STORE = "compute the values first, and store them with x[...] = values"
# NumPy would call the array's method of the same name.
_WITH_METHODS = {np.sum, np.mean, np.max, np.amax, np.min, np.amin, np.argmax}


def _lacks(what: str, remedy: str) -> ArgumentTypeError:
    return ArgumentTypeError(f"a DeviceArray does not support {what}; {remedy}")


def _refusal(what: str, remedy: str = _COMPUTE) -> Callable[..., NoReturn]:
    def refuse(*_: object) -> NoReturn:
        raise _lacks(what, remedy)

    return refuse


class Protocols(Operators):
    """The part of `DeviceArray` that Python's built-ins and NumPy's functions meet."""

    __slots__ = ()

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each axis."""
        raise NotImplementedError

    def numpy(self) -> NDArray[Any]:
        """Return a copy on the host."""
        raise NotImplementedError

    def __bool__(self) -> bool:
        return bool(self._element("bool()", "use x.max() for any, or x.min() for all"))

    def __int__(self) -> int:
        return int(self._element("int()"))

    def __float__(self) -> float:
        return float(self._element("float()"))

    def __complex__(self) -> complex:
        return complex(self._element("complex()"))

    def __bytes__(self) -> bytes:
        return self.numpy().tobytes()

    def __format__(self, spec: str) -> str:
        return format(self._element(f"the format {spec!r}"), spec) if spec else str(self)

    def __contains__(self, value: object) -> bool:
        return value in self.numpy()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        # That is how NumPy hands over `ndarray + x`.
        is_operator = ufunc in BY_UFUNC and method == "__call__" and not options
        if is_operator and isinstance(inputs[0], np.ndarray | np.generic):
            return self._binary(BY_UFUNC[ufunc], *inputs)
        targets = inputs[:1] if method == "at" else options.get("out", ())
        if any(isinstance(each, Protocols) for each in targets):
            raise _lacks(f"being written by np.{ufunc.__name__}", _STORE)
        options = {name: _downloaded(value) for name, value in options.items()}
        return getattr(ufunc, method)(*map(_downloaded, inputs), **options)

    def __array_function__(self, function: Any, _: object, args: Any, options: Any) -> Any:
        if function in _WITH_METHODS:
            options = dict(options)
            args = (_downloaded(args[0] if args else options.pop("a")), *args[1:])
        return getattr(function, "__wrapped__", function)(*args, **options)

    def _element(self, user: str, remedy: str = "index it first, or use x.numpy()") -> Any:
        if any(size != 1 for size in self.shape):
            raise ArgumentTypeError(
                f"{user} needs one element, but the array has shape {self.shape}; {remedy}"
            )
        host = self.numpy()
        if issubclass(host.dtype.type, np.void):
            raise ArgumentTypeError(f"{user} needs a number, not a record; use x.numpy()")
        return host.item()

    # A size or a kernel's scalar that came from the device would wait for it unseen.
    __index__ = _refusal("use as an integer", "download its element with int(x)")
    __buffer__ = _refusal("the buffer protocol, since the host cannot reach it", "use x.numpy()")
    __delitem__ = _refusal("item deletion", "take a slice, or pick elements with take()")

    __floordiv__ = __rfloordiv__ = _refusal("//")
    __mod__ = __rmod__ = _refusal("%")
    __divmod__ = __rdivmod__ = _refusal("divmod()")
    __pow__ = __rpow__ = _refusal("**")
    __matmul__ = __rmatmul__ = _refusal("@")
    __and__ = __rand__ = _refusal("&", f"for masks use *. Else, {_COMPUTE}")
    __or__ = __ror__ = _refusal("|", f"for masks use +. Else, {_COMPUTE}")
    __xor__ = __rxor__ = _refusal("^")
    __lshift__ = __rlshift__ = _refusal("<<")
    __rshift__ = __rrshift__ = _refusal(">>")
    __pos__, __invert__ = (
        _refusal("+x", "use x.copy()"),
        _refusal("~x", "for a mask, use x == False"),
    )
    __round__ = __trunc__ = __floor__ = __ceil__ = _refusal("rounding")


def _downloaded(value: object) -> object:
    return value.numpy() if isinstance(value, Protocols) else value
