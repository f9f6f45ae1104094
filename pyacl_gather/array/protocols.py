"""Python's standard protocols on a device array. Each works, or says what to do instead."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ..errors import ArgumentTypeError
from ..runtime.view import HasView

_COMPUTE = "compute on the host with x.numpy(), or on the device with aclnn.call()"
_STORE = "compute the values first, and store them with x.copy_from(values)"


def _lacks(what: str, remedy: str) -> ArgumentTypeError:
    return ArgumentTypeError(f"a DeviceArray does not support {what}; {remedy}")


def _refusal(what: str, remedy: str = _COMPUTE) -> Callable[..., NoReturn]:
    def refuse(*_: object) -> NoReturn:
        raise _lacks(what, remedy)

    return refuse


def _binary(symbol: str, remedy: str = _COMPUTE) -> Callable[[Any, Any], Any]:
    def operate(self: object, other: object) -> Any:
        if isinstance(other, np.ndarray | np.generic):
            return NotImplemented  # NumPy downloads the array, and computes on the host.
        raise _lacks(symbol, remedy)

    return operate


def _equality(symbol: str) -> Callable[[Any, Any], Any]:
    compare = _binary(symbol, "compare x.numpy() for values, or use `is` for identity")

    def operate(self: object, other: Any) -> Any:
        kinds = (int, float, complex, list, tuple, range)
        has_values = isinstance(other, kinds) or hasattr(type(other), "__array__")
        return compare(self, other) if has_values else NotImplemented

    return operate


class Protocols(HasView):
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
        return bool(self._element("bool()", "use x.numpy().any() or x.numpy().all()"))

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
        targets = inputs[:1] if method == "at" else options.get("out", ())
        if any(isinstance(each, Protocols) for each in targets):
            raise _lacks(f"being written by np.{ufunc.__name__}", _STORE)
        options = {name: _downloaded(value) for name, value in options.items()}
        return getattr(ufunc, method)(*map(_downloaded, inputs), **options)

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
    __setitem__ = _refusal("item assignment", "use x[key].copy_from(values)")
    __delitem__ = _refusal("item deletion", "take a slice, or pick elements with take()")

    __eq__, __ne__ = _equality("=="), _equality("!=")
    __hash__ = object.__hash__
    __lt__, __le__, __gt__, __ge__ = _binary("<"), _binary("<="), _binary(">"), _binary(">=")

    __add__ = __radd__ = _binary("+")
    __sub__ = __rsub__ = _binary("-")
    __mul__ = __rmul__ = _binary("*")
    __truediv__ = __rtruediv__ = _binary("/")
    __floordiv__ = __rfloordiv__ = _binary("//")
    __mod__ = __rmod__ = _binary("%")
    __divmod__ = __rdivmod__ = _binary("divmod()")
    __pow__ = __rpow__ = _binary("**")
    __matmul__ = __rmatmul__ = _binary("@")
    __and__ = __rand__ = _binary("&")
    __or__ = __ror__ = _binary("|")
    __xor__ = __rxor__ = _binary("^")
    __lshift__ = __rlshift__ = _binary("<<")
    __rshift__ = __rrshift__ = _binary(">>")
    __neg__ = __pos__ = __invert__ = _refusal("unary operators")
    __abs__ = _refusal("abs()")
    __round__ = __trunc__ = __floor__ = __ceil__ = _refusal("rounding")

    # Else `x += ndarray` would bind x to a host array, and leave the device's memory as it was.
    __iadd__ = __isub__ = __imul__ = __itruediv__ = __ifloordiv__ = __imod__ = __ipow__ = (
        __imatmul__
    ) = __iand__ = __ior__ = __ixor__ = __ilshift__ = __irshift__ = _refusal(
        "in-place operators", _STORE
    )


def _downloaded(value: object) -> object:
    return value.numpy() if isinstance(value, Protocols) else value
