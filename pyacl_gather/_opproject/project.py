"""The files and options of an operator project, for one chip."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .._toolchain.environment import Environment
from .._toolchain.host_compiler import CXX_SUFFIXES
from .._toolkit import chips
from ..errors import InvalidArgumentError
from .cmake_lists import KernelSetting, read_settings
from .repository import find_repository, own_folder_options

# Hand-written code around the operator, which the generated API replaces or does not need.
_SKIPPED_FOLDERS = frozenset({"op_api", "config", "tests", "build", "build_out", "CMakeFiles"})
_ARCH_FOLDERS = {"arch22": "dav-2201", "arch32": "dav-2201", "arch35": "dav-3510"}


@dataclass(frozen=True)
class Project:
    """What the host's and the kernels' builds need."""

    root: Path
    #: The chip's full name, such as Ascend910B1.
    soc: str
    host_sources: tuple[Path, ...]
    kernel_folder: Path
    #: Macros and include folders for both sides. They come after those of one side.
    options: tuple[str, ...] = ()
    host_options: tuple[str, ...] = ()
    kernel_settings: tuple[KernelSetting, ...] = ()
    #: The project's own libraries that its host code calls.
    link_options: tuple[str, ...] = ()
    environment: Environment = field(default_factory=Environment.current, compare=False)

    @property
    def chip(self) -> str:
        """The name that AddConfig takes, such as ascend910b."""
        return chips.config_name(self.soc)

    @property
    def arch(self) -> str:
        """The architecture, such as dav-2201."""
        return chips.as_architecture(self.soc)

    @property
    def repository(self) -> Path | None:
        """The top of the repository, such as ops-math, whose shared code it may use."""
        return find_repository(self.root, self.options)

    @property
    def has_own_api(self) -> bool:
        """Whether CANN would generate no API for it, as it has a hand-written one or none."""
        folders = (self.root, self.root / "op_host")
        lists = [each / "CMakeLists.txt" for each in folders]
        return any((each / "op_api").is_dir() for each in folders) or any(
            b"aclnn_exclude" in each.read_bytes() for each in lists if each.is_file()
        )

    def kernel_file(self, op_type: str) -> Path | None:
        """Return the kernel's file, if the project's CMake files name one."""
        return next((each.file for each in self._settings(op_type) if each.file), None)

    def kernel_options(self, op_type: str) -> list[str]:
        """Return all options of an operator's kernel, `options` included."""
        own = [option for each in self._settings(op_type) for option in each.options]
        return [*own, *self.options]

    def _settings(self, op_type: str) -> Iterator[KernelSetting]:
        return (each for each in self.kernel_settings if each.applies(op_type, self.chip))


def find_project(path: Path, soc: str, options: Sequence[str] = ()) -> Project:
    """Return the project in a folder that has op_host and op_kernel."""
    root = path.resolve()
    _require_layout(root)
    sources = list(host_files(root / "op_host", chips.as_architecture(soc)))
    if not sources:
        raise InvalidArgumentError(f"{root / 'op_host'} has no .cpp file for {soc}")
    # The repositories keep the inference of dtypes with the graph's code.
    graph = sorted((root / "op_graph").glob("*.cpp"))
    sources += (each for each in graph if b"InferDataType" in each.read_bytes())
    shared = [root / "op_host", root]
    if repository := find_repository(root, options):
        shared += [repository, repository / "common/inc", repository / "common/inc/op_api"]
    host_macros, settings = read_settings(root, options)
    return Project(
        root=root,
        soc=soc,
        host_sources=tuple(sources),
        kernel_folder=root / "op_kernel",
        options=(*options, *_with_prefix(options)),
        host_options=(
            *host_macros,
            *own_folder_options(root),
            *(f"-idirafter{folder}" for folder in shared),
        ),
        kernel_settings=settings,
    )


def _with_prefix(options: Sequence[str]) -> list[str]:
    """Return the options by which opbase's headers are found as op_common/atvoss/... as well."""
    folders = [Path(each[2:]) for each in options if each.startswith("-I")]
    found = [each.parent for each in folders if each.name == "op_common"]
    found += (each / "op_common" for each in folders if (each / "op_common/atvoss").is_dir())
    return [f"-idirafter{each}" for each in found]


def project_of(path: Path) -> Path | None:
    """Return the project that a folder is, or in whose op_kernel a path lies."""
    path = path.resolve()
    roots = [path, *(each.parent for each in (path, *path.parents) if each.name == "op_kernel")]
    return next((each for each in roots if (each / "op_host").is_dir()), None)


def host_files(folder: Path, arch: str | None) -> Iterator[Path]:
    """Yield the C++ files in and below a folder: those for one architecture, or for any."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(each for each in folders if _has_host_code(each, arch))
        names = (name for name in sorted(files) if not name.startswith("."))
        yield from (Path(parent, name) for name in names if name.endswith(CXX_SUFFIXES))


def _has_host_code(folder: str, arch: str | None) -> bool:
    if folder in _SKIPPED_FOLDERS or folder.startswith("."):
        return False
    if arch and folder.startswith("arch") and folder[4:].isdigit():
        return _ARCH_FOLDERS.get(folder) == arch
    if arch and folder.startswith("ascend"):
        return chips.known_architecture(folder) in (None, arch)
    return True


def _require_layout(root: Path) -> None:
    if not root.is_dir():
        found = "a file" if root.exists() else "missing"
        raise InvalidArgumentError(
            f"path is {root}, which is {found}; pass the folder that has op_host and op_kernel"
        )
    if missing := [name for name in ("op_host", "op_kernel") if not (root / name).is_dir()]:
        near = [root.parent, *sorted(each.parent for each in root.glob("*/op_host"))]
        projects = [str(each) for each in near if (each / "op_kernel").is_dir()]
        raise InvalidArgumentError(
            f"path is {root}, which has no folder {' and no '.join(missing)}; pass the folder "
            f"that has both{f', such as {projects[0]}' if projects else ''}"
        )
