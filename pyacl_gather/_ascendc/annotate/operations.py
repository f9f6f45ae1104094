"""Count the arithmetic that a source spells out, which the profiler cannot see otherwise.

The count goes by the text, so that it is the same with every host compiler.
"""

from __future__ import annotations

import re

from ..editing import Tokens
from ..rewrite.polls import semicolons_in
from ..syntax import Outline, after_template_arguments, end_of_statement, inside

_PLAIN = re.compile(r"[-+|^]=?|[*&]=|<<=?|\+\+|--|[<>=!]=|[<>?\[]|&&|\|\||(__)?u?l*(min|max|abs)f?")
_DIVISION = re.compile(r"[/%]=?")
_MATHS = re.compile(r"h?2?(a?(sin|cos|tan)h?|sincos|exp2?|log2?|pow|r?sqrt|erfc?|fmod)f?")
# In plain operations. A division by a constant is a multiplication and a shift.
_DIVISION_WEIGHT, _BY_CONSTANT_WEIGHT, _MATHS_WEIGHT = 12, 2, 30
# How rewrite/polls.py announces a loop that only waits. Its rounds are no work.
_WAITING = ("kWait", "kUbWait")
_AT_COMPILE_TIME = ("constexpr", "static_assert", "using", "typedef", "template")


def count_operations(tokens: Tokens, found: Outline) -> None:
    """Make each block of statements, and each round of a loop, add its operators to a counter."""
    for function in found.functions:
        if function.body is not None:
            _count_block(tokens, function.body.start - 1)


def _count_block(tokens: Tokens, opener: int) -> None:
    if count := _count(tokens, inside(tokens, opener)):
        tokens.append(opener, f" ::pyacl::count_operations({count});")


def _count(tokens: Tokens, code: range) -> int:
    """Return what runs once in this code. Inner blocks and loops get their own counts."""
    count, skip_to = 0, code.start
    for at in code:
        if at < skip_to:
            continue
        if tokens[at] in _AT_COMPILE_TIME and tokens[at - 1] not in ("if", ".", "::", "->"):
            skip_to = end_of_statement(tokens, at)
        elif tokens[at] in _WAITING:
            skip_to = end_of_statement(tokens, end_of_statement(tokens, at) + 1)
        elif _opens_statements(tokens, at):
            _count_block(tokens, at)
            skip_to = tokens.partner(at)
        elif one_round := _round_of_loop(tokens, at):
            if each := _count(tokens, one_round):
                tokens.prepend(one_round.start, f" ::pyacl::count_operations({each}), ")
            skip_to = one_round.stop
        elif tokens.is_name(at):
            count += _weight(tokens, at)
            skip_to = after_template_arguments(tokens, at + 1)
        else:
            count += _weight(tokens, at)
    return count


def _opens_statements(tokens: Tokens, at: int) -> bool:
    if tokens[at] != "{" or tokens[at - 1] not in (")", "else", "do", "mutable", "]"):
        return False
    # After a cast, a bracket or a size, a brace may open an initialiser.
    has_statements = any(
        tokens[each] in (";", "if", "for", "while")
        for each in tokens.outermost(at + 1, tokens.partner(at))
    )
    return has_statements and tokens[tokens.partner(at - 1) - 1] not in ("switch", "alignas")


def _round_of_loop(tokens: Tokens, at: int) -> range | None:
    """Return a loop from its condition on, if a count can stand before that."""
    if tokens[at] not in ("for", "while") or tokens[at + 1] != "(":
        return None
    header = inside(tokens, at + 1)
    semicolons = semicolons_in(tokens, header)
    if len(semicolons) != (2 if tokens[at] == "for" else 0):
        return None
    start = semicolons[0] + 1 if semicolons else header.start
    declares = tokens.is_name(start) and tokens.is_name(start + 1 + (tokens[start + 1] in "*&"))
    if tokens[start] == ";" or (declares and tokens.find("=", within=range(start, start + 5))):
        return None
    return range(start, end_of_statement(tokens, header.stop + 1) + 1)


def _weight(tokens: Tokens, at: int) -> int:
    word = tokens[at]
    if _DIVISION.fullmatch(word):
        is_constant = tokens[at + 1][:1].isdigit() or tokens[at + 1] == "sizeof"
        return _BY_CONSTANT_WEIGHT if is_constant else _DIVISION_WEIGHT
    if _MATHS.fullmatch(word):
        return _MATHS_WEIGHT * (tokens[at + 1] == "(")
    if word in ("*", "&"):
        is_declarator = tokens[at + 1] in (")", ">", ",") or tokens[at + 2] == "="
        has_left = tokens[at - 1] in (")", "]") or tokens[at - 1][-1:].isalnum()
        return has_left and not is_declarator
    return bool(_PLAIN.fullmatch(word))
