"""Find CANN or the emulator, and load it. Nothing above this layer knows which is in use."""

from .discovery import Install, find_install
from .loader import Toolkit, active_toolkit

__all__ = ["Install", "Toolkit", "active_toolkit", "find_install"]
