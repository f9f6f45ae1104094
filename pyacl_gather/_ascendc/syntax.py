"""The scanner: as much of C++'s structure as we need. What is malformed is left to the compiler."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from .editing import Tokens

#: These take a list in parentheses that is not a parameter list.
ATTRIBUTES = frozenset(
    {"__attribute__", "__launch_bounds__", "__maxnreg__", "alignas", "decltype", "__typeof__"}
)
_NOT_DECLARED = (
    *(*ATTRIBUTES, "__mix__", "static_assert", "noexcept", "sizeof", "template", "const", "enum"),
    *("struct", "class", "true", "false", "nullptr", "int", "void", "bool", "float", "long"),
)
_BOUNDARIES = ("", ";", "{", "}")


class Scope(NamedTuple):
    """Where a declaration stands."""

    #: None inside a class or an initialiser.
    namespaces: tuple[str, ...] | None = ()
    has_c_linkage: bool = False


class Function(NamedTuple):
    """A declaration. Its ranges of tokens are without their brackets."""

    name: str
    head: range
    parameters: range
    body: range | None
    scope: Scope


class Outline(NamedTuple):
    """A file's functions, its classes' bodies, and all its statements at namespace scope."""

    functions: list[Function]
    classes: list[range]
    statements: list[tuple[tuple[str, ...], range]]


def refusal(message: str) -> str:
    """Return a declaration that makes the compiler report an error on its line."""
    return f' static_assert(false, "{message}");'


def inside(tokens: Tokens, opener: int) -> range:
    """Return the range between a bracket and its partner."""
    return range(opener + 1, tokens.partner(opener))


def outline(tokens: Tokens) -> Outline:
    """Find what is declared outside functions."""
    found = Outline([], [], [])
    scopes = [(range(len(tokens)), Scope())]
    for extent, scope in scopes:
        first = start = extent.start
        for at in tokens.outermost(extent.start, extent.stop):
            if tokens[at] not in (";", "{") or _is_initialiser(tokens, start, at):
                continue
            head = range(start, at)
            body = inside(tokens, at) if tokens[at] == "{" else None
            start = max(at, tokens.partner(at)) + 1
            if (opener := _parameter_list(tokens, head)) is not None:
                name = _name(tokens, range(head.start, opener))
                found.functions.append(Function(name, head, inside(tokens, opener), body, scope))
            elif body is not None:
                scopes.append((body, inner := _scope_of(tokens, head, scope)))
                if tokens.find("struct", "class", "union", within=head):
                    found.classes.append(body)
                if inner.namespaces is not None:  # Other braces are in the middle of a statement.
                    first = start
                continue
            if scope.namespaces is not None:
                found.statements.append((scope.namespaces, range(first, start)))
            first = start
    found.statements.sort(key=lambda statement: statement[1].start)
    return found


def _scope_of(tokens: Tokens, head: range, outer: Scope) -> Scope:
    """Return the scope of the braces that follow `head`."""
    if outer.namespaces is not None:
        for keyword in tokens.find("namespace", within=head):
            names = (tokens[at] for at in tokens.outermost(keyword + 1, head.stop))
            own = [name for name in names if name.isidentifier() and not _is_attribute(name)]
            return outer._replace(namespaces=(*outer.namespaces, *own))
        if len(head) >= 2 and tokens[head[-2]] == "extern":
            return outer._replace(has_c_linkage=tokens[head[-1]] == '"C"')
    return Scope(None)


def _name(tokens: Tokens, head: range) -> str:
    """Return the name that ends a range, such as ``f`` or ``operator ( )``."""
    for at in tokens.find("operator", within=head):
        return " ".join(tokens[i] for i in range(at, head.stop))
    return tokens[before_template_arguments(tokens, head.stop - 1)]


def _is_initialiser(tokens: Tokens, start: int, at: int) -> bool:
    """Whether a brace belongs to a constructor's ``: member{value}``."""
    if tokens[at] != "{" or not (tokens.is_name(at - 1) or tokens[at - 1] == ">"):
        return False
    follows_list = tokens[tokens.partner(at) + 1] in (",", "{")
    return follows_list and any(tokens[i] == ":" for i in tokens.outermost(start, at))


def _parameter_list(tokens: Tokens, head: range) -> int | None:
    depth = 0
    for at in tokens.outermost(head.start, head.stop):
        if tokens[at] == "operator":
            return next(iter(tokens.find("(", within=range(at + 2, head.stop))), None)
        depth += (tokens[at] == "<") - (tokens[at] == ">")
        if tokens[at] == "(" and depth <= 0 and not _is_attribute(tokens[at - 1]):
            return at
    return None


def _is_attribute(word: str) -> bool:
    """Bisheng has more of them than the emulator, such as ``__mix__(1, 2)``."""
    return word in ATTRIBUTES or bool(re.fullmatch(r"__\w+__", word))


