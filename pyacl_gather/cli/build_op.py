"""``pyacl-gather build-op``."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from .._opproject import cann, generated_api, package
from .._opproject.definition import Definition
from .._opproject.project import Project, find_project
from .._opproject.selection import mentioned_chips, require_chip, select
from .._toolchain.settings import define_options, include_options
from .._toolkit import chips
from .._toolkit.chip_table import FAMILIES
from .._toolkit.loader import chosen_install
from ..errors import CompileError, InvalidArgumentError, UnsupportedError
from ..runtime.device import backend
from .parsing import CommandParser

SUMMARY = "Build an operator project into a package for ASCEND_CUSTOM_OPP_PATH."


def run(arguments: Sequence[str]) -> int:
    """Write the package, and print what it has and how to use it."""
    parser = CommandParser("build-op", SUMMARY, "pyacl-gather build-op my_op -o my_package")
    parser.add_argument("path", type=Path, metavar="PATH", help="has op_host and op_kernel")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--name", help="only this operator; by default all")
    parser.add_argument(
        "--soc",
        action="append",
        default=[],
        metavar="CHIP",
        help="such as 910b; by default each that the project names, or with CANN the device's",
    )
    parser.add_argument("-D", action="append", default=[], metavar="NAME[=VALUE]", dest="macros")
    parser.add_argument("-I", action="append", default=[], metavar="DIR", dest="include_dirs")
    parsed = parser.parse_args(arguments)
    macros = (each.partition("=") for each in parsed.macros)
    options = define_options({name: value if equals else 1 for name, equals, value in macros})
    options += include_options(parsed.include_dirs)
    folder = parsed.output.absolute()
    package.require_room(folder)
    build = _for_emulator if chosen_install().is_emulator else _for_cann
    try:
        built = build(parsed.path, parsed.name, list(map(_soc, parsed.soc)), options, folder)
    except CompileError as error:
        print(error, file=sys.stderr)
        return 1
    for definition, named in built:
        print(f"{generated_api.api_name(definition)} for {', '.join(named)}")
    print(f"To use the package: export ASCEND_CUSTOM_OPP_PATH={shlex.quote(str(folder))}")
    return 0


def _soc(name: str) -> str:
    if soc := package.soc_for(chips.config_name(name)):
        return soc
    raise InvalidArgumentError(f"--soc is {name!r}; pass 910b, 910_93, 950 or a full name of one")


def _for_emulator(
    path: Path, name: str | None, socs: list[str], options: list[str], folder: Path
) -> list[tuple[Definition, list[str]]]:
    if socs:
        projects = [find_project(path, soc, options) for soc in dict.fromkeys(socs)]
        for each in projects:
            _require_any(each, name)
    else:
        projects = [find_project(path, soc, options) for soc in _named_socs(path, name, options)]
    parts = package.build_parts(projects, name)
    package.write_package(parts, folder, projects[0])
    return [(each.definition, sorted({row.chip for row in each.rows})) for each in parts]


def _named_socs(path: Path, name: str | None, options: list[str]) -> list[str]:
    """Return a chip for each that the definitions name, and that runs kernels."""
    project = find_project(path, FAMILIES["950"].default, options)
    # The definitions are the same for any chip, but the host code may not build for any.
    if first := next(filter(None, map(package.soc_for, mentioned_chips(project))), None):
        project = find_project(path, first, options)
    named = sorted({chip for each in select(project, name).definitions for chip in each.chips})
    if socs := list(filter(None, map(package.soc_for, named))):
        return socs
    raise UnsupportedError(
        f"{project.root} is for {', '.join(named) or 'no chip'}, but kernels run on ascend910b, "
        "ascend910_93 and ascend950. Add one of them with AICore().AddConfig()"
    )


def _require_any(project: Project, name: str | None) -> list[Definition]:
    """Return the operators for the project's chip, of which there must be one."""
    definitions = select(project, name).definitions
    if not (found := [each for each in definitions if project.chip in each.chips]):
        require_chip(definitions[0], project.soc)
    return found


def _for_cann(
    path: Path, name: str | None, socs: list[str], options: list[str], folder: Path
) -> list[tuple[Definition, list[str]]]:
    if len(socs) > 1:
        raise InvalidArgumentError("with CANN a package is for one chip; pass --soc once")
    project = find_project(path, socs[0] if socs else backend().soc, options)
    definitions = _require_any(project, name)
    package.install_package(cann.build_package(select(project, name).project, definitions), folder)
    return [(each, [project.chip]) for each in definitions]
