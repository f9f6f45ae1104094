"""The ``__gm__`` variables that kernels use. Each library of a module has its own copy of them."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from .._ascendc.outline import declared_names
from .._ascendc.scanning import ATTRIBUTES, top_level
from .._ascendc.source import Source
from .._ascendc.tokens import Tokens, closing
from ..errors import UnsupportedError
from .launchers import Instance

_ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})


class _Use(NamedTuple):
    kernel: str
    library: object
    may_write: bool


class Variables:
    """Refuses a kernel that would miss another one's writes, or whose own would be missed."""

    def __init__(self) -> None:
        self._uses: dict[str, list[_Use]] = defaultdict(list)

    def admit(self, source: Source, instance: Instance, library: object) -> None:
        """Note a kernel of this library."""
        used = _used_by(source.tokens, instance.declaration.name)
        for name, may_write in used.items():
            for other in self._uses[name]:
                if other.library != library and (may_write or other.may_write):
                    raise UnsupportedError(
                        f"{instance.name} and {other.kernel} both use the variable {name}, but "
                        "they are built into libraries of their own, so each would have its own "
                        f"copy. Pass {name} as an array, or declare it const if it is only read"
                    )
        for name, may_write in used.items():
            self._uses[name].append(_Use(instance.name, library, may_write))


def _used_by(tokens: Tokens, kernel: str) -> dict[str, bool]:
    """Return the variables that a kernel reaches by name, and for each whether it may write it."""
    statements = [statement for _, statement in top_level(tokens)]
    is_array = {name: flag for each in statements for name, flag in _variables(each).items()}
    if not is_array:
        return {}
    code = [(declared_names(each), each) for each in statements if not _variables(each)]
    words, reached = {kernel}, list[Tokens]()
    while len(reached) < len(grown := [each for names, each in code if names & words]):
        reached = grown
        words.update(*reached)
    used: dict[str, bool] = {}
    for each in reached:
        for at, name in enumerate(each):
            if name in is_array and each[at - 1] not in (".", "->"):
                used[name] = used.get(name, False) or _may_write(each, at, is_array[name])
    return used


def _variables(statement: Tokens) -> dict[str, bool]:
    """Return the writable ``__gm__`` variables that it declares, and which of them are arrays."""
    ends = (at for at, token in enumerate(statement) if token in ("=", "{"))
    head = list(statement[: next(ends, len(statement))])
    while places := [at for at, token in enumerate(head) if token in ATTRIBUTES]:
        del head[places[0] : closing(head, places[0] + 1) + 1]
    is_other = {"const", "constexpr", "typedef", "using", "("} & set(head)
    if "__gm__" not in head or is_other:
        return {}
    arrays = {name for name, after in pairwise(statement) if after == "["}
    return {name: name in arrays for name in declared_names(statement)}


def _may_write(tokens: Tokens, at: int, is_array: bool) -> bool:
    """Return whether a use is more than the plain load of a value."""
    end = at + 1
    if is_array and tokens[end] != "[":
        return True
    while tokens[end] in ("[", ".", "->"):
        end = closing(tokens, end) + 1 if tokens[end] == "[" else end + 2
    before, after = "".join(tokens[at - 2 : at]), tokens[end]
    is_assigned = after in _ASSIGNMENTS or after == "("
    is_stepped = not {tokens[at - 1], after}.isdisjoint({"++", "--"})
    follows_a_value = tokens[at - 2].isalnum() and tokens[at - 2] != "return"
    is_addressed = before == "&(" or (tokens[at - 1] == "&" and not follows_a_value)
    return is_assigned or is_stepped or is_addressed
