"""The commands that build a C or C++ host program against a toolkit."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from .._toolkit.discovery import Install
from ..errors import MissingCompilerError, ToolkitError
from .bisheng import LINK_NAMES
from .environment import Environment
from .linking import Linking
from .options import as_operand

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
    options: Sequence[str],
    linking: Linking,
    environment: Environment,
) -> list[list[str]]:
    """Return the commands, in order, whose result finds its libraries with no environment set-up.

    They may put files into the folder `scratch`.
    """
    is_c = not linking.files and all(path.suffix in C_SUFFIXES for path in inputs)
    commands, operands = [], []
    for number, path in enumerate(inputs):
        if path.suffix in C_SUFFIXES:
            operand = ["-x", "c", as_operand(path)]  # The compiler may be one for C++.
            if not is_c:  # One command cannot name a standard for each language.
                part = str(scratch / f"{number}-{path.stem}.o")
                start = _start(install, True, options, environment)
                commands.append([*start, "-c", *operand, "-o", part])
                operand = [part]
        else:
            operand = [as_operand(path)]
        operands += operand
    last = [*_start(install, is_c, options, environment), "-o", as_operand(output), *operands]
    if "-c" not in options:
        last += link_options(install, linking)
    return [*commands, last]


def _start(
    install: Install, is_c: bool, options: Sequence[str], environment: Environment
) -> list[str]:
    command = [*find_compiler(is_c, environment), "-pthread"]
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


def link_options(install: Install, linking: Linking) -> list[str]:
    """Return the options that link the user's libraries and the toolkit, and find them later."""
    options, own_dirs = [], _without_stubs(install, linking.run_path)
    for folder in _in_search_order(install, linking):
        options += [f"-L{folder}", *_run_path_options([folder])]
    for item in linking.items:
        if not (item[0].startswith("-l") and _is_toolkits(install, item[0][2:], own_dirs)):
            options += item
    options += [f"-l:{path.name}" for path in _toolkit_libraries(install)]
    # An old-style run path also serves the libraries' own dependencies. The driver may be absent
    # on the machine that builds.
    return [*options, "-lm", "-Wl,--disable-new-dtags,--allow-shlib-undefined"]


def library_run_path(install: Install, linking: Linking) -> list[str]:
    """Return the options by which a library finds the user's own, once the toolkit is loaded."""
    return _run_path_options(_without_stubs(install, linking.run_path))


def _run_path_options(folders: Sequence[Path]) -> list[str]:
    return [word for each in folders for word in ("-Xlinker", "-rpath", "-Xlinker", str(each))]


def _toolkit_libraries(install: Install) -> list[Path]:
    libraries = filter(None, [*install.operators, install.descriptors, install.runtime])
    return list(dict.fromkeys(libraries))


def _without_stubs(install: Install, folders: Sequence[Path]) -> list[Path]:
    names = [path.name for path in (*_toolkit_libraries(install), *install.prerequisites)]
    return [each for each in folders if not any(os.path.lexists(each / name) for name in names)]


def _in_search_order(install: Install, linking: Linking) -> list[Path]:
    # Build scripts often name a folder of stubs. It must not come before the real libraries.
    first = _without_stubs(install, linking.run_path)
    return list(dict.fromkeys((*first, *install.library_dirs, *linking.run_path)))


def _is_toolkits(install: Install, name: str, own_dirs: list[Path]) -> bool:
    """Whether a library is linked anyway. A user's own may have a name such as `runtime`."""
    if install.is_emulator and name in LINK_NAMES:
        files = (folder / f"lib{name}.{kind}" for folder in own_dirs for kind in ("so", "a"))
        return not any(map(os.path.exists, files))
    return name in ACL_LINK_NAMES


def find_compiler(is_c: bool, environment: Environment | None = None) -> list[str]:
    """Return the command of the host's C or C++ compiler."""
    environment = environment or Environment.current()
    variable = "CC" if is_c else "CXX"
    try:
        named = shlex.split(text := environment.variables.get(variable, ""))
    except ValueError as error:
        raise ToolkitError(
            f"{variable} is {text!r}, which is no command ({str(error).lower()}); quote it as for "
            "a shell."
        ) from None
    usual = ["cc", "gcc", "clang"] * is_c + ["c++", "g++", "clang++"]
    for command in [named] if named else [[name] for name in usual]:
        if environment.programs(command[0]):
            return command
    tried = named[0] if named else ", ".join(usual)
    raise MissingCompilerError(
        f"no compiler was found (tried {tried}). Install one, or set {variable}."
    )
