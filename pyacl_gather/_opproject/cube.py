"""Operators for the Cube unit, which the emulator lacks. They must not stop those beside them."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from ..errors import CompileError
from .host_build import build_host
from .project import Project

_REASON = re.compile(r"error: (.*the emulator has no Cube unit)")


def cube_reason(error: CompileError) -> str:
    """Return what needs the Cube unit, if that is why some code has not compiled."""
    found = _REASON.search(str(error))
    return found[1] if found else ""


def build_host_with_cube(project: Project) -> Path:
    """Build the host library. A tiling for Matmul compiles too, and fails when it is called."""
    try:
        return build_host(project)
    except CompileError as error:
        if not cube_reason(error):
            raise
    options = ("-include", "pyacl/op/cube_tiling.h", *project.host_options)
    return build_host(replace(project, host_options=options))
