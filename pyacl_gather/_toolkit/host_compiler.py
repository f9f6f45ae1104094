"""The commands that build a C or C++ host program against a toolkit."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from ..errors import ToolkitError
from .bisheng import LINK_NAMES
from .discovery import Install

C_SUFFIXES = (".c",)
CXX_SUFFIXES = (".cpp", ".cc", ".cxx", ".C")

# Build scripts name these. The toolkit in use may spell them otherwise, and is linked anyway.
ACL_LINK_NAMES = ("ascendcl", "acl_rt", "nnopbase", "opapi", "opapi_nn", "opapi_math")


def host_commands(
    install: Install,
    inputs: Sequence[Path],
    output: Path,
    scratch: Path,
    *,
    options: Sequence[str] = (),
    library_dirs: Sequence[Path] = (),
    libraries: Sequence[str] = (),
) -> list[list[str]]:
    """Return the commands, in order, whose result finds its libraries with no environment set-up.

    They may put files into the folder `scratch`.
    """
    is_c = all(path.suffix in C_SUFFIXES for path in inputs)
    commands, operands, own_dirs = [], [], list(library_dirs)
    for number, path in enumerate(inputs):
        if path.suffix in C_SUFFIXES:
            operand = ["-x", "c", as_operand(path)]  # The compiler may be one for C++.
            if not is_c:  # One command cannot name a standard for each language.
                part = str(scratch / f"{number}-{path.stem}.o")
                commands.append([*_start(install, True, options), "-c", *operand, "-o", part])
                operand = [part]
        elif path.suffix == ".so":
            operand = [str(path.absolute())]  # Without a soname, it is recorded as spelt here.
            own_dirs.append(path.parent)
        else:
            operand = [as_operand(path)]
        operands += operand
    last = [*_start(install, is_c, options), "-o", as_operand(output), *operands]
    if "-c" not in options:
        last += link_options(install, own_dirs, libraries)
    return [*commands, last]


def _start(install: Install, is_c: bool, options: Sequence[str]) -> list[str]:
    command = [*find_compiler(is_c), "-pthread"]
    if not is_c:
        command.append("-std=gnu++17")  # A later -std wins.
    if "-shared" in options:
        command.append("-fPIC")
    elif install.is_emulator:
        command.append("-g1")  # The line table lets the checker name the program's calls.
    for option in options:
        is_for_other_language = option.startswith("-std=") and ("++" in option) == is_c
        if not is_for_other_language:
            command.append(option)
    return [*command, *(f"-I{folder}" for folder in install.include_dirs)]


def link_options(install: Install, own_dirs: list[Path], libraries: Sequence[str]) -> list[str]:
    """Return the options that link the toolkit and `libraries`, and find them at run time."""
    ours = dict.fromkeys(filter(None, [*install.operators, install.descriptors, install.runtime]))
    # Build scripts often name a folder of stubs. It must not come before the real libraries.
    names = [path.name for path in (*ours, *install.prerequisites)]
    first = [each for each in own_dirs if not any(os.path.lexists(each / name) for name in names)]
    options = []
    for folder in dict.fromkeys(map(Path.absolute, (*first, *install.library_dirs, *own_dirs))):
        options += [f"-L{folder}", "-Xlinker", "-rpath", "-Xlinker", str(folder)]
    options += [f"-l{name}" for name in libraries if not _is_toolkits(install, name, first)]
    options += [f"-l:{path.name}" for path in ours]
    # An old-style run path also serves the libraries' own dependencies. The driver may be absent
    # on the machine that builds.
    return [*options, "-lm", "-Wl,--disable-new-dtags,--allow-shlib-undefined"]


def _is_toolkits(install: Install, name: str, own_dirs: list[Path]) -> bool:
    """Whether a library is linked anyway. A user's own may have a name such as `runtime`."""
    if install.is_emulator and name in LINK_NAMES:
        files = (folder / f"lib{name}.{kind}" for folder in own_dirs for kind in ("so", "a"))
        return not any(map(os.path.exists, files))
    return name in ACL_LINK_NAMES


def as_operand(path: Path) -> str:
    """Spell a path so that a compiler cannot take it for an option."""
    return f"./{path}" if str(path).startswith(("-", "@")) else str(path)


def find_compiler(is_c: bool) -> list[str]:
    """Return the command of the host's C or C++ compiler."""
    variable = "CC" if is_c else "CXX"
    try:
        named = shlex.split(text := os.environ.get(variable, ""))
    except ValueError as error:
        raise ToolkitError(
            f"{variable} is {text!r}, which is no command ({str(error).lower()}); quote it as for "
            "a shell."
        ) from None
    usual = ["cc", "gcc", "clang"] * is_c + ["c++", "g++", "clang++"]
    for command in [named] if named else [[name] for name in usual]:
        if shutil.which(command[0]):
            return command
    tried = named[0] if named else ", ".join(usual)
    raise ToolkitError(f"no compiler was found (tried {tried}). Install one, or set {variable}.")
