"""Make code that leads to a warp function record how far each lane has come (see vf_call.h)."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..editing import Tokens
from ..syntax import (
    Function,
    after_template_arguments,
    end_of_statement,
    inside,
    start_of_callee,
)

_WARP_FUNCTION = re.compile(
    r"asc_(all|any|ballot|activemask|shfl(_up|_down|_xor)?|reduce_(add|max|min))"
    r"|Warp(All|Any|Ballot|Shfl(Up|Down|Xor)?|Reduce(Add|Max|Min))Sync|WarpActiveMask"
)
_CALL_OPERATOR = "operator ( )"


class _Call(NamedTuple):
    """The places of a call's first token and of its closing parenthesis."""

    first: int
    last: int


def track_progress(tokens: Tokens, functions: list[Function]) -> None:
    """Give a scope to each function and loop with such a call, and a place to each call."""
    callees = {tokens[at] for at in range(len(tokens)) if _WARP_FUNCTION.fullmatch(tokens[at])}
    if not callees:
        return
    # Threads start afresh in these, so their callers need not be tracked.
    entries = {f.name for f in functions if tokens.find("__global__", "__simt_vf__", within=f.head)}
    # Calls are matched by name alone, and a scope would keep a function from being constant.
    bodies = [
        (f.name, f.body)
        for f in functions
        if f.body
        and (_calls(tokens, f.body, callees) or not tokens.find("constexpr", within=f.head))
    ]
    words = {body: {tokens[at] for at in body} for _, body in bodies}
    fresh = set(callees)
    while fresh:
        affected = (
            (name, body)
            for name, body in bodies
            if _CALL_OPERATOR in fresh or not fresh.isdisjoint(words[body])
        )
        found = {name for name, body in affected if _calls(tokens, body, callees)} - entries
        if _CALL_OPERATOR in found:
            found |= _objects(tokens) - {function.name for function in functions}
        fresh = found - callees
        callees |= fresh

    for _, body in bodies:
        if not (calls := _calls(tokens, body, callees)):
            continue
        tokens.append(body.start - 1, " ::pyacl::WarpScope pyacl_scope;")
        for first, last in calls:
            outer = next((c for c in calls if c.first <= first and last < c.last), None)
            tokens.prepend(first, f"(::pyacl::Reach({last}), ")
            tokens.append(last, f", ::pyacl::BackIn({outer.last}))" if outer else ")")
        _track_loops(tokens, body, [call.last for call in calls])


def _types(tokens: Tokens) -> set[str]:
    """Return the names of the user's classes and type parameters."""
    keywords = tokens.find("struct", "class", "typename")
    return {tokens[at + 1] for at in keywords if tokens.is_name(at + 1)}


def _objects(tokens: Tokens) -> set[str]:
    """Return the names of the variables that may have an operator()."""
    found = set()
    for at in tokens.find("auto", *_types(tokens)):
        name = after_template_arguments(tokens, at + 1)
        while tokens[name] in ("&", "&&", "const"):
            name += 1
        if tokens.is_name(name) and tokens[name] != "operator":
            found.add(tokens[name])
    return found


def _calls(tokens: Tokens, body: range, callees: set[str]) -> list[_Call]:
    """Return the calls, each before those that hold it."""
    types = _types(tokens) if _CALL_OPERATOR in callees else set()
    found = []
    for at in body:
        if tokens[at] not in callees and tokens[at] not in types:
            continue
        opener = after_template_arguments(tokens, at + 1)
        if tokens[at] in types and "".join(tokens[opener + i] for i in range(3)) in ("{}(", "()("):
            opener += 2  # A temporary is called.
        elif tokens[at] not in callees:
            continue
        first = start_of_callee(tokens, at)
        is_declaration = tokens.is_name(first - 1)
        if tokens[opener] == "(" and not is_declaration:
            found.append(_Call(first, tokens.partner(opener)))
    return sorted(found, key=lambda call: call.last)


def _track_loops(tokens: Tokens, body: range, calls: list[int]) -> None:
    tails = {end_of_statement(tokens, at + 1) + 1 for at in tokens.find("do", within=body)}
    for at in tokens.find("for", "while", "do", within=body):
        end = end_of_statement(tokens, at)
        if at in tails or not any(at < call <= end for call in calls):
            continue
        scope = f"pyacl_loop_{at}"
        # After the token before, so that a #pragma stays next to its loop.
        tokens.append(at - 1, f" {{ ::pyacl::reach({at}); ::pyacl::WarpScope {scope};")
        tokens.append(end, " }")

        header = inside(tokens, at + 1)
        semicolons = [i for i in tokens.outermost(header.start, header.stop) if tokens[i] == ";"]
        if tokens[at] == "for" and len(semicolons) == 2:
            comma = "" if semicolons[1] + 1 == header.stop else ","
            tokens.append(semicolons[1], f" ++{scope}.round{comma}")
        elif tokens[at] == "while" and any(call in header for call in calls):
            tokens.append(at + 1, f"++{scope}.round, ")
        else:
            tokens.append(at if tokens[at] == "do" else header.stop, f" {{ ++{scope}.round;")
            tokens.append(end_of_statement(tokens, at + 1) if tokens[at] == "do" else end, " }")
