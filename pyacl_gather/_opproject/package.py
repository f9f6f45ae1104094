"""A package for ASCEND_CUSTOM_OPP_PATH, which needs neither the project nor a compiler."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .._toolkit import chips
from .._toolkit.chip_table import FAMILIES, KERNEL_ARCHITECTURES, MODELS
from .._warnings import warn
from ..errors import CompileError, InvalidArgumentError
from . import generated_api, host, variants
from .cube import cube_reason
from .definition import Definition
from .host_build import build_api
from .project import Project
from .selection import select
from .table import Row

_IMPLEMENTATION = "op_impl/ai_core/tbe"
#: What a package consists of. Writing another in its place replaces just these.
_ENTRIES = ("op_impl", "op_proto", "op_api", "bin/set_env.bash", "version.info")
_SET_ENV = """\
# Source this to let programs find the operators of this package.
_package="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
export ASCEND_CUSTOM_OPP_PATH="$_package${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}"
export LD_LIBRARY_PATH="$_package/op_api/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
unset _package
"""


class Part(NamedTuple):
    """An operator of a package, with its libraries for every chip."""

    definition: Definition
    rows: list[Row]


def soc_for(chip: str) -> str | None:
    """Return a chip that runs kernels and that AddConfig knows by this name, if there is one."""
    names = [*(each.default for each in FAMILIES.values()), *(each.pattern for each in MODELS)]
    usable = (name for name in names if chips.known_architecture(name) in KERNEL_ARCHITECTURES)
    return next((name for name in usable if chips.config_name(name) == chip), None)


def build_parts(
    projects: Iterable[Project],
    name: str | None = None,
    *,
    skips_failures: bool = False,
    why_no_kernels: str = "",
) -> list[Part]:
    """Compile every variant of the operators, with one project for each chip.

    An operator is left out for a chip that its definition does not name. One that needs the
    Cube unit, or with `skips_failures` any that does not compile, has the reason for its kernels.
    """
    parts: dict[str, Part] = {}
    failures = []
    for whole in projects:
        project, library, definitions = select(whole, name)
        for each in definitions:
            if project.chip not in each.chips:
                continue
            rows = parts.setdefault(each.type, Part(each, [])).rows
            # The cache names its folders by their content, so equal libraries are stored once.
            path = f"{_IMPLEMENTATION}/op_tiling/{library.parent.name}.so"
            rows.append(Row("Host", project.chip, path, library))
            reason = why_no_kernels
            try:
                rows += [] if reason else _kernel_rows(project, library, each)
            except CompileError as error:
                if not (skips_failures or cube_reason(error)):
                    raise
                failures.append(error)
                reason = cube_reason(error) or f"its kernel did not compile: {_first_error(error)}"
            if reason:
                warn(f"{each.type} has no kernels for {project.chip}, so calls will fail: {reason}")
                rows.append(Row("NoKernels", project.chip, reason))
    if failures and not any(row.kind == "Kernels" for each in parts.values() for row in each.rows):
        raise failures[0]
    return list(parts.values())


def _kernel_rows(project: Project, library: Path, definition: Definition) -> list[Row]:
    rows: list[Row] = []
    for each in variants.build_all(project, definition, host.tiling_classes(library)):
        path = f"{_IMPLEMENTATION}/kernel/{definition.type}_{each.path.parent.name}.so"
        columns = sorted({column for column, _ in each.serves})
        rows += (Row("Kernels", project.chip, path, each.path, column) for column in columns)
    return rows


def _first_error(error: CompileError) -> str:
    lines = str(error).splitlines()
    return next((line for line in lines if "error: " in line), lines[0])


def write_package(parts: Sequence[Part], folder: Path, project: Project) -> None:
    """Lay a package out in `folder`. `project` is one of those that it was built from."""
    table = {each.definition.type: each.rows for each in parts}
    files: dict[str, Path | str] = {
        "op_api/lib/libcust_opapi.so": build_api(
            [each.definition for each in parts], project, table
        ),
        "bin/set_env.bash": _SET_ENV,
    }
    for definition, rows in parts:
        headers = generated_api.headers(definition)
        files |= {f"op_api/include/{name}": text for name, text in headers.items()}
        files |= {row.text: row.file for row in rows if row.file}
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in files.items():
            (file := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copy(content, file)
            else:
                file.write_text(content)
        install_package(Path(scratch), folder)


def require_room(folder: Path) -> None:
    """Refuse a folder in which a package would replace other files."""
    if folder.exists() and not folder.is_dir():
        raise InvalidArgumentError(f"{folder} is a file; name a folder for the package")
    taken = [name for name in _ENTRIES if os.path.lexists(folder / name)]
    if taken and not (folder / "op_api/lib/libcust_opapi.so").exists():
        raise InvalidArgumentError(
            f"{folder} has {taken[0]}, but is no operator package; name another folder"
        )


def install_package(source: Path, folder: Path) -> None:
    """Copy a package over an earlier one, whose files a running program may have mapped."""
    require_room(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".package-", dir=folder) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        shutil.copytree(source, new)
        for name in _ENTRIES:
            for start, end in ((folder / name, old / name), (new / name, folder / name)):
                if os.path.lexists(start):
                    end.parent.mkdir(parents=True, exist_ok=True)
                    start.rename(end)
