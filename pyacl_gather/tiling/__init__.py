"""Tiling on the AI CPU, ordered with the core kernels that read it."""

from .._launch.arguments import TILING
from .pipeline import TilingPipeline

__all__ = ["TILING", "TilingPipeline"]
