"""The few instructions that the instrumented build needs, for each CPU."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple


class Machine(NamedTuple):
    """An instruction set."""

    call: str
    via_plt: str
    indirect_calls: tuple[str, ...]
    #: Jumps to ``{instrumented}`` if that was linked in, and otherwise to ``{plain}``.
    forward: str
    #: Announces a store, and changes no register.
    store_hook: str
    #: For an instruction that stores through a pointer: the call of the hook, and what follows it.
    around_store: Callable[[str, str], tuple[str, str] | None]


_X86_WIDTHS = {"b": 1, "w": 2, "l": 4, "d": 4, "ss": 4, "q": 8, "sd": 8, "ups": 16, "aps": 16}


def _around_x86_store(word: str, operands: str) -> tuple[str, str] | None:
    width = _X86_WIDTHS.get(word.removeprefix("v").removeprefix("mov"))
    store = width and re.fullmatch(r"[%$][^,]*, (-?\d*\(%r(?!bp|sp|ip)[^)]*\))", operands)
    if not store:
        return None
    call = f"leaq {store[1]}, %rdi; movl ${width}, %esi; call .Lpyacl_store"
    return f"\tpushq %rdi; pushq %rsi; {call}", "\tpopq %rsi; popq %rdi"


def _x86_store_hook() -> str:
    words = ["rax", "rcx", "rdx", "r8", "r9", "r10", "r11"]
    places = {f"%{name}": ("movq", f"{256 + 8 * at}(%rsp)") for at, name in enumerate(words)}
    places |= {f"%xmm{at}": ("movups", f"{16 * at}(%rsp)") for at in range(16)}
    steps = [
        "pushq %rbp; movq %rsp, %rbp; pushfq; subq $320, %rsp; andq $-16, %rsp",
        *(f"{move} {register}, {place}" for register, (move, place) in places.items()),
        "call pyaclEmu_storeN@PLT",
        *(f"{move} {place}, {register}" for register, (move, place) in places.items()),
        "leaq -8(%rbp), %rsp; popfq; popq %rbp; ret",
    ]
    return "\n\t".join([".Lpyacl_store:", *steps])


_ARM_WIDTHS = {"b": 1, "h": 2, "w": 4, "s": 4, "x": 8, "d": 8, "q": 16}


def _around_arm_store(word: str, operands: str) -> tuple[str, str] | None:
    address = r"\[(x(?!29)\d+)(?:, #?(-?\d+|[xw]\d+[^\]]*))?\]"
    store = re.fullmatch(rf"(?:str([bh]?)|st(p)) (\w)[^\[]*{address}", f"{word} {operands}")
    if not store:
        return None
    width = _ARM_WIDTHS[store[1] or store[3]] * (2 if store[2] else 1)
    base, offset = store[4], store[5] or "0"
    # A store's offset may be too large for an addition.
    is_constant = offset[0] not in "xw"
    add = f"mov x0, {base}; mov x1, {offset}; add x0, x0, x1"
    add = add if is_constant else f"add x0, {base}, {offset}"
    call = f"{add}; mov x1, {width}; bl .Lpyacl_store"
    return f"\tstp x0, x1, [sp, -16]!; {call}", "\tldp x0, x1, [sp], 16"


def _arm_store_hook() -> str:
    pairs = [f"x{at}, x{at + 1}, [sp, {8 * at}]" for at in range(2, 20, 2)]
    pairs += [f"q{at}, q{at + 1}, [sp, {176 + 16 * at}]" for at in range(0, 32, 2)]
    steps = [
        "stp x29, x30, [sp, -16]!; mov x29, sp; sub sp, sp, 688",
        *(f"stp {pair}" for pair in pairs),
        "mrs x19, nzcv; bl pyaclEmu_storeN; msr nzcv, x19",
        *(f"ldp {pair}" for pair in pairs),
        "mov sp, x29; ldp x29, x30, [sp], 16; ret",
    ]
    return "\n\t".join([".Lpyacl_store:", *steps])


def machine_of(assembly: str) -> Machine:
    """Return the machine that unoptimised assembly is for: x86-64 or AArch64."""
    if "%rbp" in assembly:
        jump = "\tmovq {instrumented}@GOTPCREL(%rip), %r11; testq %r11, %r11"
        jump += "; jz {plain}@PLT; jmp *%r11"
        return Machine("call", "@PLT", ("call",), jump, _x86_store_hook(), _around_x86_store)
    jump = "\tadrp x16, :got:{instrumented}; ldr x16, [x16, :got_lo12:{instrumented}]"
    jump += "; cbz x16, 1f; br x16\n1:\tb {plain}"
    return Machine("bl", "", ("blr",), jump, _arm_store_hook(), _around_arm_store)
