"""Where the wheel keeps the kernels that it ships."""

from __future__ import annotations

from pathlib import Path

from .discovery import Install
from .extension import BUILT_FILES

SOURCES = BUILT_FILES / "_kernel_sources"


def prebuilt_library(install: Install, source: Path, arch: str = "") -> Path | None:
    """Return the library that was built from one of `SOURCES`. None if it has to be compiled.

    Give `arch` for a source that is built for each architecture.
    """
    name = f"{source.stem}-{arch}.so" if arch else f"{source.stem}.so"
    return install.root / "kernels" / name if install.is_emulator else None
