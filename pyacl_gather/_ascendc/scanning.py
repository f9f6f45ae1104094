"""What a file's tokens declare: its kernels, and the names of its structs' fields.

Only names come from here. Every type, size and offset is asked of the compiler.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .tokens import Tokens, closing, evaluate, split

DEFAULT_THREAD_LIMIT = 1024

ATTRIBUTES = frozenset({"__attribute__", "alignas", "__align__", "__launch_bounds__"})
_QUALIFIERS = frozenset({"const", "volatile", "__gm__", "__restrict", "__restrict__"})
_KEYWORDS = _QUALIFIERS | frozenset(
    """alignas alignof asm auto bool break case catch char char16_t char32_t class constexpr
    continue decltype default delete do double else enum explicit extern false final float for
    friend goto if inline int long mutable namespace new noexcept nullptr operator override private
    protected public register return short signed sizeof static struct switch template this throw
    true try typedef typename union unsigned using virtual void wchar_t while""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class TemplateParameter:
    """One parameter of a kernel template."""

    name: str
    is_type: bool
    default: Tokens


@dataclass(frozen=True)
class Parameter:
    """One parameter of a kernel."""

    #: Empty if it has none.
    name: str
    #: Without qualifiers, such as ("T", "*").
    type: Tokens


@dataclass(frozen=True)
class Declaration:
    """A ``__global__`` function."""

    namespaces: tuple[str, ...]
    name: str
    #: None unless it is a template.
    template: tuple[TemplateParameter, ...] | None
    parameters: tuple[Parameter, ...]
    is_defined: bool
    is_aicpu: bool
    #: None if only the compiler can tell.
    thread_limit: int | None
    #: All its tokens before the body.
    head: Tokens = ()
    has_c_linkage: bool = False

    @property
    def full_name(self) -> str:
        """The name with its namespaces."""
        return "::".join((*self.namespaces, self.name))


def find_kernels(tokens: Tokens, first_guess: int | None) -> dict[str, Declaration]:
    """Walk the declarations at namespace scope."""
    kernels: dict[str, Declaration] = {}
    scopes: list[list[str]] = []
    start = place = 0
    while place < len(tokens):
        token = tokens[place]
        if token in ("(", "["):
            place = closing(tokens, place)
        elif token in ("{", "}", ";"):
            head = list(tokens[start:place])
            if "__global__" in head:
                namespaces = tuple(name for scope in scopes for name in scope if name[0] != '"')
                if kernel := _declaration(head, namespaces, is_defined=token == "{"):
                    is_c = '"C"' in head or ['"C"'] in scopes
                    kernel = replace(kernel, head=tuple(head), has_c_linkage=is_c)
                    if first_guess is not None and first_guess <= place:
                        kernel = replace(kernel, thread_limit=None)
                    kernels[kernel.full_name] = _merged(kernels.get(kernel.full_name), kernel)
            if token == "}":
                del scopes[-1:]
            elif token == "{" and "namespace" in head:
                scopes.append(list(filter(str.isidentifier, head[head.index("namespace") + 1 :])))
            elif token == "{" and head[-2:-1] == ["extern"]:
                scopes.append(head[-1:])
            elif token == "{":
                place = closing(tokens, place)
            start = place + 1
        place += 1
    return kernels


def _merged(earlier: Declaration | None, later: Declaration) -> Declaration:
    if earlier is None:
        return later
    main, other = (earlier, later) if earlier.is_defined else (later, earlier)
    main = replace(main, has_c_linkage=earlier.has_c_linkage)
    if main.template and other.template and len(main.template) == len(other.template):
        pairs = zip(main.template, other.template, strict=True)
        main = replace(
            main, template=tuple(replace(a, default=a.default or b.default) for a, b in pairs)
        )
    return main if main.thread_limit == other.thread_limit else replace(main, thread_limit=None)


def _declaration(
    head: list[str], namespaces: tuple[str, ...], *, is_defined: bool
) -> Declaration | None:
    template = None
    if "template" in head:
        start = head.index("template") + 1
        end = closing(head, start)
        if head[start : start + 1] != ["<"] or end == start + 1:
            return None  # An instantiation or a specialisation of a template that we know.
        inside = head[start + 1 : end] + [">"] * (head[end : end + 1] == [">>"])
        template = tuple(map(_template_parameter, split(inside, in_templates=True)))
        head = head[end + 1 :]

    thread_limit = None if "__maxnreg__" in head else DEFAULT_THREAD_LIMIT
    place = 0
    while "(" in head[place:]:
        start = head.index("(", place)
        place = closing(head, start)
        name, inside = head[start - 1] if start else "", head[start + 1 : place]
        if name == "__launch_bounds__":
            thread_limit = evaluate(inside, {})
        elif name.isidentifier() and not name.startswith("__") and name not in ATTRIBUTES:
            first = start - 1
            while first >= 2 and head[first - 1] == "::":
                first -= 2
            scope = (*namespaces, *head[first : start - 1 : 2])
            parts = [] if inside == ["void"] else split(inside, in_templates=True)
            parameters = tuple(map(_parameter, parts))
            if "__launch_bounds__" in head[place:]:
                thread_limit = None
            is_aicpu = "__aicpu__" in head
            return Declaration(
                scope, name, template, parameters, is_defined, is_aicpu, thread_limit
            )
    return None


def _without_default(tokens: list[str]) -> tuple[list[str], list[str]]:
    end = tokens.index("=") if "=" in tokens else len(tokens)
    return tokens[:end], tokens[end + 1 :]


def _template_parameter(tokens: list[str]) -> TemplateParameter:
    declared, default = _without_default(tokens)
    is_type = len(declared) <= 2 and declared[:1] in (["typename"], ["class"])
    return TemplateParameter(declared[-1] if len(declared) > 1 else "", is_type, tuple(default))


def _parameter(tokens: list[str]) -> Parameter:
    words = [word for word in _without_default(tokens)[0] if word not in _QUALIFIERS]
    if words[:2] == ["[", "["]:
        del words[: closing(words, 0) + 1]
    if "__attribute__" in words[:-1]:
        start = words.index("__attribute__")
        del words[start : closing(words, start + 1) + 1]
    if "[" in words[1:]:
        start = words.index("[")
        words[start - 1 :] = ["*", words[start - 1]]
    if len(words) > 1 and _is_name(words[-1]) and words[-2] not in ("::", "struct", "enum"):
        return Parameter(words[-1], tuple(words[:-1]))
    return Parameter("", tuple(words))


def _is_name(token: str) -> bool:
    return token.isidentifier() and token not in _KEYWORDS and not re.fullmatch(r"__\w+__", token)


def field_names(tokens: Tokens) -> dict[str, bool]:
    """Return all that may be a field of some struct, and whether each may be a bit-field."""
    names = dict.fromkeys("xyzw", False)  # Of the toolkit's dim3 and short vectors.
    for start, token in enumerate(tokens):
        if token not in ("struct", "class", "union"):
            continue
        place = start
        while place < len(tokens) and tokens[place] not in ("{", ";", ")"):
            place = closing(tokens, place) + 1 if tokens[place] == "(" else place + 1
        if place >= len(tokens) or tokens[place] != "{":
            continue
        end = closing(tokens, place)
        while (place := place + 1) < end - 1:
            name, after = tokens[place], tokens[place + 1]
            if name in ("(", "[", "{"):
                place = closing(tokens, place)
            elif _is_name(name) and (
                after in (";", ",", "[", "=", "{", ":") or after in ATTRIBUTES
            ):
                names[name] = names.get(name, False) or after == ":"
    return names
