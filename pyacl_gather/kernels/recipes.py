"""What the extension needs to repeat a launch of a shipped kernel or pipeline without Python.

A function first tries ``repeat(what, pipeline, stream, operands, *options)``. The operands are its
inputs in the kernel's order and then its outputs, each an array or None. If that declines, it makes
the call itself, and hands the same arguments to `remember` as a `Key`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .._launch.submission import Launcher
from .._toolkit.extension import fast_path, ffi
from ..runtime.view import blank_view
from .operands import Result

#: Returns the result or a pair of them, or None if it has not launched.
repeat: Callable[..., Any] = fast_path.repeat_launch

#: The operands, and then the options.
Key = tuple[Any, ...]


class Tiling(NamedTuple):
    """A pipeline's part of a launch."""

    tiler: tuple[str, Any, bytes]
    #: How many of the first inputs are the tiler's.
    inputs: int
    nbytes: int
    tag: int
    #: If the first operand may be an int: its offset in the tiler's arguments, and its bound.
    number: tuple[int, int]


def packed(launcher: Launcher, arguments: bytes) -> tuple[str, Any, bytes]:
    """Return a call of a shipped launcher, which lives as long as the process."""
    return launcher.name, launcher._native, arguments


def remember(
    what: object,
    key: Key,
    kernel: tuple[str, Any, bytes],
    results: Sequence[Result],
    *,
    index_rule: Any = ffi.NULL,
    pipeline: Any = None,
    tiling: Tiling | None = None,
) -> None:
    """After a launch: let `repeat` make its like, if its arrays were contiguous device arrays."""
    blanks = [(blank_view(each.shape, each.dtype), each.dtype) for each in results]
    in_place = all(each.allows_in_place for each in results)
    recipe = kernel, len(key[0]) - len(results), blanks, in_place, index_rule, tiling
    fast_path.remember_launch(what, pipeline, recipe, *key)
