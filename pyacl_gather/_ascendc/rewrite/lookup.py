"""``f<T>(tensor)`` finds f through its arguments in Clang, and so in bisheng.

GCC looks there only if some template of that name is in sight, so it gets one that never fits.
"""

from __future__ import annotations

import re

from ..editing import KEYWORDS, Tokens
from ..syntax import after_template_arguments


def declare_called_templates(tokens: Tokens, text: str) -> None:
    """Declare each function template that the user calls without its namespace."""
    names = {
        tokens[at - 1]
        for at in tokens.find("<")
        if tokens.is_name(at - 1)
        and tokens[at - 2] not in ("::", ".", "->", "template")
        and tokens[after_template_arguments(tokens, at)] == "("
    }
    declarations = (
        f"template <::pyacl::NoArgument*> void {name}(); "
        for name in sorted(names)
        if _is_only_a_function(name, tokens, text)
    )
    if names:
        tokens.prepend(0, "".join(declarations))


def _is_only_a_function(name: str, tokens: Tokens, text: str) -> bool:
    """Whether a function has that name, and no type or variable that a declaration would hide."""
    # The words on either side of each use. Our own headers are only text.
    uses = [(tokens[at - 1], tokens[at + 1]) for at in tokens.find(name)]
    if any(after not in ("<", "(") for _, after in uses):  # As in `size < a && b > (c)`.
        return False
    # The name leads the pattern, since that is searched for many times faster.
    for use in re.finditer(rf"{re.escape(name)}\b\s*(.)", text):
        if before := re.search(r"(\w+|>)[ *&]+\Z", text[max(use.start() - 24, 0) : use.start()]):
            uses.append((before[1], use[1]))
    if any(before in ("struct", "class", "union", "using") for before, _ in uses):
        return False
    return any(
        after == "(" and re.fullmatch(r"\w+|[>*&]", before) and before not in KEYWORDS
        for before, after in uses
    )