def declared_names(tokens: Tokens, statement: range) -> Iterator[int]:
    """Yield the places of what a statement outside functions may declare, its main name first."""
    skip_to, is_plain_enum = statement.start, False
    for at in tokens.outermost(statement.start, statement.stop):
        if at < skip_to:
            continue
        skip_to = after_template_arguments(tokens, at + 1)
        is_plain_enum |= tokens[at] == "enum" and tokens[at + 1] not in ("class", "struct")
        if tokens[at] == "{" and is_plain_enum:
            yield from (each.start for each in split_list(tokens, inside(tokens, at)) if each)
        elif tokens[at] == "operator" or (
            tokens.is_name(at)
            and tokens[skip_to] in ("=", "[", "(", "{", ":", ";", ",")
            and tokens[at] not in _NOT_DECLARED
        ):
            yield at


def before_template_arguments(tokens: Tokens, last: int) -> int:
    """Step back over ``<...>``, if such a list ends at `last`."""
    at, depth = last, 0
    while tokens[last] == ">" and tokens[at] not in (";", "", "(", "{"):
        depth += (tokens[at] == ">") - (tokens[at] == "<")
        at = min(at, tokens.partner(at)) - 1
        if depth == 0:
            return at
    return last


def after_template_arguments(tokens: Tokens, first: int) -> int:
    """Step over ``<...>``, if such a list starts at `first`."""
    depth = 0
    for at in tokens.outermost(first, len(tokens) if tokens[first] == "<" else first):
        depth += (tokens[at] == "<") - (tokens[at] == ">")
        if depth == 0:
            return at + 1
        if tokens[at] in (";", ")", "]", "}", "{"):
            break
    return first


def start_of_callee(tokens: Tokens, last: int) -> int:
    """Return where an expression such as ``a::b<T>``, ``table[i]`` or ``(*f)`` starts."""
    at = last
    while True:
        at = before_template_arguments(tokens, at)
        if tokens[at] in (")", "]"):
            at = min(at, tokens.partner(at))
            name = before_template_arguments(tokens, at - 1)
            is_postfix = tokens[at] == "[" or (tokens.is_name(name) and tokens[name] != "void")
            if not is_postfix:
                return at
            at -= 1
            continue
        joint = at - 2 if tokens[at - 1] == "template" else at - 1
        if tokens[joint] not in ("::", ".", "->"):
            return max(at, 0)
        owner = before_template_arguments(tokens, joint - 1)
        if tokens[joint] == "::" and not tokens.is_name(owner):
            return joint
        at = joint - 1


def keyword_before(tokens: Tokens, at: int) -> str:
    """Return the word before the brackets that end just before `at`, or else the last token."""
    return tokens[tokens.partner(at - 1) - 1] if tokens[at - 1] == ")" else tokens[at - 1]


def start_of_declaration(tokens: Tokens, at: int) -> int:
    """Step back over specifiers and attributes."""
    while True:
        if tokens.is_name(at - 1) or tokens[at - 1] == "::":
            at -= 1
        elif tokens[at - 1] == ")" and keyword_before(tokens, at) in ATTRIBUTES:
            at = tokens.partner(at - 1)
        else:
            return at


def starts_statement(tokens: Tokens, at: int) -> bool:
    """Whether a statement or declaration can start here."""
    return tokens[at - 1] in (*_BOUNDARIES, ":")


def end_of_statement(tokens: Tokens, at: int) -> int:
    """Return the place of the last token of the statement that starts here."""
    around = []  # The statements that this one ends. A chain of `else if` may be long.
    while True:
        word = tokens[at]
        if word in ("if", "for", "while", "switch", "do"):
            condition = at if word == "do" else at + 1 + (tokens[at + 1] == "constexpr")
            at = max(condition, tokens.partner(condition)) + 1
            around.append(word)
            continue
        end = tokens.partner(at) if word == "{" else _last_of_statement(tokens, at)
        while around:
            word = around.pop()
            if word == "do":
                end = _last_of_statement(tokens, end + 1)
            elif word == "if" and tokens[end + 1] == "else":
                at = end + 2
                break
        else:
            return end


def _last_of_statement(tokens: Tokens, at: int) -> int:
    ends = (i for i in tokens.outermost(at, len(tokens)) if tokens[i] in (";", "}"))
    return next(ends, len(tokens) - 1)


def end_of_expression(tokens: Tokens, start: int) -> int:
    """Return the place of the comma, semicolon or closing bracket behind an expression."""
    ends = (at for at in tokens.outermost(start, len(tokens)) if tokens[at] in (";", ")", "]", "}"))
    return next(split_list(tokens, range(start, next(ends, len(tokens))))).stop


def split_list(tokens: Tokens, items: range) -> Iterator[range]:
    """Cut a range at the commas that are in no brackets or template arguments."""
    start = skip_to = items.start
    for at in tokens.outermost(items.start, items.stop):
        if at >= skip_to and tokens[at] == ",":
            yield range(start, at)
            start = at + 1
        skip_to = max(skip_to, after_template_arguments(tokens, at))
    yield range(start, items.stop)
