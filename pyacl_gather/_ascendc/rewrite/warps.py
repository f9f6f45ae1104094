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
    split_list,
    start_of_callee,
)
from .polls import ATOMIC, Loop, count_rounds, find_polls, loops_in, semicolons_in

_WARP_FUNCTION = re.compile(
    r"asc_(all|any|ballot|activemask|shfl(_up|_down|_xor)?|reduce_(add|max|min))"
    r"|Warp(All|Any|Ballot|Shfl(Up|Down|Xor)?|Reduce(Add|Max|Min))Sync|WarpActiveMask"
    r"|asc_threadfence(_block)?|ThreadFence|Uni"
)
# These count only in a file that names the namespace.
_GROUP_FUNCTION = re.compile(
    r"shfl(_up|_down|_xor)?|any|all|ballot|sync|coalesced_threads|binary_partition"
)
_CALL_OPERATOR = "operator ( )"


class _Call(NamedTuple):
    """The places of a call's first token and of its closing parenthesis."""

    first: int
    last: int


def track_progress(tokens: Tokens, functions: list[Function]) -> None:
    """Give a scope to each function and loop with such a call, and make polling loops give way."""
    polls = find_polls(tokens, functions)
    words = {tokens[at] for at in range(len(tokens))}
    callees = set(filter(_WARP_FUNCTION.fullmatch, words))
    if "cooperative_groups" in words:
        callees.update(filter(_GROUP_FUNCTION.fullmatch, words))
    if callees:
        _add_scopes(tokens, functions, callees, polls)
    for loops in polls.values():
        count_rounds(tokens, loops)


def _add_scopes(
    tokens: Tokens, functions: list[Function], callees: set[str], polls: dict[range, list[Loop]]
) -> None:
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

    def with_callers(names: set[str]) -> set[str]:
        known, fresh = set(names), names
        while fresh:
            if _CALL_OPERATOR in fresh:
                fresh = fresh | _objects(tokens) - {function.name for function in functions}
                known |= fresh
            affected = (
                (name, body)
                for name, body in bodies
                if _CALL_OPERATOR in fresh or not fresh.isdisjoint(words[body])
            )
            fresh = {name for name, body in affected if _calls(tokens, body, known)}
            fresh -= entries | known
            known |= fresh
        return known

    in_warps = with_callers(callees)
    # The other lanes must know whether one that polls is behind them.
    polling = {name for name, body in bodies if body in polls} - entries - in_warps
    tracked = with_callers(callees | polling) if polling else in_warps
    for _, body in bodies:
        calls, loops = _calls(tokens, body, tracked), polls.get(body, [])
        if not calls and not loops:
            continue
        tokens.append(body.start - 1, " ::pyacl::WarpScope pyacl_scope;")
        places = [call.last for call in calls]
        loops[:] = [_in_lockstep(tokens, loop, in_warps) for loop in loops]
        lockstep = [loop for loop in loops if loop.kind == "kLockstep"]
        places += [loop.first + 2 for loop in lockstep]
        _keep_atomics_in_step(tokens, lockstep)
        for first, last in calls:
            outer = next((c for c in calls if c.first <= first and last < c.last), None)
            tokens.prepend(first, f"(::pyacl::Reach({last}), ")
            tokens.append(last, f", ::pyacl::BackIn({outer.last}))" if outer else ")")
        _track_loops(tokens, body, places)


def _in_lockstep(tokens: Tokens, loop: Loop, callees: set[str]) -> Loop:
    if loop.kind in ("kShared", "kWait") and _calls(tokens, range(loop.first, loop.last), callees):
        return loop._replace(kind="kLockstep")
    return loop


def _keep_atomics_in_step(tokens: Tokens, loops: list[Loop]) -> None:
    """No lane may change what the loop polls before the lanes behind it have read that."""
    for at in sorted({at for loop in loops for at in range(loop.first, loop.last)}):
        opener = after_template_arguments(tokens, at + 1)
        if ATOMIC.fullmatch(tokens[at]) and tokens[opener] == "(":
            tokens.append(opener, f"(::pyacl::keep_step({at}), ")
            address = next(split_list(tokens, inside(tokens, opener)))
            tokens.append(address[-1], ")")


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
    for at, end in loops_in(tokens, body):
        if not any(at < call <= end for call in calls):
            continue
        scope = f"pyacl_loop_{at}"
        # After the token before, so that a #pragma stays next to its loop.
        tokens.append(at - 1, f" {{ ::pyacl::reach({at}); ::pyacl::WarpScope {scope};")
        tokens.append(end, " }")

        header = inside(tokens, at + 1)
        semicolons = semicolons_in(tokens, header)
        if tokens[at] == "for" and len(semicolons) == 2:
            comma = "" if semicolons[1] + 1 == header.stop else ","
            tokens.append(semicolons[1], f" ++{scope}.round{comma}")
        elif tokens[at] == "while" and any(call in header for call in calls):
            tokens.append(at + 1, f"++{scope}.round, ")
        else:
            tokens.append(at if tokens[at] == "do" else header.stop, f" {{ ++{scope}.round;")
            tokens.append(end_of_statement(tokens, at + 1) if tokens[at] == "do" else end, " }")
