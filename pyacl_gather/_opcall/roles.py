"""What an operator does with each tensor, which a prototype does not say."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..errors import BAD_OPERATOR_ARGUMENT, InvalidArgumentError
from ..runtime.device import Device, mixed_devices
from ..runtime.view import View
from .prototypes import Parameter, Prototype

#: UNKNOWN may be read, and may be written in whole or in part.
READ, WRITTEN, UNKNOWN = "r", "w", "u"
#: As UNKNOWN, but so likely a result that it must overlap nothing.
LIKELY_WRITTEN = "l"
TENSOR, TENSOR_LIST = "aclTensor*", "aclTensorList*"

ELEMENTWISE = frozenset({"aclnnAbs", "aclnnAdd", "aclnnCast"})
_WITH_TWO_RESULTS = frozenset({"aclnnMaxDim", "aclnnMinDim"})
GATHERS = frozenset(
    {
        *("aclnnGather", "aclnnGatherV2", "aclnnGatherV3", "aclnnGatherNd"),
        *("aclnnIndexSelect", "aclnnTake", "aclnnEmbedding"),
    }
)
#: In the toolkit these follow strides, need every tensor, and write only the last one or two.
KNOWN = ELEMENTWISE | _WITH_TWO_RESULTS | GATHERS

#: Those whose key in ACL's executor cache has every argument. That of aclnnGatherV3 has none of its
#: attributes, and other operators leave out attributes or even tensors.
WITH_COMPLETE_KEY = KNOWN - {"aclnnGatherV3"}

_RESULT_NAME = re.compile(r"(out|output|result|y)\d*|out[A-Z_].*|.*(?<![gG]rad)(Out|Output|_out)")


def tensor_roles(prototype: Prototype, is_known: bool) -> dict[str, str]:
    """Return the role of each tensor and tensor list.

    An operator that is not known may write any of them. Those that are evidently its results
    count as wholly written, so that it can overwrite what a fault has marked.
    """
    tensors = [each for each in prototype.parameters if each.type in (TENSOR, TENSOR_LIST)]
    if is_known:
        results = tensors[-2:] if prototype.name in _WITH_TWO_RESULTS else tensors[-1:]
        return {each.name: WRITTEN if each in results else READ for each in tensors}
    roles = {each.name: UNKNOWN for each in tensors}
    candidates = _result_candidates(prototype, tensors)
    # Some inputs lack their const, and inputs come first. So the results surely begin only where
    # a name says so, or else at the last tensor.
    is_result = False
    for each in candidates:
        name = each.name.removesuffix("Optional")
        is_result |= each is candidates[-1] or bool(_RESULT_NAME.fullmatch(name))
        roles[each.name] = WRITTEN if is_result else LIKELY_WRITTEN
    return roles


def _result_candidates(prototype: Prototype, tensors: list[Parameter]) -> list[Parameter]:
    """Return the tensors at the end that are not const or, if all are, that are named `out`."""
    if "Inplace" in prototype.name:
        return []
    all_const = all(each.is_const for each in tensors)
    found: list[Parameter] = []
    for each in reversed(prototype.parameters):
        name = each.name.removesuffix("Optional")
        is_result = (name == "out" or name.endswith("Out")) if all_const else not each.is_const
        if each not in tensors or not is_result or name.endswith("Ref"):
            break
        found.insert(0, each)
    # Where nothing is const, being writable says nothing, and only the last is a likely result.
    return found if any(each.is_const for each in tensors) else found[-1:]


class Signature:
    """The tensors of an operator's or a kernel's call, each with its role."""

    def __init__(self, roles: dict[str, str], *, allows_in_place: bool = False) -> None:
        self.tensor_names = list(roles)
        self._written = [
            number
            for number, role in enumerate(roles.values())
            if role in (WRITTEN, LIKELY_WRITTEN)
        ]
        self._allows_in_place = allows_in_place

    def check(self, tensors: Sequence[View]) -> Device:
        """Return the tensors' one device. Refuse an output that overlaps anything."""
        device = tensors[0].block.device
        for tensor in tensors:
            if tensor.block.device._id != device._id:
                name = self.tensor_names[tensors.index(tensor)]
                raise mixed_devices(self.tensor_names[0], device, name, tensor.block.device)
        for number in self._written:
            out = tensors[number]
            if out.layout.repeats_elements:
                raise overlap_error(self.tensor_names[number], "itself, being a broadcast view")
            for other, tensor in enumerate(tensors):
                if other != number and out.may_alias(tensor) and self._clash(out, tensor):
                    raise overlap_error(self.tensor_names[number], self.tensor_names[other])
        return device

    def _clash(self, out: View, other: View) -> bool:
        is_in_place = self._allows_in_place and _order(out) == _order(other)
        return not is_in_place and out.overlaps(other)


def _order(view: View) -> object:
    """Return what is equal for views that have the same elements in the same order."""
    return view.address, view.dtype.itemsize, [(run.size, run.stride) for run in view.layout.runs()]


def overlap_error(name: str, other: str) -> InvalidArgumentError:
    """Build the error for an output that shares memory."""
    return InvalidArgumentError(
        f"{name} overlaps {other}, which would make the result undefined; pass a separate array",
        code=BAD_OPERATOR_ARGUMENT,
    )
