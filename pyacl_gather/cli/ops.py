"""``pyacl-gather ops``."""

from __future__ import annotations

import fnmatch
from collections.abc import Sequence

from .._opcall import catalog
from ..errors import InvalidArgumentError
from .parsing import CommandParser

SUMMARY = "List the operators of the toolkit and of custom packages, with their signatures."


def run(arguments: Sequence[str]) -> int:
    """Print a line for each operator that matches."""
    parser = CommandParser("ops", SUMMARY, "pyacl-gather ops gather")
    parser.add_argument(
        "pattern",
        nargs="?",
        default="",
        metavar="PATTERN",
        help="part of a name, or a glob such as 'aclnnGather*'; case is ignored",
    )
    pattern = parser.parse_args(arguments).pattern
    declared = catalog.all_prototypes()
    if not declared:
        raise catalog.no_headers()
    wanted = pattern.lower()
    names = [
        name
        for name in sorted(declared)
        if wanted in name.lower() or fnmatch.fnmatchcase(name.lower(), wanted)
    ]
    if not names:
        raise InvalidArgumentError(
            f"no operator matches {pattern!r}.{catalog.suggestions(pattern, list(declared))}"
        )
    print("\n".join(str(declared[name]) for name in names))
    return 0
