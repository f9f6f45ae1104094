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
        if not _is_value(name, tokens) and _is_function_and_no_type(name, text)
    )
    if names:
        tokens.prepend(0, "".join(declarations))


def _is_value(name: str, tokens: Tokens) -> bool:
    """Whether the user has a variable of that name, as in ``size < a && b > (c)``."""
    return any(tokens[at + 1] not in ("<", "(") for at in tokens.find(name))


def _is_function_and_no_type(name: str, text: str) -> bool:
    is_function = False
    # The name leads the pattern, since that is searched for many times faster.
    for use in re.finditer(rf"{re.escape(name)}\b\s*(.)", text):
        before = re.search(r"(\w+|>)[\s*&]+\Z", text[max(use.start() - 40, 0) : use.start()])
        if not before:
            continue
        if (word := before[1]) in ("struct", "class", "union", "using"):
            return False
        is_function |= use[1] == "(" and word not in ("return", "else")
    return is_function
