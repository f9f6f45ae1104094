"""A block that never looks at an atomic's result cannot know that it is the last."""

from __future__ import annotations

from ..editing import Tokens
from ..rewrite.polls import ATOMIC, semicolons_in
from ..syntax import after_template_arguments, inside, keyword_before, start_of_callee


def note_dropped_results(tokens: Tokens) -> None:
    """Announce each atomic that is a statement of its own."""
    in_headers = {
        at for loop in tokens.find("for") for at in semicolons_in(tokens, inside(tokens, loop + 1))
    }
    for at in range(len(tokens)):
        if not ATOMIC.fullmatch(tokens[at]) or tokens[at - 1] in (".", "->"):
            continue
        start = start_of_callee(tokens, at)
        if start - 1 not in in_headers and _is_whole_statement(tokens, start, at):
            tokens.prepend(start, " ::pyacl::tell_observers(::pyacl::Note::kDroppedResult), ")


def _is_whole_statement(tokens: Tokens, start: int, callee: int) -> bool:
    opener = after_template_arguments(tokens, callee + 1)
    if tokens[opener] != "(" or tokens[tokens.partner(opener) + 1] != ";":
        return False
    if tokens[start - 1] == ")":
        return keyword_before(tokens, start) in ("if", "for", "while")
    return tokens[start - 1] in (";", "{", "}", "else")
