"""The command lines of CANN's compiler. They follow the vendor's guide and CMake modules."""

from __future__ import annotations

import os
import platform
from pathlib import Path

from .._toolkit.discovery import USE_EMULATOR, Install
from ..errors import MissingCompilerError

#: What bisheng links by itself, besides ACL. The first is static, and needs the others.
RUNTIME_LIBRARIES = (
    *("ascendc_runtime", "runtime", "profapi", "unified_dlog"),
    *("mmpa", "ascend_dump", "c_sec", "error_manager"),
)
PLATFORM_LIBRARIES = ("tiling_api", "platform")
#: All that build scripts name for kernels and their hosts. The emulator is all of them in one.
LINK_NAMES = (
    *(*RUNTIME_LIBRARIES, *PLATFORM_LIBRARIES, "ascendalog", "register", "graph_base"),
    *("acl_rtc", "runtime_camodel", "npu_drv_camodel"),
    *("acl_prof", "msprofiler", "npu_drv", "ge_common_base"),
    *("exe_graph", "graph", "metadef", "opp_registry", "rt2_registry", "ops_base"),
)

_TARGET = "aarch64-target-linux-gnu"


def find(install: Install) -> Path:
    """Return the install's own bisheng. One on PATH may belong to another release."""
    folders = (f"{platform.machine()}-linux/ccec_compiler", "compiler/ccec_compiler", ".")
    candidates = [install.root / folder / "bin/bisheng" for folder in folders]
    for path in candidates:
        if os.access(path, os.X_OK):
            return path
    raise MissingCompilerError(
        f"CANN at {install.root} has no kernel compiler. Tried:"
        + "".join(f"\n  {path}" for path in candidates)
        + f"\nKernels need the toolkit package of CANN 9.0 or later. {USE_EMULATOR}"
    )


def core_options(arch: str, *, enable_simt: bool) -> list[str]:
    """Return the options for an .asc file. Device code is C++11 unless told otherwise."""
    return [f"--npu-arch={arch}", *["--enable-simt"] * enable_simt, "-std=c++17"]


def aicpu_options(install: Install) -> list[str]:
    """Return the options for an .aicpu file, which is cross-compiled."""
    root = install.root
    cross = root / "toolkit/toolchain/hcc"
    headers = cross / _TARGET / "include"
    library = headers / "c++/7.3.0"
    system = (headers, library, library / _TARGET, library / "backward")
    return [
        f"-I{root}/asc/include/aicpu_api",
        f"--cce-aicpu-L{root}/lib64/device/lib64",
        "--cce-aicpu-laicpu_api",
        "-std=c++17",
        "-D_GLIBCXX_USE_CXX11_ABI=0",
        f"--cce-aicpu-toolkit-path={cross}/bin",
        f"--cce-aicpu-sysroot={cross}/sysroot",
        *(part for folder in system for part in ("-isystem", str(folder))),
    ]


def link_options(install: Install) -> list[str]:
    """Return the libraries of PlatformAscendC, which bisheng does not add by itself."""
    return [f"-l{name}" for name in _present(install, PLATFORM_LIBRARIES)]


def kernel_libraries(install: Install) -> list[str]:
    """Return the libraries that another linker needs for bisheng's objects, if there are any."""
    names = _present(install, (*RUNTIME_LIBRARIES, *PLATFORM_LIBRARIES))
    return names if RUNTIME_LIBRARIES[0] in names else []


def _present(install: Install, names: tuple[str, ...]) -> list[str]:
    folder = install.root / "lib64"
    return [
        name for name in names if any((folder / f"lib{name}.{x}").exists() for x in ("a", "so"))
    ]
