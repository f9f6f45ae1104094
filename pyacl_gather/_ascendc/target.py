"""What a file is compiled for."""

from __future__ import annotations

from typing import NamedTuple

_ON_EVERY_CORE = ("__CCE_IS_AICORE__", "__DAV_VEC__", "__NPU_DEVICE__", "__ASCC_DEVICE__")
_BY_ARCHITECTURE = {
    2201: {"__CCE_AICORE__": 220, "__DAV_C220_VEC__": 1},
    3510: {"__CCE_AICORE__": 310, "__DAV_C310_VEC__": 1, "__DAV_C310__": 1},
}
#: What bisheng defines in place of `Target.device_macros` when it reads a file for the host.
HOST_MACROS = ("__NPU_HOST__", "__ASCC_HOST__", "__ASC_NPU_HOST__")


class Target(NamedTuple):
    """An architecture, such as 3510, or None for the AI CPU."""

    arch: int | None
    pure_simt: bool
    #: Whether launches are calls of generated functions, as under ``ascendc_library()``.
    has_stubs: bool = False
    #: Whether the source tests a macro that only Cube cores have.
    has_cube_code: bool = False

    @property
    def style(self) -> str:
        """The name of the kernels' style in launch.h."""
        return "Simt" if self.pure_simt else "Simd"

    def device_macros(self) -> dict[str, int]:
        """Return what bisheng defines when it reads a file for a vector core."""
        if self.arch is None:
            return {}
        shared = dict.fromkeys(_ON_EVERY_CORE, 1)
        return {"__NPU_ARCH__": self.arch, **_BY_ARCHITECTURE[self.arch], **shared}

    def defines(self) -> list[str]:
        """Return the options that tell the headers, and the user's code."""
        if self.arch is None:
            return ["-DPYACL_AICPU"]
        macros = (f"-D{name}={value}" for name, value in self.device_macros().items())
        return [*macros, "-D__CCE__", *["-DPYACL_PURE_SIMT"] * self.pure_simt]
