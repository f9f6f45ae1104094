"""A tree in CANN's shape that leads to the emulator, for build scripts that were written for CANN.

It is made of symbolic links, which a wheel cannot hold, so it is made on demand. Programs do not
need it once they are built.
"""

from __future__ import annotations

import hashlib
import os
import platform
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .._toolkit.discovery import EMULATOR_HOME_PREFIX, Install
from . import bisheng
from .emulator.bisheng_command import NAMES
from .host_compiler import ACL_LINK_NAMES

CMAKE_FOLDER = "compiler/tikcpp/ascendc_kernel_cmake"
RUNTIME_FOLDER = "emulator"
FRAMEWORK_FOLDER = "frameworks"
OPERATOR_FOLDER = "opp"
_CPU = f"{platform.machine()}-linux"
COMPILER_FOLDER = f"{_CPU}/ccec_compiler/bin"

_EMPTY_ARCHIVE = b"!<arch>\n"
# The libraries that torch_npu loads. Each name leads to what the emulator lacks, and then to it.
_FRAMEWORK_NAMES = {
    "runtime": (
        *("ascendcl", "acl_op_compiler", "acl_tdt_channel", "ge_runner", "graph", "hccl"),
        *("nnopbase", "msprofiler", "ascend_hal"),
    ),
    "operators": ("opapi",),
}
# The other places at which one release of CANN or another has the same thing.
_ALIASES = {
    "include": (
        *(f"{_CPU}/include", "runtime/include", "acllib/include"),
        *("asc/include", "compiler/tikcpp/tikcfw"),
    ),
    "lib64": (f"{_CPU}/lib64", "runtime/lib64", "acllib/lib64", "devlib", f"{_CPU}/devlib"),
    "asc": (f"{_CPU}/asc",),
    "compiler/tikcpp": (f"{_CPU}/tikcpp", "tools/tikcpp", "ascendc_devkit/tikcpp"),
    f"{_CPU}/ccec_compiler": (
        *("compiler/ccec_compiler", "tools/ccec_compiler", "tools/bisheng_compiler"),
        "ascendc_devkit/ccec_compiler",
    ),
    f"{COMPILER_FOLDER}/bisheng": ("bin/bisheng", "compiler/bin/bisheng"),
    "set_env.sh": ("bin/setenv.bash", f"{_CPU}/bin/setenv.bash"),
    f"{CMAKE_FOLDER}/tikicpulibConfig.cmake": (
        "tools/tikicpulib/lib/cmake/tikicpulibConfig.cmake",
    ),
}


def make_home(emulator: Install, parent: Path) -> Path:
    """Return this installation's tree in the folder `parent`, after making or mending it."""
    identity = hashlib.sha256(os.fsencode(f"{sys.prefix}\0{emulator.runtime}")).hexdigest()
    home = parent / f"{EMULATOR_HOME_PREFIX}{identity[:12]}"
    for name, content in _entries(emulator, home).items():
        if _read(home / name) != content:
            _write(home / name, content)
    (home / OPERATOR_FOLDER / "vendors").mkdir(parents=True, exist_ok=True)  # Installers fill it.
    return home


def variables_for(home: Path) -> dict[str, str]:
    """Return what CANN's set_env.sh would put into this process's environment."""
    return {
        "ASCEND_HOME_PATH": str(home),
        "ASCEND_TOOLKIT_HOME": str(home),
        "ASCEND_AICPU_PATH": str(home),
        "ASCEND_OPP_PATH": str(home / OPERATOR_FOLDER),
        "PATH": _put_first("PATH", home / COMPILER_FOLDER, default=os.defpath),
        "CMAKE_PREFIX_PATH": _put_first("CMAKE_PREFIX_PATH", home / CMAKE_FOLDER),
        # For programs that a plain Makefile links, and for those that were linked with CANN.
        "LD_LIBRARY_PATH": _put_first(
            "LD_LIBRARY_PATH", home / RUNTIME_FOLDER, home / FRAMEWORK_FOLDER
        ),
    }


def _put_first(variable: str, *folders: Path, default: str = "") -> str:
    """Return the search path with `folders` in front, and without what earlier runs put there."""
    entries = os.environ.get(variable, default).split(os.pathsep)
    kept = [each for each in entries if each and f"/{EMULATOR_HOME_PREFIX}" not in each]
    return os.pathsep.join([*map(str, folders), *kept])


def _entries(emulator: Install, home: Path) -> dict[str, Path | bytes]:
    """Return the target of each link, and the content of each file."""
    headers, library = emulator.include_dirs[0], emulator.runtime
    static, *shared = bisheng.LINK_NAMES
    driver = [sys.executable, "-E", Path(__file__).with_name("emulator"), "--cmake"]
    driver += [headers, library, home / "lib64"]
    env = shlex.join([sys.executable, "-m", "pyacl_gather", "env"])  # Run outside any checkout.
    operators = shlex.join([sys.executable, "-m", "pyacl_gather._opproject.cmake"])
    packages = emulator.root / "cmake"
    return {
        "include": headers,
        RUNTIME_FOLDER: library.parent,
        **{f"lib64/lib{name}.so": library for name in (*ACL_LINK_NAMES, *shared)},
        f"lib64/lib{static}.a": _EMPTY_ARCHIVE,
        f"lib64/{library.name}": library,
        **{
            f"{FRAMEWORK_FOLDER}/lib{name}.so": emulator.root / f"lib/libpyacl_missing_{kind}.so"
            for kind, names in _FRAMEWORK_NAMES.items()
            for name in names
        },
        "bin/pyacl-compiler": _script(driver),
        "bin/pyacl-operators": os.fsencode(
            f'#!/bin/sh\ncd / && PYACL_GATHER_BACKEND=emulator exec {operators} "$@"\n'
        ),
        **{f"{COMPILER_FOLDER}/{name}": _script([*driver, "bisheng"]) for name in NAMES},
        "set_env.sh": os.fsencode(f'eval "$(cd / && {env})"\n'),
        **{
            f"{CMAKE_FOLDER}/{path.relative_to(packages)}": path.read_bytes()
            for path in packages.rglob("*.*")
            if path.suffix != ".pyc"
        },
        **{
            alias: Path("../" * alias.count("/"), name)
            for name, aliases in _ALIASES.items()
            for alias in aliases
        },
    }


def _script(command: Sequence[object]) -> bytes:
    return os.fsencode(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')


def _read(path: Path) -> Path | bytes | None:
    try:
        return path.readlink() if path.is_symlink() else path.read_bytes()
    except OSError:
        return None


def _write(path: Path, content: Path | bytes) -> None:
    """Replace the entry in one step: another shell may be building with this tree."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        new = Path(scratch, path.name)
        if isinstance(content, Path):
            new.symlink_to(content)
        else:
            new.write_bytes(content)
            new.chmod(0o755 if content.startswith(b"#!") else 0o644)
        new.replace(path)
