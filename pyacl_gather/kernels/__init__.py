"""The Ascend C kernels that ship with the package.

As with `gather`, host inputs give a NumPy result, and any device input gives a device result,
queued on `stream`. `out` is filled and returned instead, whichever kind it is. `blocks` (1 to
65535) and `threads` (1 to 2048) override the tiling, and never change the result.
"""

from .gathers import gather_rows, gather_v2
from .grid import block_split
from .linearize import linearize_cache_indices
from .registers import reg_gather, reg_gather_datablock

__all__ = [
    "block_split",
    "gather_rows",
    "gather_v2",
    "linearize_cache_indices",
    "reg_gather",
    "reg_gather_datablock",
]
