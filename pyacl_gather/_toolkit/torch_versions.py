"""The releases of torch and torch_npu with which the emulator is tested."""

from __future__ import annotations

import sys
from importlib import metadata

TORCH, TORCH_NPU = "2.13.0", "2.13.0"


def installed() -> tuple[str | None, str | None]:
    """Return the versions of torch and of torch_npu, without importing either."""

    def version(name: str) -> str | None:
        try:
            return metadata.version(name)
        except metadata.PackageNotFoundError:
            return None

    return version("torch"), version("torch-npu")


def note(torch: str | None, torch_npu: str | None) -> str | None:
    """Return what to tell a user who has torch_npu, unless the pair is the tested one."""
    release, _, build = (torch or "").partition("+")
    if torch_npu is None or (release, build, torch_npu) == (TORCH, "cpu", TORCH_NPU):
        return None
    with_torch = f"torch {torch}" if torch else "no torch"
    return (
        f"torch_npu {torch_npu} with {with_torch} is not tested on the emulator, and may fail to "
        f"load or lack operators. The tested pair is torch-npu=={TORCH_NPU} with the CPU build of "
        f"torch, torch=={TORCH}+cpu"
    )


def note_on_imported() -> str | None:
    """Return the `note` on the pair that this process has imported."""
    return note(*(str(sys.modules[name].__version__) for name in ("torch", "torch_npu")))
