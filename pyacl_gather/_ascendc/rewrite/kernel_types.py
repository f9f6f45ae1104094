"""Which cores a kernel takes for each block of a launch."""

from __future__ import annotations

from typing import NamedTuple

from ..editing import Tokens
from ..syntax import Function, inside


class Cores(NamedTuple):
    """The arguments of ``__mix__``."""

    cube: int
    vector: int


_VECTOR_ONLY = Cores(0, 1)
_CUBE_ONLY = Cores(1, 0)
_MIXED = {"KERNEL_TYPE_MIX_AIC_1_1": Cores(1, 1), "KERNEL_TYPE_MIX_AIC_1_2": Cores(1, 2)}
_NO_CUBE_UNIT = "but the emulator has no Cube unit"
_IDLE: tuple[list[str], ...] = ([], [";"], ["return", ";"])


def cores_of(tokens: Tokens, kernel: Function) -> Cores:
    """Read a kernel's qualifier, or the KERNEL_TASK_TYPE_DEFAULT in its body."""
    if tokens.find("__cube__", within=kernel.head):
        return _CUBE_ONLY
    for at in tokens.find("__mix__", within=kernel.head):
        words = [tokens[each] for each in inside(tokens, at + 1)]
        is_plain = len(words) == 3 and words[0].isdigit() and words[2].isdigit()
        return Cores(int(words[0]), int(words[2])) if is_plain else Cores(0, 0)
    named = tokens.find(*_MIXED, within=kernel.body) if kernel.body else []
    return _MIXED[tokens[named[0]]] if named else _VECTOR_ONLY


def problem_with_cores(tokens: Tokens, kernel: Function, has_cube_code: bool) -> str | None:
    """Say why the vector cores alone cannot run the kernel, if they cannot."""
    cores = cores_of(tokens, kernel)
    if cores == _CUBE_ONLY:
        return f"it runs on Cube cores, {_NO_CUBE_UNIT}"
    if cores not in (_VECTOR_ONLY, *_MIXED.values()):
        return "__mix__ takes (0, 1), (1, 0), (1, 1) or (1, 2)"
    if cores.cube and (
        has_cube_code or any(_gives_cube_cores_work(tokens, at) for at in tokens.find("if"))
    ):
        return f"it is a mixed kernel, and its file has code for Cube cores, {_NO_CUBE_UNIT}"
    return None


def _gives_cube_cores_work(tokens: Tokens, at: int) -> bool:
    """Whether an ``if`` tests the kind of core, and does more on a Cube core than return."""
    opener = at + 1 + (tokens[at + 1] == "constexpr")
    condition = [tokens[each] for each in inside(tokens, opener)]
    # ASCEND_IS_AIC and ASCEND_IS_AIV come as `constexpr(false)` and `constexpr(true)`.
    if "g_coreType" in condition:
        is_for_cube = ("AIC" in condition) != ("!=" in condition)
    elif opener > at + 1 and condition in (["false"], ["true"]):
        is_for_cube = condition == ["false"]
    else:
        return False
    branch, end = _statement(tokens, tokens.partner(opener) + 1)
    if not is_for_cube:
        branch = _statement(tokens, end + 1)[0] if tokens[end] == "else" else []
    return branch not in _IDLE


def _statement(tokens: Tokens, start: int) -> tuple[list[str], int]:
    """Return a statement without its braces, and the place after it."""
    if tokens[start] == "{":
        return [tokens[at] for at in inside(tokens, start)], tokens.partner(start) + 1
    last = next((at for at in tokens.outermost(start, len(tokens)) if tokens[at] == ";"), start)
    return [tokens[at] for at in range(start, last + 1)], last + 1
