"""Which register or stack slot each C argument travels in, on x86-64 and AArch64 Linux."""

from __future__ import annotations

from collections.abc import Iterable

from .._toolkit.extension import lib
from ..runtime.registers import UNUSED, Word, assign, is_aarch64
from .types import CType, Field, Scalar, leaves

__all__ = ["Word", "in_integer_registers", "words_for"]


def in_integer_registers(words: list[Word]) -> list[Word]:
    """Return the same as `words_for`, for a function of up to six pointers."""
    return [UNUSED for _ in range(lib.PG_FLOAT_WORDS)] + words


def words_for(parameters: Iterable[Field]) -> list[Word]:
    """Return what goes into the float registers, the integer registers and then the stack."""
    wanted = _on_aarch64 if is_aarch64() else _on_x86_64
    return assign(
        (wanted(ctype, offset), [Word(offset + start) for start in range(0, ctype.size, 8)])
        for _, offset, ctype in parameters
    )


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
