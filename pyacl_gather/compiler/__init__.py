"""Build Ascend C sources for the active toolkit, and launch their kernels."""

from .build import build_library
from .kernel import Kernel
from .library import Library, load
from .module import Module, compile, compile_source

__all__ = ["Kernel", "Library", "Module", "build_library", "compile", "compile_source", "load"]
