"""Turns the syntax that only bisheng knows into C++ with the same lines."""

from __future__ import annotations

import re

from .._ascendc.lexer import lex
from .._ascendc.tokens import closing

#: Takes a launch's slots, so that they are parsed too.
SLOTS = "pyacl_slots"


def as_cxx(text: str) -> str:
    """Make each launch a call: ``f<<<slots>>>(x)`` becomes ``f(x), pyacl_slots(slots)``."""
    found = [match for match in lex(text, as_written=True) if not match["gap"]]
    words = [match[0] for match in found]
    edited = list(text)  # One item for each character, so that edits move no others.
    for at, word in enumerate(words):
        if word == "<<<" and words[at - 1] != "operator" and (closer := _closer(words, at + 1)):
            start, stop = found[at].start(), found[closer].end()
            is_called = words[closer + 1 : closer + 2] == ["("]
            if is_called and (end := closing(words, closer + 1)) < len(words):
                slots = _on_one_line(text[start + 3 : stop - 3])
                is_folded = words[end + 1 : end + 3] == [",", "..."]
                # Directives and raw strings need their lines, and a fold takes one operand.
                if not ({"#", "\n"} & set(slots) or is_folded):
                    edited[found[end].start()] += f", {SLOTS}({slots})"
            edited[start:stop] = re.sub(r"[^\n\\]|\\(?!\n)", " ", text[start:stop])
        elif word == "extern" and words[at - 1] == "template":  # bisheng takes either order.
            for match, other in ((found[at - 1], "extern"), (found[at], "template")):
                edited[match.start() : match.end()] = [other, *[""] * (len(match[0]) - 1)]
    return "".join(edited)


def find_word(text: str, word: str) -> tuple[int, int] | None:
    """Return the line and column of a token's first use."""
    for match in lex(text, as_written=True):
        if match[0] == word:
            start = match.start()
            return text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
    return None


def _closer(words: list[str], at: int) -> int | None:
    """Return the place of the ``>>>`` that ends the slots, and not a template's arguments."""
    doubtful, angles = None, 0
    while at < len(words) and words[at] not in (";", "<<<"):
        if words[at] in ("(", "[", "{"):
            at = closing(words, at)
        elif words[at] == ">>>" and angles < 3:
            return at
        elif words[at] == ">>>":
            doubtful, angles = at, angles - 3
        else:
            opens = words[at] == "<" and words[at - 1].isidentifier()
            angles = max(angles + opens - (words[at] == ">"), 0)
        at += 1
    return doubtful  # The angles were comparisons.


def _on_one_line(text: str) -> str:
    return "".join(" " if word["gap"] else word[0] for word in lex(text, as_written=True))
