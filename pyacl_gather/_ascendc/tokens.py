"""The little that is needed to find one's way in a list of tokens."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping, Sequence

Tokens = Sequence[str]

_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_ANGLES = {"<": 1, ">": -1, ">>": -2}

# By rising precedence.
_BINARY: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": lambda a, b: a << min(b, 64), ">>": operator.rshift},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.floordiv, "%": operator.mod},
]
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "~": operator.invert,
    "-": operator.neg,
    "+": operator.pos,
}


def spell(tokens: Tokens) -> str:
    """Join tokens into text that reads as if typed."""
    return re.sub(r" (?=::|[,*)\]]|[<>](?![<>=]))|(?<=::) |(?<=[(\[<]) ", "", " ".join(tokens))


def closing(tokens: Tokens, start: int) -> int:
    """Return where the bracket at `start` closes, or the end if it never does. `<` is one too."""
    depth = angles = 0
    for place in range(start, len(tokens)):
        depth += _BRACKETS.get(tokens[place], 0)
        if depth == 0:
            angles += _ANGLES.get(tokens[place], 0)
            if angles <= 0:
                return place
    return len(tokens)


def split(tokens: Tokens, *, in_templates: bool = False) -> list[list[str]]:
    """Split at the commas outside brackets, which `<` and `>` may count among."""
    parts: list[list[str]] = [[]] if tokens else []
    depth = angles = 0
    for token in tokens:
        depth += _BRACKETS.get(token, 0)
        if in_templates and depth == 0:
            angles = max(angles + _ANGLES.get(token, 0), 0)
        if token == "," and depth == angles == 0:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def evaluate(tokens: Tokens, names: Mapping[str, int]) -> int | None:
    """Return the value of an integer expression, or None if it depends on anything unknown."""
    stack = ["", *reversed(tokens)]

    def operand() -> int | None:
        token = stack.pop()
        if token in _UNARY:
            return None if (value := operand()) is None else _UNARY[token](value)
        if token == "(":
            value = expression(0)
            if stack.pop() != ")":
                raise ValueError
            return value
        if token.isidentifier():
            return names.get(token)
        digits = token.replace("'", "").rstrip("uUlL")
        return int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)

    def expression(level: int) -> int | None:
        if level == len(_BINARY):
            return operand()
        value = expression(level + 1)
        while stack[-1] in _BINARY[level]:
            symbol, other = stack.pop(), expression(level + 1)
            if value is not None and other is not None:
                value = _BINARY[level][symbol](value, other)
            elif symbol == "&&" and 0 in (value, other):
                value = 0
            else:
                value = 1 if symbol == "||" and (value or other) else None
        return value

    try:
        value = expression(0)
    except (ValueError, LookupError, ZeroDivisionError, RecursionError):
        return None
    return int(value) if stack == [""] and value is not None else None
