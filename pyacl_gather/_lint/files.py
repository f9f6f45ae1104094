"""Lints one file, with the headers that it includes."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .._ascendc.source import Style
from .._toolchain.preprocessor import Preprocessor
from .._toolchain.reading import read_source
from .._toolkit import find_install
from ..errors import InvalidArgumentError
from .findings import Finding, finding_at
from .parsing import parse
from .program import Program


def lint(
    path: Path, arch: str, options: Sequence[str], enable_simt: bool, appended: str = ""
) -> list[Finding]:
    """Return the findings in a file and in the user's headers that it includes, in order.

    The code `appended` follows the file, to instantiate its templates.
    """
    preprocessor = Preprocessor(find_install("emulator"), arch, options)
    source = read_source(path, preprocessor, enable_simt)
    # The rules on the toolkit's macros need their names, and not what they stand for.
    bare = replace(preprocessor, reads_toolkit_headers=False)
    source.words = frozenset(bare.run(path.absolute(), source.text.encode()).tokens)
    source.text += appended
    try:
        unit, errors = parse(source, arch, options)
        if errors or source.style is Style.HOST:
            return errors
        return Program(source, arch).check(unit)
    except UnicodeDecodeError:
        raise InvalidArgumentError(
            f"libclang needs the paths of {str(path)!a} and its headers in UTF-8. Rename them."
        ) from None
    except (RecursionError, ctypes.ArgumentError):  # The second is how ctypes passes on the first.
        message = "an expression is too deep to check. Split it"
        return [finding_at((str(path), 1, 1), "syntax", message)]
