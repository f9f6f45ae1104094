"""Bisheng reads a file twice, and host code does not see macros such as ``__NPU_ARCH__``.

The emulator compiles the device's reading, with the host's bodies put into its host functions.
"""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from ..editing import Tokens
from ..preprocessed import marker_at
from ..syntax import Function, declared_names, outline

#: The host's reading must keep these, which the prelude defines away.
DEVICE_QUALIFIERS = (
    *("__aicore__", "__vector__", "__host_aicore__"),
    *("__callee__", "__simt_callee__", "__simd_callee__"),
)
_ON_DEVICE = (*DEVICE_QUALIFIERS, "__global__", "__simt_vf__", "__simd_vf__", "constexpr")

_Key = tuple[object, ...]


def with_host_functions(device_text: str, host_text: str, include_dir: Path) -> str:
    """Return one text for both readings, with a compile error where there can be none."""
    device, host = Tokens(device_text, include_dir), Tokens(host_text, include_dir)
    on_device, on_host = _definitions(device), _host_functions(host)
    text, end = "", 0
    for key, function in on_device.items():
        ours, theirs = function.body, on_host[key].body if key in on_host else None
        if ours is None or theirs is None or _words(device, ours) == _words(host, theirs):
            continue
        first, last = host.offset(theirs.start - 1), host.offset(theirs.stop)
        text += device_text[end : device.offset(ours.start - 1)]
        end = device.offset(ours.stop)
        text += marker_at(host_text, first) + host_text[first:last] + marker_at(device_text, end)
    text += device_text[end:]

    if (at := _first_conflict(device, host, list(on_host.values()))) is not None:
        text += marker_at(host_text, host.offset(at)) + (
            f'static_assert(false, "host code and kernels see different declarations of {host[at]},'
            " because only kernels have macros such as __NPU_ARCH__. The emulator cannot build "
            'that: declare it outside the #if, or move the host code to a file of its own");\n'
        )
    return text


def _words(tokens: Tokens, within: range) -> list[str]:
    return [tokens[at] for at in within if tokens[at] not in DEVICE_QUALIFIERS]


def _definitions(tokens: Tokens) -> dict[_Key, Function]:
    """Return them in the order of the text, under keys that hold in both readings."""
    found: dict[_Key, Function] = {}
    seen: Counter[_Key] = Counter()
    for function in sorted(outline(tokens).functions, key=lambda each: each.head.start):
        if function.body is not None:
            key = (function.scope.namespaces, function.name, *_words(tokens, function.parameters))
            seen[key] += 1
            found[(*key, seen[key])] = function
    return found


def _host_functions(tokens: Tokens) -> dict[_Key, Function]:
    """Return the functions that are not marked for the device, and that no kernel may call."""
    rest = _definitions(tokens)
    found = [key for key, each in rest.items() if tokens.find(*_ON_DEVICE, within=each.head)]
    marked = {rest[key].name for key in found}
    while found:
        used = {tokens[at] for key in found for at in rest.pop(key).body or ()} - marked
        found = [key for key, each in rest.items() if each.name in used]
    return rest


def _first_conflict(device: Tokens, host: Tokens, functions: list[Function]) -> int | None:
    """Return the name of a declaration that host code needs, and the device's reading lacks."""
    used = {"main", *(host[at] for each in functions for at in each.body or ())}
    statements = [extent for _, extent in outline(device).statements]
    texts = {tuple(_words(device, extent)) for extent in statements}
    names = {device[_declared(device, extent)] for extent in statements}
    for _, extent in outline(host).statements:
        name = _declared(host, extent)
        launches = any(host[at + 1] == "<" for at in host.find("<<", within=extent))
        is_needed = host.is_name(name) and (host[name] in used or launches)
        # A class may have more members for the device, and a function another body.
        differs = host[name + 1] in ("=", "[") and tuple(_words(host, extent)) not in texts
        if is_needed and (differs or host[name] not in names):
            return name
    return None


def _declared(tokens: Tokens, statement: range) -> int:
    """Return the place of the name that a statement declares."""
    return next(declared_names(tokens, statement), statement.start)
