"""``__ubuf__ T name[N];`` becomes a reference into the block's UB, as ub_arrays.h provides."""

from __future__ import annotations

from .kernels import KERNEL_TAG, is_core_kernel
from .syntax import (
    ATTRIBUTES,
    Outline,
    after_template_arguments,
    end_of_statement,
    refusal,
    split_list,
    start_of_declaration,
    starts_statement,
)
from .tokens import Tokens

_STORAGE = ("static", "extern", "inline", "__ubuf__")
_NO_OBJECT = ("typedef", "using", "template", "friend", "operator")


def rewrite_ub_arrays(tokens: Tokens, found: Outline) -> None:
    """Rewrite every declaration of an object in UB. Pointers into UB need nothing."""
    end = -1
    for at in tokens.find("__ubuf__"):
        start = start_of_declaration(tokens, at)
        if at <= end or not starts_statement(tokens, start):
            continue
        function = next((f for f in found.functions if f.body and at in f.body), None)
        if function is None and any(at in body for body in found.classes):
            continue
        last = end_of_statement(tokens, start)
        first, *others = split_list(tokens, range(start, last))
        split = _first_declarator(tokens, first)
        if split is None or tokens[last] != ";":
            continue
        declarators = [range(split, first.stop), *others]
        if not any(tokens.is_name(declarator.start) for declarator in declarators):
            continue

        end = last
        owner = function and (KERNEL_TAG if is_core_kernel(tokens, function) else "void")
        text = "".join(_declare(tokens, range(start, split), item, owner) for item in declarators)
        tokens.erase(start, end)
        tokens.replace(end, text)


def _first_declarator(tokens: Tokens, declaration: range) -> int | None:
    """Return where the type ends, or None if no variable is declared."""
    name = None
    at = declaration.start
    while at < declaration.stop and tokens[at] not in ("[", "=", "{"):
        if tokens[at] in _NO_OBJECT or (tokens[at] == "(" and tokens[at - 1] not in ATTRIBUTES):
            return None
        if tokens[at] in ("*", "&"):
            return at
        if tokens.is_name(at) and tokens[at] not in ATTRIBUTES:
            name = at
        at = max(tokens.partner(at) + 1, after_template_arguments(tokens, at), at + 1)
    return name


def _declare(tokens: Tokens, specifiers: range, declarator: range, owner: str | None) -> str:
    """`owner` is the type that tallies the array, or None outside functions."""
    kind = " ".join(tokens[at] for at in specifiers if tokens[at] not in _STORAGE)
    if not tokens.is_name(declarator.start):
        return f" {kind} {tokens.text(declarator.start, declarator.stop)};".replace("__ubuf__", "")
    name, rest = tokens[declarator.start], range(declarator.start + 1, declarator.stop)
    if any(tokens[at] in ("=", "{") for at in tokens.outermost(rest.start, rest.stop)):
        return refusal(f"{name}: a __ubuf__ variable cannot have an initial value")

    site = f"pyacl_ub_{declarator.start}"
    shape = tokens.text(rest.start, rest.stop)
    reference = f"[[maybe_unused]] {'' if owner else 'static thread_local '}auto& {name}"
    if tokens.find("extern", within=specifiers):
        # A struct cannot hold an array of unknown size, so it holds one row.
        row = shape.partition("]")[2]
        memory = "::pyacl::dynamic_ub()" if owner else "::pyacl::ub_start()"
        array = f"*(decltype({site}::row)(*)[]){memory}"
        return f" struct {site} {{ {kind} row{row}; }}; {reference} = {array};"
    text = f" struct {site} {{ {kind} object{shape}; }};"
    if owner:
        return f'{text} {reference} = ::pyacl::ub_array<{owner}, {site}>("{name}");'
    text += f" static const auto {site}_at = "
    text += f"::pyacl::reserve_file_ub<{site}>(::pyacl::file_ub_bytes);"
    return f"{text} {reference} = ::pyacl::file_ub_array<{site}>({site}_at);"
