"""Build Ascend C sources for the active toolkit, and launch their kernels."""

from .build import build_library
from .library import Library, load

__all__ = ["Library", "build_library", "load"]
