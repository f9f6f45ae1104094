"""The launchers of native/kernels/launchers.h, for this toolkit."""

from __future__ import annotations

import functools
import re

from .._launch import declarations
from .._launch.submission import Launcher, open_library
from .._toolkit.shipped import SOURCES, prebuilt_library
from ..compiler import build_library
from ..compiler.library import find_launcher
from ..runtime.lifecycle import running

DEFINES = {"PYACL_CALLER_CHECKS_LAUNCH": 1}  # As in native/kernels/CMakeLists.txt.


@functools.cache
def shipped_launcher(kernel: str, file_name: str, name: str, arch: str = "") -> Launcher:
    """Return a kernel's launcher, which faults and traces call `name`. CANN may have to compile.

    Give `arch` for a source that serves both architectures.
    """
    source, symbol = SOURCES / file_name, f"launch_{kernel}"
    path = prebuilt_library(running()._toolkit.install, source, arch)
    path = path or build_library(source, defines=DEFINES)
    header = (SOURCES / "launchers.h").read_text()
    wanted = re.findall(rf"^(?:struct \w+ {{[^}}]*}}|aclError {symbol}\([^;]*);", header, re.M)
    function = declarations.parse("".join(wanted))[symbol]
    return find_launcher(open_library(path), symbol, function, name).as_shipped()
