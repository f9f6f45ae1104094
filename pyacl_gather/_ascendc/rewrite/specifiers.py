"""Mend the specifiers of functions that Clang, and so bisheng, takes where GCC does not."""

from __future__ import annotations

from ..editing import Tokens
from ..syntax import Function


def mend_specifiers(tokens: Tokens, functions: list[Function]) -> None:
    """Drop a specialisation's ``static``, and the hints behind a definition's parameters."""
    for function in functions:
        start, name_end = function.head.start, function.parameters.start
        is_explicit = [tokens[start + each] for each in range(3)] == ["template", "<", ">"]
        if is_explicit and function.scope.namespaces is not None:
            for at in tokens.find("static", within=range(start, name_end)):
                tokens.erase(at, at + 1)
        if function.body is not None:
            _drop_late_attributes(tokens, function)


def _drop_late_attributes(tokens: Tokens, function: Function) -> None:
    """Only hints are dropped. GCC refuses any other attribute there."""
    for at in tokens.outermost(function.parameters.stop + 1, function.head.stop):
        if tokens[at] == "__attribute__":
            end = tokens.partner(at + 1) + 1
            words = {tokens[each].strip("_") for each in range(at + 1, end) if tokens.is_name(each)}
            if words <= {"always_inline", "noinline", "unused", "hot", "cold", "flatten"}:
                tokens.erase(at, end)
