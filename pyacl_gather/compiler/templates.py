"""From a kernel's name, and the arguments of a call, to its template arguments."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Sequence

import numpy as np

from .._ascendc.lexer import tokenize
from .._ascendc.scanning import Declaration
from .._ascendc.tokens import closing, spell, split
from .._launch.arguments import not_device_memory
from .._launch.types import DType
from ..array.device_array import DeviceArray
from ..errors import ArgumentTypeError, InvalidArgumentError

_C_TYPES = {
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "float16": "half",
    "bfloat16": "bfloat16_t",
    "float32": "float",
    "float64": "double",
    "bool": "bool",
}
# All that types and constant expressions need. Nothing here can end a statement or a line.
_NAME = re.compile(r"(?:::)?(\w+(?: *:: *\w+)*) *(<[\w :,<>()*&+\-|!~%^]*>)?")


def parse_name(text: object, example: str) -> tuple[str, list[str] | None]:
    """Split ``name<a, b>`` into the name and its arguments, which are None without brackets."""
    if not isinstance(text, str):
        raise ArgumentTypeError(f"name is {reprlib.repr(text)}; pass one such as {example!r}")
    match = _NAME.fullmatch(text.strip())
    tokens = tokenize(match[2] or "<>") if match else []
    inside = tokens[1:-1] + [">"] * (tokens[-1:] == [">>"])
    arguments = [spell(part) for part in split(inside, in_templates=True)]
    if not match or closing(tokens, 0) != len(tokens) - 1 or not all(arguments):
        raise InvalidArgumentError(f"name is {text!r}; pass one such as {example!r}")
    return match[1].replace(" ", ""), arguments if match[2] else None


class Template:
    """A kernel template, with the arguments that were given by name."""

    def __init__(self, declaration: Declaration, given: Sequence[str]) -> None:
        self._declaration = declaration
        self._parameters = declaration.template or ()
        self._given = dict(enumerate(given))
        name = declaration.full_name
        if len(given) > len(self._parameters):
            raise InvalidArgumentError(
                f"{name} has {len(self._parameters)} template parameters, but got {len(given)}"
            )
        #: The kernel's parameters that tell a type which was left out, each with that type's place.
        self.clues: dict[int, int] = {}
        for place, parameter in list(enumerate(self._parameters))[len(given) :]:
            forms = ((parameter.name, "*"), (parameter.name,)) if parameter.is_type else ()
            clues = {
                i: place for i, each in enumerate(declaration.parameters) if each.type in forms
            }
            if not clues and not parameter.default:
                raise self._unknown(place)
            self.clues |= clues

    def arguments(self, args: Sequence[object] = ()) -> str:
        """Return the list in angle brackets for a call. Without `clues` it needs no `args`."""
        known = {**self._deduce(args), **self._given}
        chosen: dict[str, str] = {}
        # Defaults behind the last known argument are left to the compiler.
        for place, parameter in enumerate(self._parameters):
            if place not in known and not parameter.default:
                raise self._unknown(place)
            if place <= max(known, default=-1):
                default = spell([chosen.get(token, token) for token in parameter.default])
                chosen[parameter.name or str(place)] = known.get(place, default)
        return f"<{', '.join(chosen.values())}>"

    def _deduce(self, args: Sequence[object]) -> dict[int, str]:
        found: dict[int, tuple[str, DType]] = {}
        # Arrays decide. NumPy scalars count only for a type that no array has.
        for wanted in (DeviceArray, np.generic):
            for index, place in self.clues.items():
                parameter, value = self._declaration.parameters[index], args[index]
                name = parameter.name or f"argument {index + 1}"
                if len(parameter.type) == 2 and isinstance(value, np.ndarray | list):
                    raise self._named(not_device_memory(value, name))
                if not isinstance(value, wanted):
                    continue
                first, dtype = found.setdefault(place, (name, value.dtype))
                if dtype.name not in _C_TYPES:
                    raise self._named(ArgumentTypeError(f"{name} is {dtype}, which kernels lack"))
                if wanted is DeviceArray and dtype != value.dtype:
                    raise self._named(
                        ArgumentTypeError(
                            f"{name} is an array of {value.dtype} and {first} one of {dtype}, but "
                            f"both point to {self._parameters[place].name}"
                        )
                    )
        return {place: _C_TYPES[dtype.name] for place, (_, dtype) in found.items()}

    def _named(self, error: InvalidArgumentError) -> InvalidArgumentError:
        error.args = (f"{self._declaration.full_name}: {error.args[0]}",)
        return error

    def _unknown(self, place: int) -> InvalidArgumentError:
        listed = ", ".join(each.name or "..." for each in self._parameters[: place + 1])
        name = self._declaration.full_name
        return InvalidArgumentError(
            f"{name}: no array's dtype tells the template argument {self._parameters[place].name}; "
            f"give it in the name, in the form kernel('{name}<{listed}>')"
        )
