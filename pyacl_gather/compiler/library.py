"""`load`: the launchers of a shared library that is built already."""

from __future__ import annotations

import inspect
import keyword
import reprlib
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .._launch import declarations as c
from .._launch.aicpu_output import watch_output
from .._launch.convention import Word, words_for
from .._launch.submission import Launcher, open_library, wrong_count
from .._launch.types import Field
from .._toolchain.settings import PathLike, as_file
from .._toolkit.extension import lib
from ..errors import ArgumentTypeError, InvalidArgumentError
from ..runtime import core
from .kernel import LoadedFunction


def load(path: PathLike, declarations: str) -> Library:
    """Open a shared library, whose ``extern "C"`` launchers are declared in C.

    Each becomes an attribute that takes arrays for pointers and dicts or records for structs.
    The parameter of type ``aclrtStream``, or the ``void*`` named ``stream``, takes a stream or
    None, which is the default. A failed launch raises, and so does a launcher
    that returns an ``int`` other than 0.
    """
    file = as_file(path)
    if not isinstance(declarations, str):
        raise ArgumentTypeError(
            f"declarations is {reprlib.repr(declarations)}; pass C text, such as "
            "'void launch(const float* x, float* y, uint32_t n, aclrtStream stream);'"
        )
    functions = c.parse(declarations)
    if not functions:
        raise InvalidArgumentError("declarations has no function; declare the launchers in C")
    return Library(file, functions)


def find_launcher(handle: Any, symbol: str, function: c.Function, name: str) -> Launcher:
    """Return the caller of a function in an open library. Errors and traces call it `name`."""

    def words(fields: list[Field]) -> list[Word]:
        if function.stream:
            place = function.stream[0]
            fields = [*fields[:place], Launcher.STREAM, *fields[place:]]
        return words_for(fields)

    address = lib.pg_dlsym(handle, symbol.encode())
    return Launcher(
        name,
        address,
        function.parameters,
        words,
        returns_status=function.returns_status,
        launches_once=False,
    )


class Library(core.Closeable):
    """A loaded library. Its attributes are the launchers that `load` was told of."""

    _INSTEAD_OF_COPY = "share this one, or call load() again"

    def __init__(self, path: Path, functions: dict[str, c.Function]) -> None:
        self._path = path
        self._is_closed = False
        handle = open_library(path)
        watch_output(path)
        for name, function in functions.items():
            if not lib.pg_dlsym(handle, name.encode()):
                raise InvalidArgumentError(
                    f'{path} has no function {name}; is its launcher defined as extern "C"?'
                )
            launcher = find_launcher(handle, name, function, name)
            vars(self)[name] = _Function(self, launcher, function)

    @property
    def is_closed(self) -> bool:
        """Whether `close` has been called."""
        return self._is_closed

    def close(self) -> None:
        """Refuse further launches. Those that are queued still run. Safe to repeat."""
        self._is_closed = True

    def __getattr__(self, name: str) -> Callable[..., Any]:
        declared = ", ".join(each for each in vars(self) if not each.startswith("_"))
        raise AttributeError(f"{name} was not declared to load(); the library has {declared}")

    def __repr__(self) -> str:
        return f"<Library: {self._path}{', closed' if self._is_closed else ''}>"


class _Function(LoadedFunction):
    """One launcher. Arguments go by position or by their C names."""

    _SOURCE = "load()"

    def __init__(self, library: Library, launcher: Launcher, function: c.Function) -> None:
        self.__name__ = launcher.name
        self._library = library
        self._launcher = launcher
        self._result = function.result and struct.Struct(function.result.dtype.char)
        self._names = [each for each, _ in function.parameters]
        self._stream_place = None
        if function.stream:
            self._stream_place = function.stream[0]
            self._names.insert(*function.stream)

    @property
    def __signature__(self) -> inspect.Signature:
        """The C parameters, for `help` and editors. One called ``lambda`` goes by position."""
        by_position = max(
            (n for n, name in enumerate(self._names, 1) if not _is_name(name)), default=0
        )
        parameters = [
            inspect.Parameter(
                name if _is_name(name) else f"_{number}",
                inspect.Parameter.POSITIONAL_ONLY
                if number <= by_position
                else inspect.Parameter.POSITIONAL_OR_KEYWORD,
            )
            for number, name in enumerate(self._names, 1)
        ]
        if self._stream_place == len(parameters) - 1:
            parameters[-1] = parameters[-1].replace(default=None)
        return inspect.Signature(parameters)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if self._library._is_closed:
            raise self._library._closed_error()
        place, count = self._stream_place, len(self._names)
        if len(args) == place == count - 1 and len(keywords) == (self._names[-1] in keywords):
            stream = keywords.get(self._names[-1])  # All that is left, and it may be left out.
        else:
            if keywords or len(args) != count:
                args = self._in_order(args, keywords)
            stream = None
            if place is not None:
                stream, args = args[place], args[:place] + args[place + 1 :]
        register = self._launcher.submit(args, stream)
        return self._result and self._result.unpack_from(register)[0]

    def __repr__(self) -> str:
        return f"<launcher {self._launcher.name}({', '.join(self._names)})>"

    def _in_order(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, ...]:
        name, rest = self._launcher.name, self._names[len(args) :]
        if self._stream_place is not None and (stream := self._names[self._stream_place]) in rest:
            keywords = {stream: keywords.pop("stream", None), **keywords}
        for unknown in keywords.keys() - rest:
            raise ArgumentTypeError(
                f"{name} got {unknown}=, which is unknown or given twice; it takes "
                + ", ".join(self._names)
            )
        if len(args) > len(self._names):
            raise wrong_count(name, self._names, len(args))
        if missing := [each for each in rest if each not in keywords]:
            raise ArgumentTypeError(
                f"{name} takes {len(self._names)} arguments ({', '.join(self._names)}); "
                f"{', '.join(missing)} missing"
            )
        return (*args, *(keywords[each] for each in rest))


def _is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)
