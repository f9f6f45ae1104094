"""Which parameters of the API are narrow. The package's build reads that from our headers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TypedDict

from ..editing import Tokens
from ..syntax import Function, outline, split_list

#: In the folder of our headers.
SIGNATURES = "pyacl/signatures.json"
# What the table has for a parameter, besides the name of a narrow type or of a struct of them.
_WIDE, _NO_NUMBER = "wide", ""
_NARROW = ("uint8_t", "uint16_t", "uint32_t")
_NO_SIZE = re.compile(r"(?i).*(value|scalar|mode|mask|reserved|rsv|pattern|bits).*|id|.*Id|.*_id")
_SIZE = re.compile(r"[a-z](?i:.*(count|len|stride|gap|padding|num|size))|[nd]Value|srcDValue")


class Signatures(TypedDict):
    """The functions and constructors that have a narrow parameter, and the narrow members."""

    #: For each overload, how many arguments it needs, and its parameters.
    calls: dict[str, list[tuple[int, list[str]]]]
    members: list[str]


def is_parameter_struct(name: str) -> bool:
    """Whether a type is one such as DataCopyParams."""
    return "Params" in name and name[0].isupper()


def read_signatures(text: str) -> Signatures:
    """Read the preprocessed text of our headers."""
    tokens = Tokens(text)
    found = outline(tokens)
    calls: dict[str, list[tuple[int, list[str]]]] = {}
    for function in filter(_is_public, found.functions):
        items = [item for item in split_list(tokens, function.parameters) if item]
        needed = sum(not tokens.find("=", within=item) for item in items)
        overload = (needed, [_parameter(tokens, item, function.name) for item in items])
        if overload not in calls.setdefault(function.name, []):
            calls[function.name].append(overload)
    members = {
        tokens[at]
        for body in found.classes
        if is_parameter_struct(tokens[body.start - 2])
        for at in body
        if tokens[at + 1] in ("=", ";") and _SIZE.fullmatch(tokens[at])
    }
    narrow = {
        name: overloads
        for name, overloads in calls.items()
        if any(set(types) - {_WIDE, _NO_NUMBER} for _, types in overloads)
    }
    return Signatures(calls=narrow, members=sorted(members))


def _is_public(function: Function) -> bool:
    if function.scope.namespaces is None:
        return is_parameter_struct(function.name)
    return function.scope.namespaces[:1] == ("AscendC",) or function.name.startswith("asc_")


def _parameter(tokens: Tokens, item: range, function: str) -> str:
    stop = next(iter(tokens.find("=", within=item)), item.stop)
    *words, name = (tokens[at] for at in range(item.start, stop) if tokens[at] != "const")
    if structs := [word for word in words if is_parameter_struct(word)]:
        return structs[0]
    if any(word in ("*", "[") or "Tensor" in word for word in words):
        return _NO_NUMBER
    narrow = _NARROW if is_parameter_struct(function) else _NARROW[:2]
    return words[0] if len(words) == 1 and words[0] in narrow and _is_size(name) else _WIDE


def _is_size(name: str) -> bool:
    return not _NO_SIZE.fullmatch(name)


def _candidates(signatures: Signatures, name: str, count: int, place: int) -> Iterator[str]:
    for needed, types in signatures["calls"].get(name, ()):
        if needed <= count <= len(types) and types[place] != _NO_NUMBER:
            yield types[place]


def narrow_type(signatures: Signatures, name: str, count: int, place: int) -> str | None:
    """Return the widest type of an argument in a call of `count`, unless some overload is wide."""
    types = {
        each
        for each in _candidates(signatures, name, count, place)
        if not is_parameter_struct(each)
    }
    return max(types, key=_NARROW.index) if types and _WIDE not in types else None


def struct_types(signatures: Signatures, name: str, count: int, place: int) -> set[str]:
    """Return the structs that such an argument may be."""
    return set(filter(is_parameter_struct, _candidates(signatures, name, count, place)))
