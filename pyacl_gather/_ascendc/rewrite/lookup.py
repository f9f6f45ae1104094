"""``f<T>(tensor)`` finds f through its arguments in Clang, and so in bisheng.

GCC looks there only if some template of that name is in sight, so it gets one that never fits.
"""

from __future__ import annotations

import re

from ..editing import Tokens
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
        if _is_only_a_function(name, text)
    )
    tokens.prepend(0, "".join(declarations))


def _is_only_a_function(name: str, text: str) -> bool:
    """Whether the text declares a function of that name, and nothing else that it would hide."""
    is_function = False
    # The name leads the pattern, since that is searched for many times faster.
    for use in re.finditer(rf"{re.escape(name)}\b\s*(.)", text):
        before = re.search(r"(?:\w+|\S)[ *&]*\Z", text[max(use.start() - 24, 0) : use.start()])
        if not before or not re.fullmatch(r"(\w+|>)[ *&]+", before[0]):
            continue
        if (word := before[0].strip(" *&")) in ("struct", "class", "union", "using"):
            return False
        if word not in ("return", "else") and use[1] != "<":
            if use[1] != "(":
                return False
            is_function = True
    return is_function
