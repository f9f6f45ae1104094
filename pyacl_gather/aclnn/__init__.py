"""The two stages of aclnn operators: `plan` is the first, `Plan.launch` the second."""

from .._opcall.compiled import prototype
from ..errors import MissingHeaderError, MissingLibraryError, MissingSymbolError
from .plans import Plan, call, plan

__all__ = [
    "MissingHeaderError",
    "MissingLibraryError",
    "MissingSymbolError",
    "Plan",
    "call",
    "plan",
    "prototype",
]
