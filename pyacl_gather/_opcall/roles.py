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


def _operators(names: str, *prefixes: str) -> frozenset[str]:
    return frozenset(
        f"aclnn{prefix}{name}" for name in names.split() for prefix in prefixes or [""]
    )


_ELEMENTWISE = (
    _operators(
        """Add Adds Sub Subs Mul Muls Div Divs EqTensor EqScalar NeTensor NeScalar LtTensor LtScalar
        LeTensor LeScalar GtTensor GtScalar GeTensor GeScalar Sqrt Rsqrt Reciprocal Exp Exp2 Expm1
        Log Log2 Log10 Log1p Erf Erfc Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Floor Ceil
        Round RoundDecimals Trunc Frac PowTensorScalar PowTensorTensor DivMod DivMods FloorDivide
        FloorDivides RemainderTensorTensor RemainderTensorScalar FmodTensor FmodScalar ClampMax
        ClampMinTensor ClampMaxTensor Hardtanh Lerp Lerps Addcmul Addcdiv LogicalAnd LogicalOr
        LogicalNot BitwiseAndTensor BitwiseAndScalar BitwiseOrTensor BitwiseOrScalar
        BitwiseXorTensor BitwiseXorScalar NanToNum Relu Threshold LeakyRelu Sigmoid Asinh Acosh
        Atanh""",
        "",
        "Inplace",
    )
    | _operators(
        """Abs Neg Cast Clamp ClampMin SWhere Rsub Rsubs Sign Signbit PowScalarTensor
        RemainderScalarTensor Maximum Minimum LogicalXor BitwiseNot LeftShift LeftShifts RightShift
        IsFinite IsPosInf IsNegInf IsClose Complex Silu Gelu GeluV2 Softplus ThresholdBackward
        LeakyReluBackward HardtanhBackward SigmoidBackward TanhBackward SiluBackward GeluBackward
        GeluBackwardV2 SoftplusBackward InplaceMaskedFillScalar InplaceMaskedFillTensor LogAddExp"""
    )
    | _operators(
        """AddListV2 SubListV2 MulList DivList AddScalarV2 SubScalarV2 MulScalarV2 DivScalarV2
        AddScalarList SubScalarList MulScalarList DivScalarList AddcmulScalarV2 AddcdivScalarV2
        LerpScalar LerpList MaximumList MinimumList MaximumScalarV2 MinimumScalarV2 PowScalarV2 Neg
        Abs Sign Sqrt Reciprocal Copy""",
        "Foreach",
    )
)
_OVERWRITING = _operators("ForeachZeroInplace") | _operators(
    """Copy FillScalar FillTensor Zero One Uniform UniformTensor Normal NormalTensor Random
    RandomTensor RandomWithoutFromTo RandomWithoutFromToTensor Bernoulli BernoulliTensor""",
    "Inplace",
)
_WITH_TWO_RESULTS = _operators(
    """MaxDim MinDim Topk TopkV2 Aminmax VarMean StdMeanCorrection Sort Kthvalue MedianDim
    NanMedianDim NLLLoss NLLLoss2d"""
)
#: In place, although their names do not say so.
_UPDATING = _operators("IndexPutImpl EmbeddingRenorm")
# Left out are those with an optional tensor, and those that set the shape of a result: only for an
# operator that is not known does a call look at the shapes afterwards.
_INDEXING = _UPDATING | _operators(
    """Index InplacePut IndexFillTensor InplaceIndexFillTensor InplaceMaskedScatter OneHot
    EmbeddingDenseBackward NLLLossBackward NLLLoss2dBackward Median NanMedian Bucketize Stack Repeat
    Flip Roll ConstantPadNd Tril Triu InplaceTril InplaceTriu InplaceFillDiagonal RepeatInterleave
    RepeatInterleaveWithDim RepeatInterleaveInt RepeatInterleaveIntWithDim RepeatInterleaveTensor
    RepeatInterleaveGrad"""
)
_OTHERS = _operators(
    """ReduceSum Mean Amax Amin Max Min ArgMax ArgMin All Any Equal Prod ProdDim Cumsum Cumprod
    InplaceCumprod VarCorrection Std Norm LinalgVectorNorm ForeachNorm LogSumExp Softmax LogSoftmax
    SoftmaxBackward LogSoftmaxBackward MseLoss MseLossBackward L1Loss L1LossBackward Arange Eye
    Linspace Cat Argsort SimThreadExponential NormalTensorTensor NormalTensorFloat NormalFloatTensor
    NormalFloatFloat Randperm Multinomial MultinomialTensor DropoutGenMaskV2 DropoutGenMaskV2Tensor
    DropoutDoMask DropoutV3Grad ReduceNansum Dot"""
)
SCATTERS = _operators("ScatterAdd IndexAdd") | _operators(
    "Scatter ScatterValue IndexCopy", "", "Inplace"
)
GATHERS = frozenset(
    {
        *("aclnnGather", "aclnnGatherV2", "aclnnGatherV3", "aclnnGatherNd"),
        *("aclnnIndexSelect", "aclnnTake", "aclnnEmbedding"),
    }
)
#: In the toolkit these follow strides and need every tensor, and we know which they write.
KNOWN = _ELEMENTWISE | _OVERWRITING | _WITH_TWO_RESULTS | _OTHERS | _INDEXING | GATHERS | SCATTERS
#: Those whose output may also be an input.
IN_PLACE = _ELEMENTWISE | SCATTERS

#: Those whose key in ACL's executor cache is known to have every argument. That of aclnnGatherV3
#: has none of its attributes, and other operators leave out attributes or even tensors. A scatter's
#: plan depends on whether two addresses are equal.
WITH_COMPLETE_KEY = (
    GATHERS - {"aclnnGatherV3"}
    | _operators("Add Adds Sub Subs Mul Muls Div Divs", "", "Inplace")
    | _operators("Tensor Scalar", "Eq", "Ne", "Lt", "Le", "Gt", "Ge")
    | _operators(
        """Abs Neg Cast Clamp SWhere Rsub Rsubs InplaceCopy InplaceFillScalar InplaceZero InplaceOne
        MaxDim MinDim Topk ReduceSum Mean Amax Amin ArgMax Arange Cat Argsort"""
    )
)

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
    is_in_place = "Inplace" in operator or operator in _UPDATING
    if not is_in_place:
        roles.update(dict.fromkeys(tensors[-2 if operator in _WITH_TWO_RESULTS else -1 :], WRITTEN))
    # aclnnIndexAdd adds to self, and then copies that to out.
    if is_in_place or operator == "aclnnIndexAdd":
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
