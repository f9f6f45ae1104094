"""The two stages of aclnn operators: `plan` is the first, `Plan.launch` the second."""

from ..errors import MissingHeaderError, MissingLibraryError, MissingSymbolError
from .catalog import prototype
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
