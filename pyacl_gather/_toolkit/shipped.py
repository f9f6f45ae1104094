"""Where the wheel keeps the kernels that it ships."""

from __future__ import annotations

from pathlib import Path

from .discovery import Install
from .extension import BUILT_FILES

SOURCES = BUILT_FILES / "_kernel_sources"


def prebuilt_library(install: Install, source: Path) -> Path | None:
    """Return the library that was built from one of `SOURCES`. None if it has to be compiled."""
    return install.root / "kernels" / f"{source.stem}.so" if install.is_emulator else None
