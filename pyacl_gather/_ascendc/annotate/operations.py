"""Count the arithmetic that a source spells out, which the profiler cannot see otherwise.

The count goes by the text, so that it is the same with every host compiler.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from ..editing import Tokens
from ..rewrite.polls import semicolons_in
from ..syntax import (
    ATTRIBUTES,
    Outline,
    after_template_arguments,
    before_template_arguments,
    end_of_statement,
    inside,
    keyword_before,
    starts_statement,
)

_PLAIN = re.compile(r"[-+|^]=?|[*&]=|<<=?|\+\+|--|[<>=!]=|[<>?\[]|&&|\|\||(__)?u?l*(min|max|abs)f?")
_DIVISION = re.compile(r"[/%]=?")
_MATHS = re.compile(r"h?2?(a?(sin|cos|tan)h?|sincos|exp2?|log2?|pow|r?sqrt|erfc?|fmod)f?")
# In plain operations. A division by a constant is a multiplication and a shift.
_DIVISION_WEIGHT, _BY_CONSTANT_WEIGHT, _MATHS_WEIGHT = 12, 2, 30
# How rewrite/polls.py announces a loop that only waits. Its rounds are no work.
_WAITING = ("kWait", "kUbWait")
_AT_COMPILE_TIME = ("constexpr", "static_assert", "using", "typedef", "template")
_HEADERS = ("if", "constexpr", "for", "while")
_BEFORE_STATEMENTS = (")", "]", "else", "do", "mutable", "noexcept")
_COMPOUND = ("{", "if", "else", "for", "while", "do", "switch")


def count_operations(tokens: Tokens, found: Outline) -> None:
    """Make each block, branch and round of a loop add its operators to a counter."""
    counter = _Counter(tokens)
    for function in found.functions:
        if function.body is not None:
            counter.count_behind(function.body.start - 1, function.body)


class _Counter:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens, self._constants = tokens, _constants(tokens)

    def count_behind(self, at: int, code: range) -> None:
        if count := self._count(code):
            self._tokens.append(at, f" ::pyacl::count_operations({count});")

    def _count(self, code: range) -> int:
        """Return what runs once in this code. Inner blocks and loops get their own counts."""
        tokens = self._tokens
        count, skip_to = 0, code.start
        for at in code:
            if at < skip_to:
                continue
            if tokens[at] in _AT_COMPILE_TIME and tokens[at - 1] not in ("if", ".", "::", "->"):
                skip_to = end_of_statement(tokens, at)
            elif tokens[at] in _WAITING:
                skip_to = end_of_statement(tokens, end_of_statement(tokens, at) + 1)
            elif tokens[at] == "{" and keyword_before(tokens, at) == "switch":
                for colon, case in _cases(tokens, inside(tokens, at)):
                    self.count_behind(colon, case)
                skip_to = tokens.partner(at)
            elif _opens_statements(tokens, at):
                self.count_behind(at, inside(tokens, at))
                skip_to = tokens.partner(at)
            elif at > code.start and (branch := _without_braces(tokens, at)):
                if each := self._count(branch):
                    tokens.prepend(at, f"{{ ::pyacl::count_operations({each}); ")
                    tokens.append(branch[-1], " }")
                skip_to = branch.stop
            elif one_round := _round_of_loop(tokens, at):
                if each := self._count(one_round):
                    tokens.prepend(one_round.start, f" ::pyacl::count_operations({each}), ")
                skip_to = one_round.stop
            else:
                count += self._weight(at)
                if tokens.is_name(at):
                    skip_to = after_template_arguments(tokens, at + 1)
        return count

    def _weight(self, at: int) -> int:
        tokens, word = self._tokens, self._tokens[at]
        if _DIVISION.fullmatch(word):
            return _BY_CONSTANT_WEIGHT if self._is_constant(at + 1) else _DIVISION_WEIGHT
        if _MATHS.fullmatch(word):
            return _MATHS_WEIGHT * (tokens[at + 1] == "(")
        if word in ("*", "&"):
            is_declarator = tokens[at + 1] in (")", ">", ",") or tokens[at + 2] == "="
            has_left = tokens[at - 1] in (")", "]") or tokens[at - 1][-1:].isalnum()
            return has_left and not is_declarator
        return bool(_PLAIN.fullmatch(word))

    def _is_constant(self, at: int) -> bool:
        tokens = self._tokens
        if tokens[at] == "(":
            parts = tokens.outermost(at + 1, tokens.partner(at))
            names = [each for each in parts if tokens.is_name(each) or tokens[each] == "("]
            return all(tokens[each - 1] == "sizeof" or self._is_constant(each) for each in names)
        while tokens[at + 1] == "::":
            at += 2
        return tokens[at][:1].isdigit() or tokens[at] == "sizeof" or tokens[at] in self._constants


def _constants(tokens: Tokens) -> set[str]:
    """Return the names whose values the compiler knows."""
    names = set()
    for at in tokens.find("constexpr", "const"):
        name = at
        while tokens.is_name(name + 1) or tokens[name + 1] == "::":
            name += 1
        is_literal = tokens[name + 2][:1].isdigit() and tokens[name + 3] == ";"
        if tokens[name + 1] == "=" and (tokens[at] == "constexpr" or is_literal):
            names.add(tokens[name])
    for at in tokens.find("template"):
        for each in range(at + 2, after_template_arguments(tokens, at + 1)):
            if re.fullmatch(r"u?int(\d+_t)?|size_t|unsigned", tokens[each - 1]):
                names.add(tokens[each])
    return names


def _cases(tokens: Tokens, body: range) -> Iterator[tuple[int, range]]:
    """Yield the colon of each label of a switch, and the code from there to the next."""
    places = list(tokens.outermost(body.start, body.stop))
    labels = [
        at for at in places if tokens[at] in ("case", "default") and starts_statement(tokens, at)
    ]
    for label, end in pairwise([*labels, body.stop]):
        colon = next((at for at in places if label < at < end and tokens[at] == ":"), end)
        yield colon, range(colon + 1, end)


def _without_braces(tokens: Tokens, at: int) -> range | None:
    """Return a simple statement that is all of a branch or of a loop's body."""
    is_behind_header = tokens[at - 1] == ")" and keyword_before(tokens, at) in _HEADERS
    if not is_behind_header and tokens[at - 1] not in ("else", "do"):
        return None
    end = end_of_statement(tokens, at) + 1
    is_simple = all(tokens[each] not in _COMPOUND for each in tokens.outermost(at, end))
    return range(at, end) if is_simple and tokens[end - 1] == ";" else None


