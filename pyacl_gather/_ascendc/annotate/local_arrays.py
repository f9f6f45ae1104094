"""The arrays that take room on a SIMT thread's stack."""

from __future__ import annotations

from collections.abc import Iterator

from ..editing import Tokens
from ..syntax import ATTRIBUTES, Outline, after_template_arguments, end_of_statement, split_list

# These start what is no variable on the stack, or one that a compiler may keep elsewhere.
_ELSEWHERE = ("static", "extern", "const", "constexpr", "typedef", "using", "thread_local")
_NOT_STATEMENTS = ("struct", "class", "union", "switch")


def note_local_arrays(tokens: Tokens, found: Outline) -> None:
    """Put a LocalArray behind each declaration."""
    for function in found.functions:
        if function.body is None or tokens.find("constexpr", within=function.head):
            continue
        if tokens.find("goto", within=function.body):  # It may not jump over a LocalArray.
            continue
        for start in _starts_of_statements(tokens, function.body):
            last = end_of_statement(tokens, start)
            if tokens[last] == ";" and (names := _arrays(tokens, range(start, last))):
                size = " + ".join(f"sizeof {name}" for name in names)
                tokens.append(last, f" const ::pyacl::LocalArray pyacl_array_{start}({size});")


def _starts_of_statements(tokens: Tokens, body: range) -> Iterator[int]:
    """Yield those that are in braces, where a new variable may follow."""
    for opener in (body.start - 1, *tokens.find("{", within=body)):
        head = opener - 1
        while tokens[head] not in (";", "{", "}", "", *_NOT_STATEMENTS):
            head = min(head, tokens.partner(head)) - 1
        if opener in body and tokens[head] in _NOT_STATEMENTS:
            continue
        start = opener + 1
        while start < tokens.partner(opener):
            if tokens.is_name(start):
                yield start
            start = max(start, end_of_statement(tokens, start)) + 1


def _arrays(tokens: Tokens, statement: range) -> list[str]:
    names = []
    for number, item in enumerate(split_list(tokens, statement)):
        end = item.start
        words: list[str] = []
        while tokens.is_name(end) or tokens[end] in ("::", "*"):
            if tokens[end] in ATTRIBUTES and tokens[end + 1] == "(":
                end = tokens.partner(end + 1) + 1
                continue
            if tokens[end] == "*":  # Pointers to constants are no constants.
                words = [word for word in words if word != "const"]
            words.append(tokens[end])
            end = after_template_arguments(tokens, end + 1)
        if any(word in _ELSEWHERE for word in words):
            return []
        if number == 0 and (len(words) < 2 or words[-2] == "::"):
            return []
        if tokens[end] == "[" and tokens.is_name(end - 1):
            names.append(tokens[end - 1])
    return names
