"""Which register or stack slot each C argument travels in, on x86-64 and AArch64 Linux."""

from __future__ import annotations

import platform
from collections.abc import Iterable
from typing import NamedTuple

from .._toolkit.extension import lib
from .types import CType, Field, Scalar, leaves


class Word(NamedTuple):
    """The eight bytes at an offset of the packed arguments, or their address."""

    offset: int
    is_address: bool = False


_UNUSED = Word(0)


def in_integer_registers(words: list[Word]) -> list[Word]:
    """Return the same as `words_for`, for a function of up to six pointers."""
    return [_UNUSED for _ in range(lib.PG_FLOAT_WORDS)] + words


def words_for(parameters: Iterable[Field]) -> list[Word]:
    """Return what goes into the float registers, the integer registers and then the stack."""
    is_arm = platform.machine() == "aarch64"
    room = {True: lib.PG_FLOAT_WORDS, False: 8 if is_arm else 6}
    registers: dict[bool, list[Word]] = {True: [], False: []}
    stack: list[Word] = []
    for _, offset, ctype in parameters:
        in_memory = [Word(offset + start) for start in range(0, ctype.size, 8)]
        wanted = (_on_aarch64 if is_arm else _on_x86_64)(ctype, offset)
        kinds = [is_float for is_float, _ in wanted]
        if wanted and all(len(registers[k]) + kinds.count(k) <= room[k] for k in kinds):
            for is_float, word in wanted:
                registers[is_float].append(word)
            continue
        stack += [wanted[0][1]] if wanted and wanted[0][1].is_address else in_memory
        if is_arm:  # Once an argument has not fitted, the registers of its kind are given up.
            registers[kinds[0]] += [_UNUSED] * (room[kinds[0]] - len(registers[kinds[0]]))
    filled = (words + [_UNUSED] * (room[k] - len(words)) for k, words in registers.items())
    return [word for words in (*filled, stack) for word in words]


def _is_float(leaf: Field) -> bool:
    return isinstance(leaf.type, Scalar) and leaf.type.dtype.kind == "f"


def _on_x86_64(ctype: CType, offset: int) -> list[tuple[bool, Word]]:
    """Return the registers that an argument wants: whether each is for floats, and its word."""
    if ctype.size > 16:
        return []
    return [
        (
            all(_is_float(leaf) for leaf in leaves(ctype) if start <= leaf.offset < start + 8),
            Word(offset + start),
        )
        for start in range(0, ctype.size, 8)
    ]


def _on_aarch64(ctype: CType, offset: int) -> list[tuple[bool, Word]]:
    parts = leaves(ctype)
    if len(parts) <= 4 and all(_is_float(each) and each.type == parts[0].type for each in parts):
        return [(True, Word(offset + part.offset)) for part in parts]
    if ctype.size > 16:
        return [(False, Word(offset, is_address=True))]
    return [(False, Word(offset + start)) for start in range(0, ctype.size, 8)]
