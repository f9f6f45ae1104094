"""Handing out registers and stack slots to the arguments of a C call, on x86-64 and AArch64."""

from __future__ import annotations

import platform
from collections.abc import Iterable
from typing import NamedTuple

from .._toolkit.extension import lib


class Word(NamedTuple):
    """The eight bytes at an offset of the packed arguments, or their address."""

    offset: int
    is_address: bool = False


UNUSED = Word(0)


def is_aarch64() -> bool:
    """Return whether this machine follows Arm's convention."""
    return platform.machine() == "aarch64"


def assign(arguments: Iterable[tuple[list[tuple[bool, Word]], list[Word]]]) -> list[Word]:
    """Return what goes into the float registers, the integer registers and then the stack.

    An argument is the registers that it wants (whether each is for floats, and its word), and the
    words that it has in memory.
    """
    is_arm = is_aarch64()
    room = {True: lib.PG_FLOAT_WORDS, False: 8 if is_arm else 6}
    registers: dict[bool, list[Word]] = {True: [], False: []}
    stack: list[Word] = []
    for wanted, in_memory in arguments:
        kinds = [is_float for is_float, _ in wanted]
        if wanted and all(len(registers[k]) + kinds.count(k) <= room[k] for k in kinds):
            for is_float, word in wanted:
                registers[is_float].append(word)
            continue
        stack += [wanted[0][1]] if wanted and wanted[0][1].is_address else in_memory
        if is_arm:  # Once an argument has not fitted, the registers of its kind are given up.
            registers[kinds[0]] += [UNUSED] * (room[kinds[0]] - len(registers[kinds[0]]))
    filled = (words + [UNUSED] * (room[k] - len(words)) for k, words in registers.items())
    return [word for words in (*filled, stack) for word in words]
