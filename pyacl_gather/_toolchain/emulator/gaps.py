"""Tell a name of Ascend C that the emulator lacks from a mistake of the user's."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from pathlib import Path

_NAME = r"[‘'](?:\w+::)*(\w+)[’']"  # noqa: RUF001 (GCC's quotation marks)
# As GCC words it, and as Clang does.
_UNKNOWN = (
    rf"{_NAME} (?:in namespace \S+ )?(?:is not a (?:member|namespace|type|template)"
    r"|was not declared|does not name|has not been declared)",
    rf"there are no arguments to {_NAME}",
    rf"(?:no (?:member|type|template) named|undeclared identifier|unknown type name) {_NAME}",
    r"'?([\w/]+\.h)(?:: No such file|' file not found)",
)
# What GCC says of code that Clang, and so bisheng, takes.
_ONLY_IN_GCC = re.compile(
    r"explicit specialization in non-namespace scope|changes meaning of|designator order for field"
    r"|non-trivial designated initializers|cannot bind packed field"
    r"|with constructor not allowed in anonymous aggregate"
    r"|attributes are not allowed on a function-definition"
    r"|internal compiler error|confused by earlier errors"
)
_TRY_CLANG = (
    "note: the host's compiler, GCC, is the cause of `{}`. bisheng is based on Clang: "
    "set CXX=clang++ to compile such code\n"
)
_ERROR = re.compile(r"^(.*?: (?:fatal )?error: )(.*)", re.MULTILINE)


def with_gaps_named(diagnostics: str, on_other_chips: Iterable[str]) -> str:
    """Reword each error about a name in missing_names.txt, or one that only dav-3510 has.

    Add a note if the host's compiler is to blame.
    """
    reasons = dict.fromkeys(on_other_chips, "only dav-3510 has it") | missing_names()

    def reword(error: re.Match[str]) -> str:
        matches = (re.search(pattern, error[2]) for pattern in _UNKNOWN)
        for name in (match[1] for match in matches if match):
            if reason := reasons.get(name):
                return f"{error[1]}`{name}` is part of Ascend C, but {reason}"
        return error[0]

    diagnostics = _ERROR.sub(reword, diagnostics)
    if refusal := _ONLY_IN_GCC.search(diagnostics):
        return f"{diagnostics.rstrip()}\n{_TRY_CLANG.format(refusal[0])}"
    return diagnostics


@functools.cache
def missing_names() -> dict[str, str]:
    """Return the reason for each of the vendor's public names that our headers lack."""
    _, *paragraphs = Path(__file__).with_name("missing_names.txt").read_text().split("\n\n")
    lists = (paragraph.split(":\n") for paragraph in paragraphs)
    return {name: reason for reason, names in lists for name in names.split()}
