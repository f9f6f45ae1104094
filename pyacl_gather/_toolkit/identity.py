"""Which CANN release and which chip a started toolkit has."""

from __future__ import annotations

import platform
import re
from dataclasses import dataclass

from ..errors import AclError
from .chip_table import ARCHITECTURES
from .chips import known_architecture
from .extension import decode, ffi, lib
from .loader import Toolkit, check_status, error_text

_RELEASE_OF_INTERFACE = {(1, 13): "8.1", (1, 17): "9.1"}


@dataclass(frozen=True)
class Backend:
    """What the package runs on."""

    #: "cann" or "emulator".
    name: str
    #: The chip, such as "Ascend910B1".
    soc: str
    #: Its architecture, such as "dav-2201".
    arch: str
    #: The CANN release, real or emulated.
    version: str
    #: The path of the loaded runtime library.
    library: str


def identify(toolkit: Toolkit, soc: str) -> Backend:
    """Describe a toolkit whose first device is `soc`."""
    return Backend(
        toolkit.install.name, soc, _architecture(toolkit, soc), _version(toolkit), toolkit.library
    )


def _number(function: str, device: int, what: int) -> int:
    value = ffi.new("int64_t*")
    check_status(function, getattr(lib, function)(device, what, value))
    return int(value[0])


def _driver_figure(toolkit: Toolkit, device: int, what: int) -> int | None:
    """Return None if the release or the driver cannot tell."""
    if not toolkit.has("aclrtGetDeviceInfo"):
        return None
    try:
        return _number("aclrtGetDeviceInfo", device, what)
    except AclError:
        return None


def vector_cores(toolkit: Toolkit, device: int) -> int:
    """Return the driver's count, which knows cut-down parts. CANN 8.1 has only the chip's table."""
    if (cores := _driver_figure(toolkit, device, lib.ACL_DEV_ATTR_VECTOR_CORE_NUM)) is not None:
        return cores
    toolkit.require("aclGetDeviceCapability")
    return _number("aclGetDeviceCapability", device, lib.ACL_DEVICE_INFO_VECTOR_CORE_NUM)


def ub_bytes(toolkit: Toolkit, backend: Backend) -> int | None:
    """Return the size of one core's unified buffer. ACL's own figure is a SIMT budget."""
    folder = toolkit.install.root / f"{platform.machine()}-linux/data/platform_config"
    try:
        text = (folder / f"{backend.soc}.ini").read_text(errors="replace")
    except OSError:
        text = ""
    section = text.partition("[AICoreSpec]")[2].partition("\n[")[0]
    if match := re.search(r"^\s*ub_size\s*=\s*(\d+)", section, re.MULTILINE):
        return int(match[1])
    return ARCHITECTURES[backend.arch].ub_bytes if backend.arch in ARCHITECTURES else None


def _architecture(toolkit: Toolkit, soc: str) -> str:
    if architecture := known_architecture(soc):
        return architecture
    number = _driver_figure(toolkit, 0, lib.ACL_DEV_ATTR_NPU_ARCH)
    return f"dav-{number}" if number else "unknown"


def _version(toolkit: Toolkit) -> str:
    if toolkit.has("aclsysGetCANNVersion"):
        package = ffi.new("aclCANNPackageVersion*")
        if lib.aclsysGetCANNVersion(lib.ACL_PKG_NAME_CANN, package) == 0:
            return decode(package.version)
    # That call needs ASCEND_HOME_PATH. The interface version identifies some releases too.
    parts = ffi.new("int32_t[3]")
    lib.aclrtGetVersion(parts, parts + 1, parts + 2)
    error_text()
    major, minor, patch = parts
    return _RELEASE_OF_INTERFACE.get((major, minor), f"unknown (ACL {major}.{minor}.{patch})")
