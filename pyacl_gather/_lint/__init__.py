"""Finds what a host compiler accepts in Ascend C, and bisheng rejects. It needs libclang."""

from .files import lint
from .findings import Finding

__all__ = ["Finding", "lint"]
