"""The argument parser that all commands share."""

from __future__ import annotations

import argparse
from typing import NoReturn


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

    def error(self, message: str) -> NoReturn:
        """Exit with status 2."""
        self.exit(2, f"{self.prog}: {message} (see --help)\n")
