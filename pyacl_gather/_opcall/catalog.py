"""Which operators are installed, and where each one's prototype and functions come from."""

from __future__ import annotations

import re
import reprlib
from typing import Any, NamedTuple

from .._toolkit import Toolkit, find_install
from .._toolkit.loader import chosen_install
from .._toolkit.packages import Package, custom_packages
from ..errors import ArgumentTypeError, MissingHeaderError, MissingLibraryError, MissingSymbolError
from . import headers
from .prototypes import STAGE_ONE, Prototype
from .roles import KNOWN

_NAME = re.compile(r"\w{1,200}", re.ASCII)


class Found(NamedTuple):
    """An operator's prototype, the addresses of its two stages, and who supplies them."""

    prototype: Prototype
    stages: list[Any]
    #: None for the toolkit.
    package: Package | None = None


def declared(name: str) -> Prototype:
    """Return an operator's prototype from the first header that has it."""
    for folders in _header_folders():
        if found := headers.find(name, folders):
            return found
    raise _undeclared(name)


def all_prototypes() -> dict[str, Prototype]:
    """Return every operator that the toolkit or a custom package declares."""
    found: dict[str, Prototype] = {}
    for folders in reversed(_header_folders()):
        found.update(headers.scan(folders))
    return found


def check_name(name: object) -> None:
    """Refuse what cannot be the name of a C function."""
    if not isinstance(name, str):
        raise ArgumentTypeError(f"name is {reprlib.repr(name)}; pass one such as 'aclnnGather'")
    if not _NAME.fullmatch(name):
        raise _undeclared(name[:200])


def locate(name: str, toolkit: Toolkit) -> Found:
    """Return an operator from the first library that has both its stages.

    One package's header never describes another's function: a wrong prototype could crash.
    """
    packages, symbols = custom_packages(), (name + STAGE_ONE, name)
    for package in packages:
        try:
            stages = package.functions(toolkit, *symbols)
        except (MissingLibraryError, MissingSymbolError):
            continue  # Keeping the error would tie the caller's frames into a reference cycle.
        # A package may replace one of the toolkit's operators without repeating its header.
        if found := headers.find(name, package.headers) or built_in(name):
            return Found(found, stages, package)
        raise MissingHeaderError(
            f"{name} is in {package.library}, but no header under {package.headers[0]} declares "
            f"{name}{STAGE_ONE}. Install the package's headers there."
        )
    if found := built_in(name):
        return Found(found, toolkit.operator_functions(*symbols))
    for package in packages:
        if found := headers.find(name, package.headers):  # Let this one say what it lacks.
            return Found(found, package.functions(toolkit, *symbols), package)
    raise _undeclared(name)


def suggestions(name: str, declared: list[str]) -> str:
    """Return a question that offers the nearest names, after a space, or nothing."""
    import difflib

    def plain(text: str) -> str:
        return text.removesuffix(STAGE_ONE).lower().replace("_", "").removeprefix("aclnn")

    spellings = {plain(each): each for each in declared}
    near = [spellings[each] for each in difflib.get_close_matches(plain(name), spellings)]
    return f" Did you mean {' or '.join(near)}?" if near else ""


def no_headers() -> MissingHeaderError:
    """Build the error for an install that declares no operator at all."""
    return MissingHeaderError(
        f"no operator is declared in {_searched()}. Install CANN's operator package for this chip."
    )


def built_in(name: str) -> Prototype | None:
    """Return the toolkit's own prototype."""
    found = headers.find(name, chosen_install().operator_headers)
    if found is None and name in KNOWN:  # So that `gather` works on an install without headers.
        return headers.find(name, find_install("emulator").operator_headers)
    return found


def _header_folders() -> list[headers.Folders]:
    return [*(package.headers for package in custom_packages()), chosen_install().operator_headers]


def _searched() -> str:
    folders = [str(folder) for folders in _header_folders() for folder in folders]
    return ", ".join(folders) or f"{chosen_install().root}, which has no include folder"


def _undeclared(name: str) -> MissingHeaderError:
    return MissingHeaderError(
        f"no header declares an operator {name!r}.{suggestions(name, list(all_prototypes()))}\n"
        f"  Searched {_searched()}.\n"
        "  `pyacl-gather ops` lists the operators. For a custom one, add its package to "
        "ASCEND_CUSTOM_OPP_PATH."
    )
