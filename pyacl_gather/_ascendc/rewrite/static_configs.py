"""Keep GCC from crashing on ``Cast<float, half, trait>(...)`` where a template defines the trait.

If nothing else in the call depends on the enclosing template, GCC 12 instantiates the callee
before the trait exists. ``*&trait`` is the same object, but makes it wait.
"""

from __future__ import annotations

import re

from ..editing import Tokens
from ..syntax import Outline, after_template_arguments, split_list, start_of_declaration


def defer_calls_with_static_configs(tokens: Tokens, found: Outline, text: str) -> None:
    """Rewrite each template argument of a call that names a static object in a class or body."""
    names = _static_objects(tokens, found, text)
    for opener in tokens.find("<") if names else []:
        end = after_template_arguments(tokens, opener)
        if tokens[end] == "(":
            for argument in split_list(tokens, range(opener + 1, end - 1)):
                if len(argument) == 1 and tokens[argument.start] in names:
                    tokens.prepend(argument.start, " *&")


def _static_objects(tokens: Tokens, found: Outline, text: str) -> set[str]:
    """Return those that may be passed by reference, unless the name also has no address."""
    outside = {statement.start for _, statement in found.statements}
    names = set()
    for at in tokens.find("static"):
        start = start_of_declaration(tokens, at)
        while tokens.is_name(at + 1) or tokens[at + 1] == "::":
            at += 1
        kind = tokens[at - 1]
        if start not in outside and tokens[at + 1] in ("=", "{") and kind[:1].isupper():
            names |= {tokens[at]} if re.search(rf"{re.escape(kind)}\s*&", text) else set()
    for at in tokens.find(*names):
        start = start_of_declaration(tokens, at)
        is_declared = tokens.is_name(at - 1)
        if is_declared and start not in outside and "static" not in tokens.words(range(start, at)):
            names.discard(tokens[at])
    return names
