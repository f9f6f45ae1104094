"""The C functions as they are: ``raw.lib.aclrtMalloc(...)`` returns ACL's status.

An array, buffer, stream or event stands for its address or handle, and ``raw.ffi`` makes other
arguments. Using ``raw.lib`` loads the toolkit, but initialises nothing and leaves the thread's
context as it is.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ._toolkit import active_toolkit, checking, extension, kernel_output
from ._toolkit.loader import ACL_FUNCTIONS
from .errors import ArgumentTypeError, InvalidArgumentError, UnsupportedError
from .runtime import core
from .runtime.memory import DeviceMemory, host_address, pinned_extent
from .runtime.streams import Event, Stream
from .runtime.tensors import takes_tensors

__all__ = ["ffi", "lib"]

# What kernels have printed is due at sys.stdout when one of these returns.
_SYNCHRONISING = ("aclrtSynchronize", "aclrtStreamQuery", "aclrtQueryEvent", "aclrtDestroyStream")
# These write their first argument, and read any other memory.
_COPYING = ("aclrtMemcpy", "aclrtMemset")
_RELEASING = ("aclrtFree", "aclrtDestroy")
_OBJECTS = (DeviceMemory, np.ndarray, Stream, Event)


class _MissingFunctionError(UnsupportedError, AttributeError):
    """Lets `hasattr` probe for a function."""


class _Library:
    """The functions, enumerators and constants of ACL and aclnn."""

    def __getattr__(self, name: str) -> Any:
        if name in ACL_FUNCTIONS:
            try:
                active_toolkit().require(name)
            except UnsupportedError as error:
                raise _MissingFunctionError(str(error), call=name) from None
            return _function(name)
        if not _is_constant(name):
            raise AttributeError(f"{name} is not an ACL name that this package declares")
        return getattr(extension.lib, name)

    def __dir__(self) -> list[str]:
        return [*ACL_FUNCTIONS, *filter(_is_constant, dir(extension.lib))]

    def __repr__(self) -> str:
        return "<raw.lib: the functions and constants of ACL and aclnn>"


@functools.cache
def _function(name: str) -> Callable[..., Any]:
    bare, synchronises = getattr(extension.lib, name), name.startswith(_SYNCHRONISING)

    def run(*arguments: object) -> Any:
        result = (checking.described()(bare) if checking.is_on[0] else bare)(*arguments)
        if synchronises:
            kernel_output.forward()
        return result

    @takes_tensors
    def call(*arguments: object) -> Any:
        for each in arguments:
            if isinstance(each, _OBJECTS):
                return _call_with_objects(name, run, arguments)
        return run(*arguments)

    call.__name__ = call.__qualname__ = name
    call.__doc__ = bare.__doc__.partition("\n")[0]
    return call


def _call_with_objects(name: str, run: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """Convert our objects, and order the call against the queued work that uses the arrays."""
    parameters = ffi.typeof(getattr(extension.lib, name)).args
    if len(arguments) != len(parameters):
        raise ArgumentTypeError(
            f"{name} takes {len(parameters)} arguments, but got {len(arguments)}"
        )
    converted = [
        _as_pointer(value, ctype, name, place) if isinstance(value, _OBJECTS) else value
        for place, (value, ctype) in enumerate(zip(arguments, parameters, strict=True))
    ]
    stream = next((each for each in arguments if isinstance(each, Stream)), None)
    on_stream = []
    for place, value in enumerate(arguments):
        if (extent := _extent(value)) is None:
            continue
        if stream is not None and extent[0].device == stream.device:
            on_stream.append(value)
        elif name.startswith(_COPYING):
            prepare = extension.lib.pg_prepare_read if place else extension.lib.pg_prepare_write
            core.call(prepare, extent[1])
    if stream is None or not on_stream:
        return run(*converted)
    with stream.using(*on_stream):
        return run(*converted)


def _extent(value: object) -> tuple[Any, Any] | None:
    if isinstance(value, DeviceMemory):
        return value._extent()
    return pinned_extent(value) if isinstance(value, np.ndarray) else None


def _as_pointer(value: Any, ctype: Any, name: str, place: int) -> Any:
    subject = f"argument {place + 1} of {name} is a {type(value).__name__}"
    is_host = isinstance(value, np.ndarray)
    if ctype.kind != "pointer" and is_host and value.ndim == 0:
        return value[()]
    # Streams and events are void* too. C would turn that into any pointer, and then crash.
    if ctype != ffi.typeof("void*"):
        raise ArgumentTypeError(
            f"{subject}, but the parameter has the type {ctype.cname}; pass a number, or what "
            "raw.ffi or an aclCreate function has made"
        )
    if name.startswith(_RELEASING):
        raise InvalidArgumentError(f"{subject}, which releases itself; close it or drop it instead")
    if isinstance(value, Stream | Event):
        return ffi.cast("void*", value.handle)
    if not (value.flags.c_contiguous if is_host else getattr(value, "is_contiguous", True)):
        raise InvalidArgumentError(
            f"{subject} that is not contiguous (shape {value.shape}, strides {value.strides}), and "
            "C gets only its address; pass a contiguous copy, or the address as a raw.ffi pointer"
        )
    if is_host and (value.dtype.hasobject or not (place or value.flags.writeable)):
        raise InvalidArgumentError(f"{subject} that is read-only or holds objects; pass another")
    return ffi.cast("void*", host_address(value) if is_host else value.ptr)


def _is_constant(name: str) -> bool:
    return (name.startswith("ACL") or name == "OK") and hasattr(extension.lib, name)


#: The cffi object that makes pointers and structs for `lib`.
ffi: Any = extension.ffi
#: The functions, enumerators and constants of ACL and aclnn.
lib: Any = _Library()
