"""Which of a project's operators is meant, and whether it is for a chip."""

from __future__ import annotations

import re
import reprlib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from .._text import source_text
from .._toolkit import chips
from ..errors import ArgumentTypeError, CompileError, InvalidArgumentError, UnsupportedError
from . import generated_api
from .cube import build_host_with_cube
from .definition import Definition, read_definitions
from .project import Project
from .repository import explain_missing_header

_OP_ADD = re.compile(r"\bOP_ADD\s*\(\s*(\w+)")
_ADD_CONFIG = re.compile(r'"(ascend\d\w*)"', re.IGNORECASE)


class Selection(NamedTuple):
    """Operators of a project, and the host library that has them."""

    project: Project
    library: Path
    definitions: list[Definition]


def select(project: Project, name: str | None, *, only_one: bool = False) -> Selection:
    """Build the host code of the operator `name`, or of all."""
    if not isinstance(name, str | None):
        raise ArgumentTypeError(f"name is {reprlib.repr(name)}; pass one such as 'AddCustom'")
    part = project if name is None else _narrowed(project, name)
    try:
        library = build_host_with_cube(part)
    except CompileError as error:
        _require_mention_of_chip(part)
        explain_missing_header(error, part.repository)
        raise
    definitions = read_definitions(library, project.chip)
    chosen = [each for each in definitions if name is None or _plain(each.type) == _plain(name)]
    chosen = [each for each in chosen if each.type == name] or chosen
    if not chosen and part != project:
        definitions = read_definitions(build_host_with_cube(project), project.chip)
    if not definitions:
        raise CompileError(
            f"{project.root} defines no operator: none of its host files has OP_ADD(Name)"
        )
    if not chosen or (only_one and len(chosen) > 1):
        raise InvalidArgumentError(
            f"name is {name!r}, but {project.root} has the operators "
            f"{', '.join(sorted(each.type for each in definitions))}; pass one of them"
        )
    for each in chosen:
        if not project.has_own_api:
            generated_api.check(each)
    return Selection(part, library, chosen)


def require_chip(definition: Definition, soc: str) -> None:
    """Refuse a chip that the definition does not name."""
    if chips.config_name(soc) not in definition.chips:
        raise _other_chips(definition.type, definition.chips, soc)


def mentioned_chips(project: Project) -> list[str]:
    """Return the chips that the files with definitions name, which are read and not compiled."""
    texts = (source_text(each.read_bytes()) for each in project.host_sources)
    names = (name for text in texts if "AddConfig" in text for name in _ADD_CONFIG.findall(text))
    return sorted({name.lower().replace("ascend910_95", "ascend950") for name in names})


def _require_mention_of_chip(project: Project) -> None:
    """Host code need not build for a chip that it is not meant for, so say that first."""
    if (named := mentioned_chips(project)) and project.chip not in named:
        raise _other_chips(project.root.name, named, project.soc) from None


def _other_chips(what: str, named: tuple[str, ...] | list[str], soc: str) -> UnsupportedError:
    return UnsupportedError(
        f"{what} is for {', '.join(named) or 'no chip'}, but this chip is {soc}. Add "
        f'AICore().AddConfig("{chips.config_name(soc)}") to its definition or, on the emulator, '
        "choose one of its chips with PYACL_GATHER_SOC"
    )


def _narrowed(project: Project, name: str) -> Project:
    """Leave out the files of other operators, which may not even build here."""
    texts = {each: source_text(each.read_bytes()) for each in project.host_sources}
    added = {each for text in texts.values() for each in _OP_ADD.findall(text)}
    rivals = {each for each in added if _plain(each) != _plain(name)}
    if rivals == added:
        return project

    def is_rivals(source: Path) -> bool:
        words = set(re.findall(r"\w+", texts[source]))
        return bool(words & rivals) and _plain(name) not in map(_plain, words)

    kept = (each for each in project.host_sources if not is_rivals(each))
    return replace(project, host_sources=tuple(kept))


def _plain(name: str) -> str:
    return name.removeprefix("aclnn").replace("_", "").lower()
