"""Make loops that may wait for memory to change give way now and then (see poll.h)."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..editing import Tokens
from ..syntax import Function, end_of_statement, inside

ATOMIC = re.compile(r"asc_atomic_\w+|Atomic(Add|Sub|Exch|Max|Min|Inc|Dec|Cas|And|Or|Xor)")
_HINTS = frozenset({"asc_nop", "asc_dcci_single", "asc_dcci_entire"})
_FRESH_READS = frozenset({"DataCacheCleanAndInvalid", "dcci", "ReadGmByPassDCache", "asc_load_dev"})
_PAUSE = re.compile(r"asc_(nop|dcci_\w+)\([^;]*;")
_TYPE_WORD = re.compile(r"__ubuf__|volatile|const|(reinterpret|static|const)_cast|u?int(\d+_t)?")
_OPERATOR = re.compile(r"[-+*&|!<>=()\[\]]+|\d\w*")
_ASSIGNMENT = re.compile(r"\+\+|--|(?<![=!<>])=(?!=)|<<=|>>=")


class Loop(NamedTuple):
    """The places of a loop's keyword and of its last token, and its kind, as poll.h names it."""

    first: int
    last: int
    kind: str


def loops_in(tokens: Tokens, body: range) -> list[tuple[int, int]]:
    """Return the places of each loop's keyword and of its last token."""
    tails = {end_of_statement(tokens, at + 1) + 1 for at in tokens.find("do", within=body)}
    keywords = tokens.find("for", "while", "do", within=body)
    return [(at, end_of_statement(tokens, at)) for at in keywords if at not in tails]


def semicolons_in(tokens: Tokens, header: range) -> list[int]:
    """Return the places of the semicolons that divide a loop's header."""
    return [at for at in tokens.outermost(header.start, header.stop) if tokens[at] == ";"]


def volatile_names(tokens: Tokens) -> set[str]:
    """Return the words that may stand for volatile memory."""
    return {"volatile", *_declared(tokens, "volatile", range(len(tokens)))}


def find_polls(tokens: Tokens, functions: list[Function]) -> dict[range, list[Loop]]:
    """Return the loops that may poll, by the body of their function."""
    if not tokens.find("for", "while"):
        return {}
    shared = volatile_names(tokens) | _HINTS
    found = {}
    for function in _on_device(tokens, functions):
        if function.body is None or tokens.find("constexpr", within=function.head):
            continue
        loops = (
            Loop(first, last, _kind(tokens, range(first, last + 1), function, shared))
            for first, last in loops_in(tokens, function.body)
        )
        if polls := [loop for loop in loops if loop.kind]:
            found[function.body] = polls
    return found


def count_rounds(tokens: Tokens, loops: list[Loop]) -> None:
    """Make loops give way. Their WarpScopes, if they get any, must be there already."""
    ends = []
    for at, last, kind in loops:
        name = f"pyacl_poll_{at}"
        # After the token before, so that a #pragma stays next to its loop.
        polling = f"::pyacl::Polling<::pyacl::Loop::{kind}, {at}> {name}"
        tokens.append(at - 1, f" {{ {polling} __attribute__((cleanup(pyacl_leave_loop)));")
        ends.append(last)
        if tokens[at] == "while" and kind == "kLockstep":
            tokens.append(at + 1, f"{name}.next_round(), ")
            continue
        is_do = tokens[at] == "do"
        tokens.append(at if is_do else tokens.partner(at + 1), f" {{ {name}.next_round();")
        ends.append(end_of_statement(tokens, at + 1) if is_do else last)
    for end in ends:  # Ahead of what a loop that follows has appended.
        tokens.replace(end, tokens[end] + " }" * ends.count(end))


