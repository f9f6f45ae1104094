"""What a file's tokens declare: its kernels, and the names of its structs' fields.

Only names come from here. Every type, size and offset is asked of the compiler.
"""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, replace

from . import editing
from .syntax import Function, Outline, outline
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


@functools.lru_cache(maxsize=8)
def _scan(text: str) -> tuple[editing.Tokens, Outline]:
    tokens = editing.Tokens(text)
    return tokens, outline(tokens)


def top_level(tokens: Tokens) -> list[tuple[tuple[str, ...], Tokens]]:
    """Return each declaration or definition at namespace scope, after its namespaces."""
    scanned, found = _scan(" ".join(tokens))
    return [(namespaces, scanned.words(extent)) for namespaces, extent in found.statements]


def find_kernels(tokens: Tokens) -> dict[str, Declaration]:
    """Return the kernels by their full names, in the order of the file."""
    scanned, found = _scan(" ".join(tokens))
    kernels: dict[str, Declaration] = {}
    for function in sorted(found.functions, key=lambda each: each.head.start):
        if kernel := _declaration(scanned, function):
            kernels[kernel.full_name] = _merged(kernels.get(kernel.full_name), kernel)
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


def _declaration(tokens: editing.Tokens, function: Function) -> Declaration | None:
    """Return what a function declares, if it is a kernel."""
    namespaces, name = function.scope.namespaces, function.name
    is_kernel = tokens.find("__global__", within=function.head)
    if not is_kernel or namespaces is None or not name.isidentifier():
        return None
    head = tokens.words(function.head)
    template = None
    if "template" in head:
        start = head.index("template") + 1
        end = closing(head, start)
        if head[start : start + 1] != ["<"] or end == start + 1:
            return None  # An instantiation or a specialisation of a template that we know.
        inside = head[start + 1 : end] + [">"] * (head[end : end + 1] == [">>"])
        template = tuple(map(_template_parameter, split(inside, in_templates=True)))

    first = last = function.parameters.start - 2
    while tokens[first - 1] == "::" and tokens.is_name(first - 2):
        first -= 2
    listed = tokens.words(function.parameters)
    parts = [] if listed == ["void"] else split(listed, in_templates=True)
    return Declaration(
        (*namespaces, *(tokens[at] for at in range(first, last, 2))),
        name,
        template,
        tuple(map(_parameter, parts)),
        is_defined=function.body is not None,
        is_aicpu="__aicpu__" in head,
        thread_limit=_thread_limit(head),
        head=tuple(head),
        has_c_linkage=function.scope.has_c_linkage or '"C"' in head,
    )


def _thread_limit(head: list[str]) -> int | None:
    if "__launch_bounds__" in head:
        start = head.index("__launch_bounds__") + 1
        return evaluate(head[start + 1 : closing(head, start)], {})
    return None if "__maxnreg__" in head else DEFAULT_THREAD_LIMIT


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


def find_fields(tokens: Tokens) -> dict[str, dict[str, bool]]:
    """Return all that may be a field, and whether each may be a bit-field, by its struct's name.

    Structs without a name are under the empty one.
    """
    # Those of the toolkit's dim3 and short vectors.
    structs = {"": dict.fromkeys("xyzw", False)}
    for start, token in enumerate(tokens):
        if token not in ("struct", "class", "union"):
            continue
        place, head = start, []
        while place < len(tokens) and tokens[place] not in ("{", ";", ")"):
            head.append(tokens[place])
            place = closing(tokens, place) + 1 if tokens[place] == "(" else place + 1
        if place >= len(tokens) or tokens[place] != "{":
            continue
        names, end = structs.setdefault(_struct_name(head), {}), closing(tokens, place)
        while (place := place + 1) < end - 1:
            name, after = tokens[place], tokens[place + 1]
            if name in ("(", "[", "{"):
                place = closing(tokens, place)
            elif _is_name(name) and (
                after in (";", ",", "[", "=", "{", ":") or after in ATTRIBUTES
            ):
                names[name] = names.get(name, False) or after == ":"
    return structs


def _struct_name(head: Tokens) -> str:
    """Return the name in ``struct Name : Base``. Where that is in any doubt, it is empty."""
    match = re.fullmatch(r"\w+ (\w+)( final)?( : .*)?", " ".join(head))
    return match[1] if match and _is_name(match[1]) else ""
