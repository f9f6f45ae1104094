"""Give asc_update_addr_reg the indices that a device takes from the loops around it."""

from __future__ import annotations

import re

from ..editing import Tokens
from ..syntax import Function, inside, split_list
from .polls import loops_in

_NAMES = [
    f"asc_{verb}_reg_b{bits}" for verb in ("update_addr", "create_iter") for bits in (8, 16, 32)
]
_FROM_ZERO_BY_ONE = re.compile(
    r"[^;]*\b(?P<i>\w+) = (\( \w+ \) )?0[uU]? ; [^;]* ; (\+\+ (?P=i)|(?P=i) (\+\+|\+= 1[uU]?))"
)


def pass_loop_indices(tokens: Tokens, functions: list[Function]) -> None:
    """Each offset goes with one of the innermost loops. A call that is left as it is faults."""
    if not tokens.find(*_NAMES):
        return
    for body in (function.body for function in functions if function.body):
        for at in tokens.find(*_NAMES, within=body):
            count = len(list(split_list(tokens, inside(tokens, at + 1))))
            around = [first for first, last in loops_in(tokens, body) if first < at <= last]
            indices = [_index_of(tokens, first) for first in sorted(around)[-count:]]
            if all(indices) and len(set(indices)) == count:
                values = ", ".join(f"uint16_t({index})" for index in indices)
                tokens.append(at + 1, f"::pyacl::simd::LoopIndices{{{{{values}}}}}, ")


def _index_of(tokens: Tokens, keyword: int) -> str:
    if tokens[keyword] != "for":
        return ""
    header = " ".join(tokens[at] for at in inside(tokens, keyword + 1))
    found = _FROM_ZERO_BY_ONE.fullmatch(header)
    return found["i"] if found else ""
