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

_ARITHMETIC = ("Add", "Adds", "Sub", "Subs", "Mul", "Muls", "Div", "Divs")
_RELATIONS = ("Eq", "Ne", "Lt", "Le", "Gt", "Ge")
_ELEMENTWISE = frozenset(
    {
        *(
            "aclnnAbs",
            "aclnnNeg",
            "aclnnCast",
            "aclnnClamp",
            "aclnnSWhere",
            "aclnnRsub",
            "aclnnRsubs",
        ),
        *(f"aclnn{form}{name}" for name in _ARITHMETIC for form in ("", "Inplace")),
        *(f"aclnn{name}{form}" for name in _RELATIONS for form in ("Tensor", "Scalar")),
    }
)
_OVERWRITING = frozenset(
    {"aclnnInplaceCopy", "aclnnInplaceFillScalar", "aclnnInplaceZero", "aclnnInplaceOne"}
)
_WITH_TWO_RESULTS = frozenset({"aclnnMaxDim", "aclnnMinDim", "aclnnTopk"})
_OTHERS = frozenset(
    {
        *("aclnnReduceSum", "aclnnMean", "aclnnAmax", "aclnnAmin", "aclnnArgMax"),
        *("aclnnArange", "aclnnCat", "aclnnArgsort"),
    }
)
SCATTERS = frozenset({"aclnnScatter", "aclnnScatterAdd", "aclnnIndexAdd", "aclnnInplaceIndexCopy"})
GATHERS = frozenset(
    {
        *("aclnnGather", "aclnnGatherV2", "aclnnGatherV3", "aclnnGatherNd"),
        *("aclnnIndexSelect", "aclnnTake", "aclnnEmbedding"),
    }
)
#: In the toolkit these follow strides and need every tensor, and we know which they write.
KNOWN = _ELEMENTWISE | _OVERWRITING | _WITH_TWO_RESULTS | _OTHERS | GATHERS | SCATTERS
#: Those whose output may also be an input.
IN_PLACE = _ELEMENTWISE | SCATTERS

#: Those whose key in ACL's executor cache has every argument. That of aclnnGatherV3 has none of its
#: attributes, and other operators leave out attributes or even tensors. A scatter's plan depends on
#: whether two addresses are equal.
WITH_COMPLETE_KEY = KNOWN - SCATTERS - {"aclnnGatherV3"}

_RESULT_NAME = re.compile(r"(out|output|result|y)\d*|out[A-Z_].*|.*(?<![gG]rad)(Out|Output|_out)")


def tensor_roles(prototype: Prototype, is_known: bool) -> dict[str, str]:
    """Return the role of each tensor and tensor list.

    An operator that is not known may write any of them. Those that are evidently its results
    count as wholly written, so that it can overwrite what a fault has marked.
    """
    tensors = [each for each in prototype.parameters if each.type in (TENSOR, TENSOR_LIST)]
    if is_known:
        return _known_roles(prototype.name, [each.name for each in tensors])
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


def _known_roles(operator: str, tensors: list[str]) -> dict[str, str]:
    roles = dict.fromkeys(tensors, READ)
    if "Inplace" not in operator:
        roles.update(dict.fromkeys(tensors[-2 if operator in _WITH_TWO_RESULTS else -1 :], WRITTEN))
    # aclnnIndexAdd adds to self, and then copies that to out.
    if "Inplace" in operator or operator == "aclnnIndexAdd":
        roles[tensors[0]] = WRITTEN if operator in _OVERWRITING else LIKELY_WRITTEN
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
