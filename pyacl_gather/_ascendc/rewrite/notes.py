"""The notes by which an object tells a link which AI CPU templates its source defines."""

from __future__ import annotations

import os

from ..editing import Tokens
from ..syntax import Function

NOTE_START = b"pyacl: AI CPU template "


def template_notes(tokens: Tokens, functions: list[Function], file: str) -> str:
    """Return the definitions that put the notes into a file's object."""
    names = dict.fromkeys(
        function.name
        for function in functions
        if function.body is not None
        and {"template", "__aicpu__"} <= {tokens[at] for at in function.head}
    )
    notes = ""
    for number, name in enumerate(names):
        note = b"%s%s in %s" % (NOTE_START, name.encode("latin-1"), os.fsencode(file))
        literal = "".join(f"\\{byte:03o}" for byte in note)
        notes += f'\n[[gnu::used]] static const char pyacl_note_{number}[] = "{literal}";\n'
    return notes
