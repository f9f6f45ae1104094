"""The two stages of aclnn operators: `plan` is the first, `Plan.launch` the second."""

from .plans import Plan, call, plan

__all__ = ["Plan", "call", "plan"]
