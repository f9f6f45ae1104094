"""Make code that leads to a warp function record how far each lane has come (see vf_call.h)."""

from __future__ import annotations

import re

from .syntax import (
    Function,
    after_template_arguments,
    end_of_statement,
    inside,
    start_of_callee,
)
from .tokens import Tokens

_WARP_FUNCTION = re.compile(
    r"asc_(all|any|ballot|activemask|shfl(_up|_down|_xor)?|reduce_(add|max|min))"
    r"|Warp(All|Any|Ballot|Shfl(Up|Down|Xor)?|Reduce(Add|Max|Min))Sync|ActiveMask"
)


def track_progress(tokens: Tokens, functions: list[Function]) -> None:
    """Give a scope to each function and loop with such a call, and a place to each call."""
    callees = {tokens[at] for at in range(len(tokens)) if _WARP_FUNCTION.fullmatch(tokens[at])}
    # Threads start afresh in these, so their callers need not be tracked.
    entries = {f.name for f in functions if tokens.find("__global__", "__simt_vf__", within=f.head)}
    bodies = [(function.name, function.body) for function in functions if function.body]
    known = 0
    while len(callees) > known:
        known = len(callees)
        callees |= {name for name, body in bodies if _calls(tokens, body, callees)} - entries

    for _, body in bodies:
        if not (calls := _calls(tokens, body, callees)):
            continue
        tokens.append(body.start - 1, " ::pyacl::WarpScope pyacl_scope;")
        for name, last in reversed(calls):
            tokens.prepend(start_of_callee(tokens, name), f"(::pyacl::reach({last}), ")
            tokens.append(last, ")")
        _track_loops(tokens, body, [name for name, _ in calls])


def _calls(tokens: Tokens, body: range, callees: set[str]) -> list[tuple[int, int]]:
    """Return the places of the name and of the closing parenthesis of each call."""
    found = []
    for at in body:
        if tokens[at] not in callees:
            continue
        opener = after_template_arguments(tokens, at + 1)
        is_declaration = tokens.is_name(start_of_callee(tokens, at) - 1)
        if tokens[opener] == "(" and not is_declaration:
            found.append((at, tokens.partner(opener)))
    return found


def _track_loops(tokens: Tokens, body: range, calls: list[int]) -> None:
    tails = {end_of_statement(tokens, at + 1) + 1 for at in tokens.find("do", within=body)}
    for at in tokens.find("for", "while", "do", within=body):
        end = end_of_statement(tokens, at)
        if at in tails or not any(at < call < end for call in calls):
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
