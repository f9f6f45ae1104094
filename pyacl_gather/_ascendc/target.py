"""What a file is compiled for."""

from __future__ import annotations

from typing import NamedTuple


class Target(NamedTuple):
    """An architecture, such as 3510, or None for the AI CPU."""

    arch: int | None
    pure_simt: bool

    @property
    def style(self) -> str:
        """The name of the kernels' style in launch.h."""
        return "Simt" if self.pure_simt else "Simd"

    def defines(self) -> list[str]:
        """Return the options that tell the headers."""
        if self.arch is None:
            return ["-DPYACL_AICPU"]
        return [f"-D__NPU_ARCH__={self.arch}", *["-DPYACL_PURE_SIMT"] * self.pure_simt]
