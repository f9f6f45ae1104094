"""Compile Ascend C for the emulator, with the host's C++ compiler.

The wheel's build runs this folder as a script, so nothing that it imports needs the extension.
"""

from .build import compile_object
from .commands import BuildError
from .instrumented import is_instrumented

__all__ = ["BuildError", "compile_object", "is_instrumented"]
