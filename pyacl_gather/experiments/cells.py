"""Values as text that reads back with the same type, and that a spreadsheet leaves alone."""

from __future__ import annotations

import ast
import contextlib
import math
import re
from typing import Any

import numpy as np

from ..runtime.arguments import as_dtype

# A spreadsheet saves longer integers rounded.
_LARGEST_PLAIN_INT = 10**11 - 1
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_EXPRESSION = re.compile(r"(str|int|float|complex|dtype)\(.*\)|np\.(bool|[a-z]+\d\w*)")
_PLAIN_TEXT = re.compile(r"[^\W\d].*|\d+(x\d+)+")
# What a spreadsheet takes for a truth value or a date, or pandas for a missing value.
_SPECIAL_TEXT = re.compile(
    r"true|false|none|null|nan|n/?a|inf(inity)?|wahr|falsch|vrai|faux"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[-/ .]*\d[-/ .,\d]*",
    re.IGNORECASE,
)
# Where the separator is a semicolon, a formula could start after one.
_FORMULA_AFTER_SEMICOLON = re.compile(r""";(?=[\s"]*[-=+@])""")
_TRUTH = {"true": True, "false": False, "wahr": True, "falsch": False, "vrai": True, "faux": False}
_BUILT_INS: dict[str, type] = {t.__name__: t for t in (str, int, float, complex)}


def name_of(value: object) -> str:
    """Return a value as a table or an axis shows it."""
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{list(value.shape)}" if value.size > 8 else str(value.tolist())
    name = getattr(value, "__name__", None)
    return name if isinstance(name, str) else str(value)


def to_literal(value: object) -> str:
    """Return an expression for `from_literal`. What it has no form for becomes its name."""
    if isinstance(value, np.generic) and _is_numeric(value.dtype):
        value = value.item()  # An equal number that pandas and spreadsheets can read.
    if value is None or isinstance(value, bool):
        return repr(value)
    if isinstance(value, int):
        return repr(int(value))
    if isinstance(value, float):
        return repr(float(value)) if math.isfinite(value) else f"float('{value}')"
    if isinstance(value, complex):
        return f"complex({to_literal(value.real)}, {to_literal(value.imag)})"
    if isinstance(value, np.dtype) and _is_numeric(value):
        return f"dtype({value.name if value.isnative else value.str!r})"
    if isinstance(value, type) and issubclass(value, np.generic):
        with contextlib.suppress(TypeError):  # An abstract type has no dtype.
            if _is_numeric(np.dtype(value)):
                return f"np.{np.dtype(value).name}"
    if isinstance(value, dict):
        pairs = (f"{to_literal(key)}: {to_literal(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(to_literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(to_literal, value))}{',' * (len(value) == 1)})"
    return repr(str.__str__(value) if isinstance(value, str) else name_of(value))


def from_literal(text: str) -> Any:
    """Return the value of an expression, without running anything. Raises ValueError."""
    try:
        return _value_of(ast.parse(text, mode="eval").body)
    except (SyntaxError, TypeError, ValueError, ArithmeticError, RecursionError, MemoryError):
        raise ValueError(f"{text[:80]!r} is not a value that a sweep saves") from None


def to_cell(value: object) -> str:
    """Return the text of a CSV cell. Only a number begins with a sign."""
    literal = to_literal(value)
    if literal[0] in "'\"":
        text = str(ast.literal_eval(literal))
        if _is_plain(text):
            return text
        literal = f"str({literal})"
    elif literal.lstrip("-").isdigit() and abs(int(literal)) > _LARGEST_PLAIN_INT:
        literal = f"int({literal})"
    return "" if value is None else _FORMULA_AFTER_SEMICOLON.sub(r"\\x3b", literal)


def from_cell(text: str) -> Any:
    """Return the value in a CSV cell, also as a spreadsheet spells it. Raises ValueError."""
    if not text:
        return None
    if _NUMBER.fullmatch(text):
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    if text[0] in "([{" or _EXPRESSION.fullmatch(text):
        return from_literal(text)
    return _TRUTH.get(text.lower(), text)


def _is_plain(text: str) -> bool:
    return (
        text.isprintable()
        and text == text.strip()
        and bool(_PLAIN_TEXT.fullmatch(text))
        and not (_SPECIAL_TEXT.fullmatch(text) or _EXPRESSION.fullmatch(text))
        and not _FORMULA_AFTER_SEMICOLON.search(text)
    )


def _is_numeric(dtype: np.dtype[Any]) -> bool:
    return bool(re.fullmatch(r"bool|u?int\d+|b?float(8_\w+|16|32|64)|complex(64|128)", dtype.name))


def _value_of(node: ast.expr | None) -> Any:
    match node:
        case ast.Tuple(elts=items):
            return tuple(map(_value_of, items))
        case ast.List(elts=items):
            return list(map(_value_of, items))
        case ast.Dict(keys=keys, values=items):
            return dict(zip(map(_value_of, keys), map(_value_of, items), strict=True))
        case ast.Call(func=ast.Name(id=name), args=args) if name in _BUILT_INS:
            return _BUILT_INS[name](*map(_value_of, args))
        case ast.Call(func=ast.Name(id="dtype"), args=[item]):
            return _numeric_dtype(_value_of(item))
        case ast.Attribute(value=ast.Name(id="np"), attr=name):
            return _numeric_dtype(name).type
        case ast.Constant() | ast.UnaryOp():
            return ast.literal_eval(node)
    raise ValueError


def _numeric_dtype(name: str) -> np.dtype[Any]:
    if not _is_numeric(dtype := as_dtype(name)):
        raise ValueError
    return dtype
