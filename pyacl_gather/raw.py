"""The C functions as they are: ``raw.lib.aclrtMalloc(...)`` returns a status and raises nothing.

``raw.ffi`` makes their arguments. Using ``raw.lib`` loads the toolkit, but initialises nothing
and sets no context.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ._toolkit import active_toolkit, checking, extension, kernel_output
from ._toolkit.loader import ACL_FUNCTIONS
from .errors import UnsupportedError

__all__ = ["ffi", "lib"]

# What kernels have printed is due at sys.stdout when one of these returns.
_SYNCHRONISING = ("aclrtSynchronize", "aclrtStreamQuery", "aclrtQueryEvent", "aclrtDestroyStream")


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
        elif not _is_constant(name):
            raise AttributeError(f"{name} is not an ACL name that this package declares")
        found = getattr(extension.lib, name)
        if checking.is_on[0] and name in ACL_FUNCTIONS:
            found = checking.described()(found)
        return _forwarding_output(found) if name.startswith(_SYNCHRONISING) else found

    def __dir__(self) -> list[str]:
        return [*ACL_FUNCTIONS, *filter(_is_constant, dir(extension.lib))]


def _forwarding_output(function: Callable[..., int]) -> Callable[..., int]:
    def synchronise(*arguments: Any) -> int:
        status = function(*arguments)
        kernel_output.forward()
        return status

    return synchronise


def _is_constant(name: str) -> bool:
    return (name.startswith("ACL") or name == "OK") and hasattr(extension.lib, name)


ffi: Any = extension.ffi
lib: Any = _Library()
