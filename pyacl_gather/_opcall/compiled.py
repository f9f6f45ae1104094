"""Operators that this process has compiled, which `aclnn.call` finds before any other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .._toolkit.extension import fast_path, ffi
from ..errors import AclError
from . import catalog
from .operators import Operator, find_operator
from .prototypes import Prototype
from .roles import READ, TENSOR, WRITTEN

_by_name: dict[str, CompiledOperator] = {}
# Never emptied: plans and remembered calls point into these.
_all: list[CompiledOperator] = []


class CompiledOperator(Operator):
    """A generated API, whose definition tells what it reads and writes."""

    def __init__(
        self,
        found: catalog.Found,
        roles: dict[str, str],
        supply_kernel: Callable[[AclError], bool],
        *,
        has_formats: bool,
        is_repeatable: bool,
    ) -> None:
        super().__init__(found, roles)
        self.prototype = found.prototype
        self._supply_kernel = supply_kernel
        self._traits.base.format_follows_rank = has_formats
        self._is_repeatable = is_repeatable and set(roles.values()) <= {READ, WRITTEN}
        _all.append(self)

    def recover(self, error: AclError) -> bool:
        """Compile the kernel that stage one has asked for, if that is why it failed."""
        return self._supply_kernel(error)

    def remember(
        self,
        what: object,
        args: Sequence[object],
        values: list[int],
        *,
        results: object = None,
        rule: Any = ffi.NULL,
    ) -> None:
        """As in `Operator`, if the call can be repeated."""
        if self.can_repeat(args):
            fast_path.remember(what, self.name, self.native, values, results, rule, *args)

    def can_repeat(self, args: Sequence[object]) -> bool:
        """Return whether aclSetTensorAddr numbers the arrays in `args` as we do."""
        pairs = zip(self.parameters, args, strict=True)
        return self._is_repeatable and all(a is not None for p, a in pairs if p.type == TENSOR)


def register(operator: CompiledOperator) -> None:
    """Let calls by name find this operator, in place of any earlier one."""
    _by_name[operator.name] = operator
    fast_path.forget()


def find_by_name(name: str) -> Operator:
    """Return the operator that `aclnn.call` means. The gather family never takes a compiled one."""
    return (isinstance(name, str) and _by_name.get(name)) or find_operator(name)


def prototype(name: str) -> Prototype:
    """Return the signature of an operator, such as "aclnnGather", as its header has it.

    It prints as C, and lists the arguments that `plan` and `call` take. No library is loaded.
    """
    catalog.check_name(name)
    return _by_name[name].prototype if name in _by_name else catalog.declared(name)
