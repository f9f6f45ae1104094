"""As much of C++'s structure as the rewrites need. What is malformed is left to the compiler."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .editing import Tokens

#: These take a list in parentheses that is not a parameter list.
ATTRIBUTES = frozenset(
    {"__attribute__", "__launch_bounds__", "__maxnreg__", "alignas", "decltype", "__typeof__"}
)
_BOUNDARIES = ("", ";", "{", "}")


class Function(NamedTuple):
    """A declaration. Each field but the name is a range of tokens, without its brackets."""

    name: str
    head: range
    parameters: range
    body: range | None


class Outline(NamedTuple):
    """A file's functions, and its classes' bodies."""

    functions: list[Function]
    classes: list[range]


def refusal(message: str) -> str:
    """Return a declaration that makes the compiler report an error on its line."""
    return f' static_assert(false, "{message}");'


def inside(tokens: Tokens, opener: int) -> range:
    """Return the range between a bracket and its partner."""
    return range(opener + 1, tokens.partner(opener))


def outline(tokens: Tokens) -> Outline:
    """Find what is declared outside functions."""
    found = Outline([], [])
    scopes = [range(len(tokens))]
    for scope in scopes:
        start = scope.start
        for at in tokens.outermost(scope.start, scope.stop):
            if tokens[at] not in (";", "{") or _is_initialiser(tokens, start, at):
                continue
            head = range(start, at)
            body = inside(tokens, at) if tokens[at] == "{" else None
            start = max(at, tokens.partner(at)) + 1
            if (opener := _parameter_list(tokens, head)) is not None:
                name = _name(tokens, range(head.start, opener))
                found.functions.append(Function(name, head, inside(tokens, opener), body))
            elif body is not None:
                scopes.append(body)
                if tokens.find("struct", "class", "union", within=head):
                    found.classes.append(body)
    return found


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
        if tokens[at] == "(" and depth <= 0 and tokens[at - 1] not in ATTRIBUTES:
            return at
    return None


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
            is_postfix = tokens[at] == "[" or (tokens.is_name(at - 1) and tokens[at - 1] != "void")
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


def start_of_declaration(tokens: Tokens, at: int) -> int:
    """Step back over specifiers and attributes."""
    while True:
        if tokens.is_name(at - 1) or tokens[at - 1] == "::":
            at -= 1
        elif tokens[at - 1] == ")" and tokens[tokens.partner(at - 1) - 1] in ATTRIBUTES:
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
        end = tokens.partner(at) if word == "{" else _end_of_expression(tokens, at)
        while around:
            word = around.pop()
            if word == "do":
                end = _end_of_expression(tokens, end + 1)
            elif word == "if" and tokens[end + 1] == "else":
                at = end + 2
                break
        else:
            return end


def _end_of_expression(tokens: Tokens, at: int) -> int:
    ends = (i for i in tokens.outermost(at, len(tokens)) if tokens[i] in (";", "}"))
    return next(ends, len(tokens) - 1)


def split_list(tokens: Tokens, items: range) -> Iterator[range]:
    """Cut a range at the commas that are in no brackets or template arguments."""
    start = skip_to = items.start
    for at in tokens.outermost(items.start, items.stop):
        if at >= skip_to and tokens[at] == ",":
            yield range(start, at)
            start = at + 1
        skip_to = max(skip_to, after_template_arguments(tokens, at))
    yield range(start, items.stop)
