"""The argument parser that all commands share."""

from __future__ import annotations

import argparse
from collections.abc import Collection, Sequence
from typing import NoReturn

from ..compiler.build import kernel_architecture
from ..errors import InvalidArgumentError, UnsupportedError


class CommandParser(argparse.ArgumentParser):
    """Shows an example in its help, and reports a mistake in one line."""

    def __init__(self, name: str, summary: str, example: str) -> None:
        super().__init__(
            prog=f"pyacl-gather {name}".strip(),
            description=summary,
            epilog=f"example:\n  {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    def add_architecture(self) -> None:
        """Add ``--npu-arch``, which also takes the name of a chip."""

        def architecture(name: str) -> str:
            try:
                return kernel_architecture(name)
            except UnsupportedError as error:
                self.error(str(error))

        self.add_argument(
            "--npu-arch",
            type=architecture,
            metavar="ARCH",
            help="dav-2201, dav-3510 or a chip, such as 910b; by default the device's",
        )

    def error(self, message: str) -> NoReturn:
        """Exit with status 2."""
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def matching(name: str, known: Collection[str]) -> list[str]:
    """Return those of the names ``group.member`` that `name` is, or is the group of."""
    return [each for each in known if name in (each, each.partition(".")[0])]


def choose(names: Sequence[str], known: Collection[str], what: str) -> list[str]:
    """Return all that `names` match, each once; without names, everything."""
    for name in names:
        if not matching(name, known):
            groups = ", ".join(dict.fromkeys(each.partition(".")[0] for each in known))
            raise InvalidArgumentError(
                f"there is no {what} {name!r}; choose from {groups}, or a name from --list"
            )
    return list(dict.fromkeys(each for name in names for each in matching(name, known)) or known)
