"""Test the counts, strides, gaps and lengths that go into narrow parameters (see annotations.h).

A value may wrap at the call, in a cast there, or in the variable that the call names.
"""

from __future__ import annotations

import re

from ..editing import Tokens
from ..syntax import (
    Outline,
    after_template_arguments,
    end_of_expression,
    inside,
    split_list,
    start_of_callee,
)
from .narrow_parameters import Signatures, is_parameter_struct, narrow_type, struct_types

_NARROW = re.compile(r"u?int(8|16)_t")


def note_wraps(tokens: Tokens, found: Outline, signatures: Signatures) -> None:
    """Wrap each such value in a call that returns it as it is."""
    _Wraps(tokens, found, signatures).note_all()


class _Wraps:
    def __init__(self, tokens: Tokens, found: Outline, signatures: Signatures) -> None:
        self._tokens, self._signatures, self._functions = tokens, signatures, found.functions
        self._declarators = {function.parameters.start - 1 for function in found.functions}
        #: Those that go into narrow parameters.
        self._variables: set[str] = set()
        #: Variables of the API's structs, with their types.
        self._structs: dict[str, str] = {}

    def note_all(self) -> None:
        tokens = self._tokens
        own = {function.name for function in self._functions}
        own.update(tokens[at + 1] for at in tokens.find("struct", "class"))
        for at in tokens.find(*self._signatures["calls"]):
            is_ours = tokens[at] not in own or tokens[at - 2] == "AscendC"
            if is_ours and tokens[at - 1] not in (".", "->"):
                self._use_of_api(tokens[at], after_template_arguments(tokens, at + 1))
        for at in tokens.find(*self._signatures["members"]):
            if tokens[at - 1] in (".", "->") and tokens[at - 2] in self._structs:
                self._member(at)
        for at in tokens.find(*self._structs):
            if tokens[at + 1] == "=" and tokens[at + 2] == "{":
                self._call(self._structs[tokens[at]], at + 2)
        self._note_variables()

    def _use_of_api(self, name: str, at: int) -> None:
        tokens = self._tokens
        if is_parameter_struct(name):
            at += tokens[at] in ("&", "*")
            if tokens.is_name(at):
                self._structs[tokens[at]] = name
                at += 1
        if tokens[at] in ("(", "{") and at not in self._declarators:
            self._call(name, at)

    def _call(self, name: str, opener: int) -> None:
        tokens = self._tokens
        arguments = list(split_list(tokens, inside(tokens, opener)))
        for place, argument in enumerate(arguments):
            shape = (self._signatures, name, len(arguments), place)
            if tokens[argument.start] == "{":
                count = len(list(split_list(tokens, inside(tokens, argument.start))))
                calls = self._signatures["calls"]
                structs = [
                    struct
                    for struct in struct_types(*shape)
                    if any(needed <= count <= len(types) for needed, types in calls.get(struct, ()))
                ]
                if len(structs) == 1:
                    self._call(structs[0], argument.start)
            elif argument and (narrow := narrow_type(*shape)):
                self._argument(argument, narrow, f"argument {place + 1} of {name}")

    def _member(self, at: int) -> None:
        tokens = self._tokens
        if tokens[at + 1] == "=" and tokens[at + 2] != "{":
            member = tokens.text(start_of_callee(tokens, at), at + 1)
            value = range(at + 2, end_of_expression(tokens, at + 2))
            what = f"{tokens[at]} of {self._structs[tokens[at - 2]]}"
            self._argument(value, f"decltype({member})", what)

    def _argument(self, value: range, narrow: str, what: str) -> None:
        tokens = self._tokens
        self._fit(value, narrow, f'"{what}"')
        if tokens.is_name(value[-1]) and start_of_callee(tokens, value[-1]) == value.start:
            self._variables.add(name := tokens[value[-1]])
            self._enclose(value, "from_variable", f'"{what}", "{name}"')

    def _note_variables(self) -> None:
        """Follow the assignments to those variables, and the arguments that become them."""
        tokens = self._tokens
        uses = tokens.find(*self._variables)
        types = {tokens[at]: tokens[at - 1] for at in uses if _NARROW.fullmatch(tokens[at - 1])}
        for at in uses:
            if (value := self._assigned(at)) is None:
                continue
            narrow = "int64_t"  # Then only the casts count.
            if tokens[at] in types and tokens[at - 1] != "auto":
                is_declared = tokens.is_name(at - 1)
                whole = tokens.text(start_of_callee(tokens, at), at + 1)
                narrow = tokens[at - 1] if is_declared else f"decltype({whole})"
            self._fit(value, narrow, f'nullptr, "{tokens[at]}"')
        overloads: dict[tuple[str, int], list[list[range]]] = {}
        for function in self._functions:
            parameters = list(split_list(tokens, function.parameters))
            overloads.setdefault((function.name, len(parameters)), []).append(parameters)
        for (callee, count), lists in overloads.items():
            for place in range(count):
                self._note_parameter(callee, count, place, [each[place] for each in lists])

    def _assigned(self, at: int) -> range | None:
        """Return the value that a statement gives to a variable. A reference must get no copy."""
        tokens = self._tokens
        if tokens[at + 1] != "=" or tokens[at + 2] == "{":
            return None
        value = range(at + 2, end_of_expression(tokens, at + 2))
        is_declared = re.fullmatch(r"u?int\d+_t|auto", tokens[at - 1])
        is_statement = tokens[start_of_callee(tokens, at) - 1] in (";", "{", "}", ")", "else")
        in_code = any(at in (function.body or ()) for function in self._functions)
        is_one_value = not tokens.find("=", within=value)
        ends_well = is_declared or (is_statement and tokens[value.stop] == ";")
        return value if in_code and is_one_value and ends_well else None

    def _note_parameter(self, callee: str, count: int, place: int, forms: list[range]) -> None:
        """Test the arguments, if all functions of that name take the same narrow type there."""
        tokens = self._tokens
        types = {tokens[form.stop - 1 - (len(form) > 1)] for form in forms}
        names = sorted(self._variables.intersection(tokens[form.stop - 1] for form in forms))
        if names and len(types) == 1 and _NARROW.fullmatch(narrow := types.pop()):
            for arguments in self._calls_of(callee, count):
                self._fit(arguments[place], narrow, f'nullptr, "{names[0]}"')

    def _calls_of(self, name: str, count: int) -> list[list[range]]:
        tokens = self._tokens
        openers = (after_template_arguments(tokens, at + 1) for at in tokens.find(name))
        calls = (at for at in openers if tokens[at] == "(" and at not in self._declarators)
        lists = (list(split_list(tokens, inside(tokens, at))) for at in calls)
        return [each for each in lists if len(each) == count and all(each)]

    def _fit(self, value: range, narrow: str, names: str) -> None:
        tokens = self._tokens
        for at in value:
            if _NARROW.fullmatch(tokens[at]) and (operand := self._operand_of_cast(at)):
                self._test(operand, tokens[at], names)
        self._test(value, narrow, names)

    def _operand_of_cast(self, at: int) -> range | None:
        tokens = self._tokens
        if tokens[at - 2] == "static_cast" and tokens[at + 2] == "(":
            return inside(tokens, at + 2)
        if tokens[at + 1] == "(":
            return inside(tokens, at + 1)
        if (tokens[at - 1], tokens[at + 1]) != ("(", ")") or tokens[at - 2] == "sizeof":
            return None
        end = at + 2
        while tokens.is_name(end) or tokens[end] in ("(", "[", ".", "->", "::"):
            end = max(end, tokens.partner(end)) + 1
        return None if tokens[end] in ("<", "++", "--") else range(at + 2, end)

    def _test(self, value: range, narrow: str, names: str) -> None:
        # A small or negative literal is what its author meant.
        literal = "".join(self._tokens[at] for at in value)
        if value and literal[0] != "{" and not re.fullmatch(r"\d\d?[uU]?|[-~]\d\w*", literal):
            self._enclose(value, f"fitted<{narrow}>", names)

    def _enclose(self, value: range, function: str, rest: str) -> None:
        self._tokens.prepend(value.start, f" ::pyacl::{function}(")
        self._tokens.append(value[-1], f", {rest})")
