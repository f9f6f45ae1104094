"""``__ubuf__ T name[N];`` becomes a reference into the block's UB, as ub_arrays.h provides."""

from __future__ import annotations

from ..editing import Tokens
from ..syntax import (
    ATTRIBUTES,
    Outline,
    after_template_arguments,
    end_of_statement,
    refusal,
    split_list,
    start_of_declaration,
    starts_statement,
)
from .kernels import KERNEL_TAG, is_core_kernel

_STORAGE = ("static", "extern", "inline", "__ubuf__")
_NO_OBJECT = ("typedef", "using", "template", "friend", "operator")


def rewrite_ub_arrays(tokens: Tokens, found: Outline) -> None:
    """Rewrite every declaration of an object in UB. Pointers into UB need nothing."""
    end = -1
    in_heads = {at for function in found.functions for at in function.head}
    owners = {at: function for function in found.functions for at in function.body or ()}
    for at in tokens.find("__ubuf__"):
        start = start_of_declaration(tokens, at)
        if at <= end:
            continue
        if alias := _object_alias(tokens, start):
            problem = "only a pointer alias can hold __ubuf__. Write __ubuf__ on the variable"
            end = end_of_statement(tokens, start)
            tokens.append(end, refusal(f"{alias}: {problem}"))
            continue
        if not starts_statement(tokens, start) or at in in_heads:
            continue
        function = owners.get(at)
        last = end_of_statement(tokens, start)
        first, *others = split_list(tokens, range(start, last))
        split = _first_declarator(tokens, first)
        if split is None or tokens[last] != ";":
            continue
        declarators = [range(split, first.stop), *others]
        names = [tokens[item.start] for item in declarators if tokens.is_name(item.start)]
        if not names:
            continue

        end = last
        if function is None and any(at in body for body in found.classes):
            problem = "a member cannot be in UB. Declare it in the kernel, and keep a pointer"
            tokens.append(end, refusal(f"{names[0]}: {problem}"))
            continue
        owner = function and (KERNEL_TAG if is_core_kernel(tokens, function) else "void")
        text = "".join(_declare(tokens, range(start, split), item, owner) for item in declarators)
        tokens.erase(start, end)
        tokens.replace(end, text)
        if function:
            for name in names:
                _capture_by_reference(tokens, name, end)


def _object_alias(tokens: Tokens, start: int) -> str | None:
    """Return the name, if the type that starts here gets an alias that is no pointer."""
    is_using = (tokens[start - 3], tokens[start - 1]) == ("using", "=")
    if not is_using and tokens[start] != "typedef":
        return None
    first, *others = split_list(tokens, range(start, end_of_statement(tokens, start)))
    split = _first_declarator(tokens, range(start + (not is_using), first.stop))
    if split is None:
        return None
    names = [at for at in (split, *(item.start for item in others)) if tokens.is_name(at)]
    return tokens[start - 2 if is_using else names[0]] if names else None


def _capture_by_reference(tokens: Tokens, name: str, declared: int) -> None:
    """Keep ``[=]`` from copying the array, which all threads of a block share."""
    ends = (at for at in tokens.outermost(declared, len(tokens)) if tokens[at] == "}")
    scope = range(declared, next(ends, declared))
    for at in tokens.find("[", within=scope):
        if tokens[at + 1] != "=":
            continue
        body = next((i for i in tokens.outermost(at, scope.stop) if tokens[i] == "{"), at)
        uses = tokens.find(name, within=range(at, tokens.partner(body)))
        uses = [use for use in uses if tokens[use - 1] not in (".", "->", "::")]
        if uses and uses[0] > body:  # Otherwise it is captured already, or a parameter hides it.
            tokens.append(at + 1, f", &{name}")


def _first_declarator(tokens: Tokens, declaration: range) -> int | None:
    """Return where the type ends, or None if no variable is declared."""
    name = None
    at = declaration.start
    while at < declaration.stop and tokens[at] not in ("[", "=", "{"):
        if tokens[at] in _NO_OBJECT or (tokens[at] == "(" and tokens[at - 1] not in ATTRIBUTES):
            return None
        if tokens[at] in ("*", "&", "&&"):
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
