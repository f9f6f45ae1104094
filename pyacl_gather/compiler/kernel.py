"""Kernels, and the shape of a launch."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex

import numpy as np

from .._ascendc.scanning import DEFAULT_THREAD_LIMIT, Declaration
from .._launch.convention import Word, in_integer_registers
from .._launch.read_only import with_inputs
from .._launch.submission import Launcher, wrong_count
from .._launch.types import CType, Pointer
from .._toolkit.extension import fast_path
from ..errors import ArgumentTypeError, ClosedError, InvalidArgumentError
from ..runtime.arguments import as_int, as_ints
from ..runtime.lifecycle import _Process
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from .templates import Template

if TYPE_CHECKING:
    from typing_extensions import Self

    from .module import Module

MOST_BLOCKS = 65535
MOST_THREADS = 2048

Dimensions = SupportsIndex | Sequence[SupportsIndex]

# What a generated launcher calls pg_shape: the blocks, the threads and the dynamic UB.
_SHAPE = struct.Struct("<7I4x")

_launch = fast_path.launch_kernel


def generated_launcher(
    name: str,
    function: Any,
    declaration: Declaration,
    types: Sequence[CType],
    inputs: frozenset[str],
) -> Launcher:
    """Return the caller of a pg_launch_N, which takes the shape, the stream and the arguments."""
    shape = Word(Launcher.STREAM.type.size, is_address=True)
    arguments = Word(shape.offset + _SHAPE.size, is_address=True)
    words = in_integer_registers([shape, Word(Launcher.STREAM.offset), arguments])
    typed = {(each.name, "*") for each in declaration.template or ()}
    parameters = []
    for each, declared, ctype in zip(
        _names(declaration), declaration.parameters, types, strict=True
    ):
        # A T* is no GM_ADDR, even where T is uint8_t.
        if isinstance(ctype, Pointer) and ctype.is_to_bytes and declared.type in typed:
            ctype = Pointer(np.dtype(np.uint8), ctype.is_const)
        parameters.append((each, ctype))
    marked = with_inputs(name, inputs, parameters)
    return Launcher(name, function, marked, lambda _: words, header=_SHAPE.size)


def _names(declaration: Declaration) -> list[str]:
    return [each.name or f"argument {i}" for i, each in enumerate(declaration.parameters, 1)]


class LoadedFunction:
    """Code in a library that this process has loaded. Like any function, it is its own copy."""

    #: How another process gets the same.
    _SOURCE: str

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise ArgumentTypeError(
            f"{self!r} cannot be pickled, since only this process has loaded its code; call "
            f"{self._SOURCE} in the other process"
        )


class Kernel(LoadedFunction):
    """A kernel of a module, which it keeps alive. Calling it queues a launch.

    One of the AI cores is called as ``kernel(*args, blocks, threads=None, dynamic_ub=0,
    stream=None)``, and one of the AI CPU as ``kernel(struct, stream=None)``.
    """

    __call__: Callable[..., None]
    _SOURCE = "compile() and Module.kernel()"

    def __init__(self, declaration: Declaration, require_usable: Callable[[], None]) -> None:
        self._declaration = declaration
        self._require_usable = require_usable

    @property
    def name(self) -> str:
        """The name, with the template arguments unless some are deduced at each launch."""
        raise NotImplementedError

    def __repr__(self) -> str:
        try:
            self._require_usable()
            closed = ""
        except ClosedError:
            closed = ", closed"
        except RuntimeError:
            closed = ", not for this chip"
        return f"<Kernel: {self.name}({', '.join(_names(self._declaration))}){closed}>"


class CoreKernel(Kernel):
    """A kernel of the AI cores."""

    def __init__(
        self,
        declaration: Declaration,
        template: Template | None,
        *,
        has_threads: bool,
        instantiate: Callable[[str], Launcher],
        module: Module,
    ) -> None:
        super().__init__(declaration, module._require_usable)
        self._module = module
        self._template = template
        self._has_threads = has_threads
        self._thread_limit = min(declaration.thread_limit or MOST_THREADS, MOST_THREADS)
        self._most_threads = self._thread_limit if has_threads else 0
        self._instantiate = instantiate
        self._by_dtypes: dict[tuple[object, ...], Launcher] = {}
        #: The launchers so far, as the extension takes them.
        self._packers: list[object] = []
        self._launcher = None
        if not (template and template.clues):
            self._launcher = instantiate(template.arguments() if template else "")
            self._packers.append(self._launcher._packer)

    @property
    def name(self) -> str:
        """The name, with the template arguments unless some are deduced at each launch."""
        return self._launcher.name if self._launcher else self._declaration.full_name

    def __call__(
        self,
        *args: object,
        blocks: Dimensions,
        threads: Dimensions | None = None,
        dynamic_ub: SupportsIndex = 0,
        stream: StreamLike = None,
    ) -> None:
        """Queue a launch on `stream`, with the arguments in their C++ order.

        `threads` is for pure SIMT kernels only, where it and `blocks` may have up to three
        dimensions. `dynamic_ub` is the size in bytes of each block's dynamic UB.
        """
        module = self._module  # Calling `_require_usable` would add a tenth to the cost.
        is_usable = module._checked_runtime is _Process.runtime and not module._is_closed
        if not is_usable or not _launch(
            self._packers, args, stream, blocks, threads, dynamic_ub, self._most_threads
        ):
            self._submit(args, stream, blocks, threads, dynamic_ub)

    @takes_tensors
    def _submit(
        self,
        args: tuple[object, ...],
        stream: StreamLike,
        blocks: object,
        threads: object,
        dynamic_ub: object,
    ) -> None:
        launcher, shape = self._prepare(args, blocks, threads, dynamic_ub)
        launcher.submit(args, stream, shape)

    def _prepare(
        self, args: Sequence[object], blocks: object, threads: object, dynamic_ub: object
    ) -> tuple[Launcher, bytes]:
        """Return the launcher for these arguments, and the shape that is its header."""
        self._require_usable()
        if (
            type(blocks) is int
            and type(dynamic_ub) is int
            and 0 < blocks <= MOST_BLOCKS
            and 0 <= dynamic_ub < 2**32
            and (
                type(threads) is int and 0 < threads <= self._thread_limit
                if self._has_threads
                else threads is None
            )
        ):
            shape = _SHAPE.pack(blocks, 1, 1, threads or 1, 1, 1, dynamic_ub)
        else:
            shape = self._shape(blocks, threads, dynamic_ub)
        return self._launcher or self._deduced(args), shape

    def _deduced(self, args: Sequence[object]) -> Launcher:
        assert self._template
        if len(args) != len(self._declaration.parameters):
            raise wrong_count(self.name, _names(self._declaration), len(args))
        key: tuple[Any, ...] = ()
        for index in self._template.clues:
            key += type(args[index]), getattr(args[index], "dtype", None)
        if (launcher := self._by_dtypes.get(key)) is None:
            launcher = self._by_dtypes[key] = self._instantiate(self._template.arguments(args))
            clues = zip(self._template.clues, key[::2], key[1::2], strict=True)
            self._packers.append(launcher.packer(list(clues)))
        return launcher

    def _shape(self, blocks: object, threads: object, dynamic_ub: object) -> bytes:
        grid = self._dimensions(blocks, "blocks", MOST_BLOCKS)
        if self._has_threads == (threads is None):
            raise ArgumentTypeError(
                f"{self.name} is a SIMT kernel; pass threads=, the number in each block"
                if self._has_threads
                else f"{self.name} is not a pure SIMT kernel, so it takes no threads=; a hybrid "
                "kernel chooses them in asc_vf_call"
            )
        block = self._dimensions(1 if threads is None else threads, "threads", self._thread_limit)
        ub_bytes = as_int(dynamic_ub, "dynamic_ub")
        if not 0 <= ub_bytes < 2**32:
            raise InvalidArgumentError(
                f"{self.name}: dynamic_ub is {ub_bytes}; pass a number of bytes that fits in UB"
            )
        return _SHAPE.pack(*grid, *block, ub_bytes)

    def _dimensions(self, value: object, name: str, limit: int) -> tuple[int, ...]:
        sizes = as_ints(value, name)
        if not 1 <= len(sizes) <= (3 if self._has_threads else 1):
            form = "an integer or up to three" if self._has_threads else "one integer"
            raise InvalidArgumentError(f"{self.name}: {name} is {value}; pass {form}")
        if min(sizes) < 1 or math.prod(sizes) > limit:
            remedy = ""
            if name == "threads" and math.prod(sizes) > limit and self._declaration.thread_limit:
                default = ", the default" * (limit == DEFAULT_THREAD_LIMIT)
                remedy = f". The kernel's __launch_bounds__ is {limit}{default}, of at most 2048"
            raise InvalidArgumentError(
                f"{self.name}: {name} is {value}; pass from 1 to {limit} in all{remedy}",
                code=107000,
            )
        return (*sizes, 1, 1)[:3]
