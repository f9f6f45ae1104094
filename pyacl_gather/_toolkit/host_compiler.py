"""The command that builds a C or C++ host program against a toolkit."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from ..errors import ToolkitError
from .discovery import Install

C_SUFFIXES = (".c",)
CXX_SUFFIXES = (".cpp", ".cc", ".cxx", ".C")

# Build scripts name these. The toolkit in use may spell them otherwise, and is linked anyway.
_ACL_LINK_NAMES = frozenset({"ascendcl", "acl_rt", "nnopbase", "opapi", "opapi_nn", "opapi_math"})


def host_command(
    install: Install,
    inputs: Sequence[Path],
    output: Path,
    *,
    options: Sequence[str] = (),
    library_dirs: Sequence[Path] = (),
    libraries: Sequence[str] = (),
) -> list[str]:
    """Return a command whose result finds its libraries with no environment set-up."""
    is_c = all(path.suffix in C_SUFFIXES for path in inputs)
    command = [*_compiler(is_c), "-pthread"]
    if all(path.suffix not in C_SUFFIXES for path in inputs):
        command.append("-std=gnu++17")  # A later -std wins.
    if "-shared" in options:
        command.append("-fPIC")
    command += [*options, f"-I{install.root / 'include'}"]
    for path in inputs:
        name = _as_operand(path)
        command += ["-x", "c", name, "-x", "none"] if path.suffix in C_SUFFIXES else [name]
    command += ["-o", _as_operand(output)]
    if "-c" in options:
        return command

    ours = dict.fromkeys(filter(None, [*install.operators, install.descriptors, install.runtime]))
    toolkit_dirs = [path.parent for path in (install.runtime, *install.prerequisites)]
    for folder in dict.fromkeys(path.absolute() for path in (*library_dirs, *toolkit_dirs)):
        command += [f"-L{folder}", "-Xlinker", "-rpath", "-Xlinker", str(folder)]
    command += [f"-l{name}" for name in libraries if name not in _ACL_LINK_NAMES]
    command += [f"-l:{path.name}" for path in ours]
    # An old-style run path also serves the libraries' own dependencies. The driver may be absent
    # on the machine that builds.
    return [*command, "-lm", "-Wl,--disable-new-dtags,--allow-shlib-undefined"]


def _as_operand(path: Path) -> str:
    return f"./{path}" if str(path).startswith(("-", "@")) else str(path)


def _compiler(is_c: bool) -> list[str]:
    variable = "CC" if is_c else "CXX"
    named = shlex.split(os.environ.get(variable, ""))
    usual = ["cc", "gcc", "clang"] * is_c + ["c++", "g++", "clang++"]
    for command in [named] if named else [[name] for name in usual]:
        if shutil.which(command[0]):
            return command
    tried = named[0] if named else ", ".join(usual)
    raise ToolkitError(f"no compiler was found (tried {tried}). Install one, or set {variable}.")
