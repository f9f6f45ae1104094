"""The types and constants of a source that some names lead to, as text for another source.

Only their names have to agree there, so a struct is merely declared where that is enough.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .scanning import ATTRIBUTES, top_level
from .tokens import Tokens, closing

_RECORDS = frozenset({"struct", "class", "union"})
_TYPES = _RECORDS | {"enum", "typedef", "using"}
_AFTER_NAME = frozenset({";", "=", "{", ":", ",", "[", "final"})


class _Statement(NamedTuple):
    namespaces: tuple[str, ...]
    tokens: Tokens
    #: What it declares.
    names: frozenset[str]
    #: For the definition of a struct, its forward declaration.
    forward: Tokens | None


def outline(tokens: Tokens, roots: Tokens) -> str:
    """Return the declarations in `tokens` that code made of `roots` needs."""
    statements = list(_statements(tokens))
    chosen: dict[int, Tokens] = {}
    while True:
        text = [*roots, *(token for part in chosen.values() for token in part)]
        words = set(text)
        opened = {name for name, after in pairwise(text) if after == "::"}
        needs_layouts = not words.isdisjoint({"sizeof", "alignof"})
        grown = {
            place: each.forward
            if each.forward and not needs_layouts and each.names.isdisjoint(opened)
            else each.tokens
            for place, each in enumerate(statements)
            if not each.names.isdisjoint(words) or list(each.tokens[:2]) == ["using", "namespace"]
        }
        if grown == chosen:
            break
        chosen = grown
    # A using-directive may name a namespace of which nothing else is kept.
    lines = [inside(each, "") for each in dict.fromkeys([("std",), *(s[0] for s in statements)])]
    lines += [
        inside(statements[place].namespaces, " ".join(part)) for place, part in chosen.items()
    ]
    return "".join(dict.fromkeys(lines))


def inside(namespaces: tuple[str, ...], text: str) -> str:
    """Put code into namespaces."""
    opening = "".join(f"namespace {name} {{\n" for name in namespaces)
    return f"{opening}{text}\n" + "}\n" * len(namespaces)


def _statements(tokens: Tokens) -> Iterator[_Statement]:
    """Yield what declares a type or a constant at namespace scope."""
    return filter(None, (_statement(*each) for each in top_level(tokens)))


def _lead(tokens: Tokens) -> Tokens:
    """Return what follows the template parameters, up to the first bracket or value."""
    start = closing(tokens, 1) + 1 if tokens[0] == "template" else 0
    ends = (at for at in range(start, len(tokens)) if tokens[at] in ("(", "{", "="))
    return tokens[start : next(ends, len(tokens))]


def _statement(namespaces: tuple[str, ...], tokens: Tokens) -> _Statement | None:
    lead = _lead(tokens)
    is_constant = "constexpr" in lead or ("const" in lead and "(" not in tokens[: len(lead) + 1])
    if "__global__" in tokens or not (is_constant or "namespace" in lead or _TYPES & set(lead[:1])):
        return None
    start = closing(tokens, 1) + 1 if tokens[0] == "template" else 0
    names = _names(tokens, with_functions=is_constant)
    is_record = lead[0] in _RECORDS and names and "<" not in lead
    forward = [*tokens[:start], lead[0], names[0], ";"] if is_record else None
    return _Statement(namespaces, tokens, frozenset(names) - _TYPES, forward)


def declared_names(statement: Tokens) -> set[str]:
    """Return the types, variables and functions that one of `top_level` declares."""
    return set(_names(statement, with_functions=True)) - _TYPES - ATTRIBUTES


def _names(tokens: Tokens, *, with_functions: bool) -> list[str]:
    lead = _lead(tokens)
    names, place = [], closing(tokens, 1) + 1 if tokens[0] == "template" else 0
    while place < len(tokens) - 1:
        token, after = tokens[place], tokens[place + 1]
        if token == "=" or (token == ":" and "enum" not in lead):
            ends = (at for at in range(place, len(tokens)) if tokens[at] in ",;{}")
            place = next(ends, len(tokens)) - 1
        elif token == "{" and "enum" in lead:
            body = tokens[place : closing(tokens, place)]
            names += [b for a, b in pairwise(body) if a in ("{", ",")]
            place += len(body)
        elif token in ("(", "[", "{", "<"):
            place = closing(tokens, place)
        elif token.isidentifier() and (after in _AFTER_NAME or (after == "(" and with_functions)):
            names += [token] * (tokens[place - 1] != ":")
        place += 1
    return names
