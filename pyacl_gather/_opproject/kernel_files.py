"""Where an operator's kernel is, and where the headers of other operators are that it includes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from .._text import source_text
from .._toolchain import cache
from ..errors import CompileError
from .definition import Definition
from .project import Project, host_files
from .repository import is_named

_SIBLING = re.compile(rb'^\s*#\s*include\s*"(?:\.\./)+([\w-]+)/', re.MULTILINE)
_HEADER_SUFFIXES = (".h", ".hpp", ".cpp", ".cc", ".inc", ".asc")
# An include goes up from one of these to the links, as many levels as it needs.
_DEPTHS = ("-", "-/-", "-/-/-", "-/-/-/-")


def find_kernel_file(project: Project, definition: Definition) -> Path:
    """Return the file that the CMake files or the definition name, or else that has the kernel."""
    folder, name = project.kernel_folder, f"{definition.kernel_file}.cpp"
    if named := project.kernel_file(definition.type):
        return named
    if (folder / name).is_file():
        return folder / name
    files = [*host_files(folder, project.arch), *sorted(folder.rglob("*.asc"))]
    function = re.escape(definition.kernel_function)
    defines = re.compile(rf"\b__global__\b[^;{{}}]*\b{function}\s*\([^;{{}}]*\{{")
    found = [each for each in files if each.name == name] or [
        each for each in files if defines.search(source_text(each.read_bytes()))
    ]
    if len(found) == 1:
        return found[0]
    others = " and ".join(str(each.relative_to(folder)) for each in found)
    reason = f"{others} each have" if found else "no other file there has"
    raise CompileError(
        f"{folder} has no {name} for the operator {definition.type}, and {reason} a kernel named "
        f"{definition.kernel_function}. Rename the file, or name it in the definition with "
        'ExtendCfgInfo("opFile.value", ...)'
    )


def include_options(project: Project) -> list[str]:
    """Return the options by which a kernel finds headers as it does once CANN has installed it.

    There, each op_kernel is a folder with its operator's name, and all lie side by side.
    """
    folders = [project.kernel_folder]
    if repository := project.repository:
        folders += [repository / "common/inc", repository / "common/inc/op_kernel"]
    if siblings := _siblings(project):
        links = cache.keep_links(siblings, _DEPTHS)
        folders += (links / depth for depth in _DEPTHS)
    return [f"-idirafter{folder}" for folder in folders if folder.is_dir()]


def _siblings(project: Project) -> dict[str, Path]:
    """Return the op_kernel folders that the kernel's files name, and those that theirs do."""
    found: dict[str, Path | None] = {}
    folders = [project.kernel_folder]
    for folder in folders:
        files = (each for each in sorted(folder.rglob("*")) if each.suffix in _HEADER_SUFFIXES)
        for file in filter(Path.is_file, files):
            for name in map(bytes.decode, _SIBLING.findall(file.read_bytes())):
                if name not in found:
                    found[name] = sibling = next(_named(project, name), None)
                    folders += [sibling] if sibling else []
    return {name: folder for name, folder in found.items() if folder}


def _named(project: Project, name: str) -> Iterator[Path]:
    """Yield the op_kernel folders of the operators with this name, the nearest first."""
    root, repository = project.root, project.repository
    if is_named(root, name):
        yield project.kernel_folder
    yield from root.parent.glob(f"{name}/op_kernel")
    if repository is None:
        return
    for above in [each for each in root.parents if each.is_relative_to(repository)] or [repository]:
        for levels in ("", "*/", "*/*/"):
            yield from sorted(above.glob(f"{levels}{name}/op_kernel"))