def _opens_statements(tokens: Tokens, at: int) -> bool:
    if tokens[at] != "{":
        return False
    before = before_template_arguments(tokens, at - 1)
    while tokens.is_name(before) or tokens[before] in ("::", "*", "&"):
        before -= 1
    follows_return_type = tokens[before] == "->"
    if not follows_return_type and tokens[at - 1] not in _BEFORE_STATEMENTS:
        return False
    # After a cast, a bracket or a size, a brace may open an initialiser.
    has_statements = any(
        tokens[each] in (";", "if", "for", "while", "switch")
        for each in tokens.outermost(at + 1, tokens.partner(at))
    )
    return has_statements and keyword_before(tokens, at) not in ATTRIBUTES


def _round_of_loop(tokens: Tokens, at: int) -> range | None:
    """Return a loop from its condition on, if a count can stand before that."""
    if tokens[at] not in ("for", "while") or tokens[at + 1] != "(":
        return None
    header = inside(tokens, at + 1)
    semicolons = semicolons_in(tokens, header)
    if len(semicolons) != (2 if tokens[at] == "for" else 0):
        return None
    start = end = semicolons[0] + 1 if semicolons else header.start
    while tokens.is_name(end) or tokens[end] in ("::", "*", "&"):
        end += 1
    declares = end > start + 1 and tokens[end] == "="
    if tokens[start] == ";" or declares:
        return None
    return range(start, end_of_statement(tokens, header.stop + 1) + 1)
