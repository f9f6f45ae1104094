"""On CANN, a project becomes a package of the vendor's own build, which CANN then has to find."""

from __future__ import annotations

import os
import shlex
import threading
from collections.abc import Sequence
from pathlib import Path

from .._toolchain import operator_build
from .._toolkit import active_toolkit
from .._toolkit.loader import chosen_install
from .._toolkit.packages import Package, custom_packages
from ..errors import ToolkitError
from .definition import Definition
from .kernel_files import find_kernel_file, include_options
from .project import Project

_VARIABLE = "ASCEND_CUSTOM_OPP_PATH"
_lock = threading.Lock()


def build_package(project: Project, definitions: Sequence[Definition]) -> Path:
    """Return the cached folder of a package with these operators, for the project's chip."""
    kernels = {
        each.type: operator_build.Kernel(
            find_kernel_file(project, each),
            [*project.kernel_options(each.type), *include_options(project)],
        )
        for each in definitions
    }
    options = [*project.host_options, *project.options]
    sources = operator_build.Sources(
        project.chip, project.arch, project.host_sources, options, kernels
    )
    return operator_build.build_package(chosen_install(), sources)


def load_package(folder: Path, operator_types: Sequence[str]) -> Package:
    """Put a package first in this process's ASCEND_CUSTOM_OPP_PATH, unless that is too late."""
    package = Package(folder)
    with _lock:
        packages = custom_packages()
        # CANN takes an operator's tiling and kernels from the first package that has them.
        if package in packages and not any(
            _has_any(each, operator_types) for each in packages[: packages.index(package)]
        ):
            return package
        if active_toolkit().has_read_packages():
            raise ToolkitError(
                f"{', '.join(operator_types)} has been built, but it is too late to load it: CANN "
                f"reads {_VARIABLE} once in a process, when the first operator is called. Call "
                "compile_operator for every project before any operator runs, gathers included. "
                "After a change to a project, restart Python. Or start it with\n"
                f"  export {_VARIABLE}={shlex.quote(str(folder))}:${_VARIABLE}"
            )
        others = [each for each in os.environ.get(_VARIABLE, "").split(":") if each != str(folder)]
        os.environ[_VARIABLE] = ":".join([str(folder), *filter(None, others)])
    return package


def _has_any(package: Package, operator_types: Sequence[str]) -> bool:
    try:
        library = package.library.read_bytes()
    except OSError:
        return False
    return any(f"aclnn{each}GetWorkspaceSize\0".encode() in library for each in operator_types)
