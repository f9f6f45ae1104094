"""Types whose loads may rightly take bytes that nothing wrote."""

from __future__ import annotations

from ..editing import Tokens
from ..syntax import end_of_expression, inside


def has_long_padding(tokens: Tokens) -> bool:
    """Whether the source defines a union, or a struct that is aligned by request."""
    return any(
        tokens[whole.start] == "union" or tokens.find("alignas", "aligned", within=whole)
        for whole, _ in _classes(tokens)
    )


def note_bit_field_stores(tokens: Tokens) -> None:
    """Announce each assignment to a bit-field, which loads the field's neighbours first."""
    fields = {
        tokens[at - 1]
        for _, body in _classes(tokens)
        for at in tokens.outermost(body.start, body.stop)
        if tokens[at] == ":" and tokens[at - 1] not in ("public", "private", "protected", ")")
    }
    for at in tokens.find(*fields):
        is_member = tokens[at - 1] in (".", "->") and tokens[at - 2] not in ("{", ",")
        if is_member and tokens[at + 1] == "=" and tokens[at + 2] != "{":
            tokens.prepend(at + 2, "::pyacl::for_bit_field(")
            tokens.append(end_of_expression(tokens, at + 2) - 1, ")")


def _classes(tokens: Tokens) -> list[tuple[range, range]]:
    """Return each definition as a whole, and its body."""
    found = []
    for start in tokens.find("struct", "class", "union"):
        ends = tokens.outermost(start, len(tokens))
        end = next((at for at in ends if tokens[at] in ("{", ";", ",", ">", ")", "=")), start)
        if tokens[end] == "{":
            found.append((range(start, end_of_expression(tokens, end)), inside(tokens, end)))
    return found