def _on_device(tokens: Tokens, functions: list[Function]) -> list[Function]:
    """Leave out the functions that only host code names, since __aicore__ is gone by now."""
    words = {f: {tokens[at] for at in f.body or ()} for f in functions}
    found = {f for f in functions if tokens.find("__global__", "__simt_vf__", within=f.head)}
    if not any(f.body for f in found):
        # Kernels in other files may call any that launches nothing.
        return [f for f in functions if f.name != "main" and not words[f] & {"aclInit", "std"}]
    fresh = found = found | {f for f in functions if f.name.startswith("operator")}
    while fresh:
        named = set().union(*(words[f] for f in fresh))
        fresh = {f for f in functions if f.name in named} - found
        found = found | fresh
    return [f for f in functions if f in found]


def _declared(tokens: Tokens, qualifier: str, within: range) -> set[str]:
    """Return the names that are declared with a qualifier."""
    found = set()
    for at in tokens.find(qualifier, within=within):
        while tokens.is_name(at + 1) or tokens[at + 1] in ("*", "&", "::"):
            at += 1
        if tokens.is_name(at) and tokens[at + 1] in ("=", ";", ",", ")", "["):
            found.add(tokens[at])
    return {name for name in found if not _TYPE_WORD.fullmatch(name)}


def _kind(tokens: Tokens, loop: range, function: Function, shared: set[str]) -> str:
    """Return nothing for a loop that cannot be waiting."""
    words, keyword = {tokens[at] for at in loop}, tokens[loop.start]
    header = inside(tokens, tokens.partner(loop[-2]) if keyword == "do" else loop.start + 1)
    if len(header) == 1 and tokens[header.start] in ("0", "false"):
        return ""
    is_shared = words & shared or any(map(ATOMIC.fullmatch, words))
    # Without fresh reads, one that steps in its body is counted too.
    end = header.stop if is_shared or words & _FRESH_READS else loop.stop
    if keyword == "for" and _is_counted(tokens, header, end):
        # It may give up after a number of tries.
        is_innermost = len(tokens.find("for", "while", within=loop)) == 1
        tries = is_innermost and (words & _HINTS or (words & shared and "break" in words))
        if tries or any(tokens[at] in shared for at in header):
            return "kShared"
        return "kOpen" if words & _FRESH_READS and words & {"break", "return"} else ""
    if keyword == "while" and _only_tests(tokens, header, loop):
        if _only_reads_ub(tokens, header, function):
            return "kUbWait"
        return "kWait" if is_shared else "kOpen"
    return "kShared" if is_shared else "kOpen"


def _is_counted(tokens: Tokens, header: range, end: int) -> bool:
    """Whether a `for` goes over a range, or tests a variable that it steps before `end`."""
    semicolons = semicolons_in(tokens, header)
    if len(semicolons) != 2:
        return True
    tested = {tokens[at] for at in range(*semicolons) if tokens.is_name(at)}
    step = range(semicolons[1], header.stop)
    later = (at - 1 for at in tokens.find("+=", within=range(header.stop, end)) if len(step) > 1)
    return any(tokens[at] in tested for at in (*step, *later))


def _only_tests(tokens: Tokens, condition: range, loop: range) -> bool:
    body = "".join(tokens[at] for at in range(condition.stop + 1, loop.stop))
    text = "".join(tokens[at] for at in condition)
    return not _PAUSE.sub("", body).strip("{};") and not _ASSIGNMENT.search(text)


def _only_reads_ub(tokens: Tokens, condition: range, function: Function) -> bool:
    text = "".join(tokens[at] for at in condition)
    in_ub = _declared(tokens, "__ubuf__", range(function.parameters.start, condition.start))
    others = (tokens[at] for at in condition if tokens[at] not in in_ub)
    is_plain = all(_TYPE_WORD.fullmatch(each) or _OPERATOR.fullmatch(each) for each in others)
    # One pointer in UB may lead to another, in GM.
    goes_on = any(each in text for each in ("**", "][", "->", "*(*")) or (
        "*" in text and "[" in text
    )
    return is_plain and not goes_on and any(tokens[at] in in_ub for at in condition)
