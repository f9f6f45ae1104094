"""The operators behind the array functions: what each chip refuses, and where it surprises."""

import numpy as np
import pytest
from acl_calls import A2, A950, ACL_DTYPES, P310, error_text
from numpy.testing import assert_array_equal
from operator_calls import Call, tensor

import pyacl_gather as pg

pytestmark = pytest.mark.emulator

INVALID = 161002
ONE = np.int64(1)
F, INDEX, BOOL = tensor([2]), tensor([2], "int64"), tensor([2], "bool")
BASIC = {"float16", "float32", "int8", "uint8", "int32", "int64", "bool"}
REAL, COMPLEX = BASIC | {"int16", "float64"}, {"complex64", "complex128"}
WIDE = {"uint16", "uint32", "uint64"}

#: The arguments around a tensor x, its dtypes on every chip, and the further ones of the 950.
DTYPES = {
    "aclnnSub": (lambda x: (x, x, ONE, x), REAL | COMPLEX, set()),
    "aclnnRsub": (lambda x: (x, x, ONE, x), REAL - {"bool"} | COMPLEX, set()),
    "aclnnMul": (lambda x: (x, x, x), REAL | COMPLEX, set()),
    "aclnnNeg": (lambda x: (x, x), REAL - {"bool", "uint8", "int16"} | COMPLEX, set()),
    "aclnnNeTensor": (lambda x: (x, x, BOOL), REAL | COMPLEX, {"uint64"}),
    "aclnnLtTensor": (lambda x: (x, x, BOOL), REAL | WIDE, set()),
    "aclnnLeTensor": (lambda x: (x, x, BOOL), REAL | {"uint16"}, {"uint64"}),
    "aclnnClamp": (lambda x: (x, ONE, None, x), REAL - {"bool"}, set()),
    "aclnnInplaceOne": (lambda x: (x,), REAL, set()),
    "aclnnArange": (
        lambda x: (ONE, np.int64(3), ONE, x),
        REAL - {"bool", "int8", "uint8", "int16"},
        set(),
    ),
    "aclnnAmax": (lambda x: (x, (), True, x | {"shape": [1]}), REAL, set()),
    "aclnnArgMax": (lambda x: (x, 0, False, tensor([], "int64")), REAL - {"bool"}, {"uint16"}),
    "aclnnArgsort": (lambda x: (x, 0, False, INDEX), REAL - {"bool", "float64"}, WIDE),
    "aclnnTopk": (lambda x: (x, 2, 0, True, True, x, INDEX), REAL - {"bool"}, WIDE),
    "aclnnScatterAdd": (lambda x: (x, 0, INDEX, x, x), REAL | COMPLEX, set()),
    "aclnnIndexAdd": (lambda x: (x, 0, INDEX, x, ONE, x), REAL, set()),
    "aclnnInplaceIndexCopy": (lambda x: (x, 0, INDEX, x), REAL | COMPLEX, {"uint32", "uint64"}),
}


@pytest.mark.parametrize("soc", [P310, A2, A950])
def test_each_chip_has_its_dtypes(acl, soc):
    for name, (arguments, everywhere, on_950) in DTYPES.items():
        taken = {
            each for each in ACL_DTYPES if not Call(acl, name, *arguments(tensor([2], each))).status
        }
        assert taken == everywhere | ({"bfloat16"} if soc != P310 else set()) | (
            on_950 if soc == A950 else set()
        ), name


REFUSED = {
    "does not lead from start": ("aclnnArange", ONE, np.int64(0), ONE, F),
    "out has 2 elements, but the range has 4": ("aclnnArange", ONE, np.int64(5), ONE, F),
    "the result has shape [2]": ("aclnnInplaceCopy", tensor([1]), F),
    "have no common dtype": ("aclnnInplaceFillScalar", tensor([2], "uint32"), ONE),
    "the result is float32": ("aclnnDiv", INDEX, INDEX, INDEX),
    "names axis 0 twice": ("aclnnReduceSum", F, (0, -1), False, 0, tensor([])),
    "but dtype is int32": ("aclnnReduceSum", F, (0,), False, 3, tensor([])),
    "cannot be cast to dtype": ("aclnnMean", F, (0,), False, 3, tensor([], "int32")),
    "nothing to compare": ("aclnnAmin", tensor([0, 2]), (0,), False, F),
    "self has rank 9": ("aclnnAmin", tensor([1] * 9), (), False, tensor([])),
    "must be int64": ("aclnnArgsort", F, 0, False, tensor([2], "int32")),
    "k is 3": ("aclnnTopk", F, 3, 0, True, True, F, INDEX),
    "larger than src": ("aclnnScatter", F, 0, INDEX, tensor([1]), 0, F),
    "the same rank": ("aclnnScatter", F, 0, tensor([1, 1], "int64"), F, 0, F),
    "must be 0-d or 1-D": ("aclnnIndexAdd", F, 0, tensor([2, 1], "int64"), F, ONE, F),
    "a slice for each index": ("aclnnInplaceIndexCopy", F, 0, INDEX, tensor([3])),
}


@pytest.mark.parametrize("soc", [A950])
def test_stage_one_refuses_and_gives_the_reason(acl):
    for reason, arguments in REFUSED.items():
        assert Call(acl, *arguments).status == INVALID, reason
        assert reason in error_text()


@pytest.mark.parametrize("soc", [A2, A950])
def test_only_the_950_divides_by_multiplying(acl, soc):
    x = np.arange(1, 200, dtype="f4")
    by_reciprocal, exact = x * np.float32(1 / 3), x / 3
    assert (by_reciprocal != exact).any()
    result = Call(acl, "aclnnDivs", x, np.float64(3), np.zeros_like(x)).result()
    assert_array_equal(result, by_reciprocal if soc == A950 else exact)


@pytest.mark.parametrize("soc", [A2, A950])
def test_a_scalar_is_promoted_as_each_chip_does_it(acl, soc):
    x, verdicts = np.int8([44, 100]), np.zeros(2, bool)
    assert (
        Call(acl, "aclnnLtScalar", x, np.int64(300), verdicts).result().tolist() == [soc == A2] * 2
    )


@pytest.mark.usefixtures("runtime")
class TestThroughCall:
    def test_alpha_and_the_forms_in_place(self):
        x, y = pg.asarray([8.0, 16.0]), pg.asarray([1.0, 2.0])
        for name, *arguments in [
            ("Add", y, 2),
            ("Subs", 2, 3),
            ("Mul", y),
            ("Divs", 2),
            ("Adds", 1, -1),
            ("Sub", y, 0.5),
            ("Muls", 4),
            ("Div", y),
        ]:
            pg.aclnn.call(f"aclnnInplace{name}", x, *arguments)
        assert x.tolist() == [2, 24]
        pg.aclnn.call("aclnnRsub", x, y, 2, x)
        pg.aclnn.call("aclnnClamp", x, -10, None, x)
        assert x.tolist() == [-3, -10]
        pg.aclnn.call("aclnnInplaceZero", x[:1])
        pg.aclnn.call("aclnnInplaceOne", x[1:])
        assert x.tolist() == [0, 1]

    def test_index_add_changes_self_too(self):
        x, out = pg.ones(3), pg.empty(3)
        pg.aclnn.call("aclnnIndexAdd", x, 0, pg.asarray([2, 2]), pg.ones(2), 3, out)
        assert x.tolist() == out.tolist() == [1, 1, 7]

    def test_a_scatter_multiplies(self):
        x, out = pg.full(3, 2.0), pg.empty(3, float)
        pg.aclnn.call("aclnnScatter", x, 0, pg.asarray([2, 2]), pg.asarray([3.0, 5.0]), 2, out)
        assert (x.tolist(), out.tolist()) == ([2, 2, 2], [2, 2, 30])

    def test_a_bad_index_is_a_fault(self):
        x = pg.ones(3)
        pg.aclnn.call("aclnnScatterAdd", x, 0, pg.asarray([0, -1]), pg.ones(2), x)
        with pytest.raises(pg.DeviceFault, match=r"index\[1\] is -1, but axis 0 has size 3"):
            x.numpy()

    def test_cat_promotes_and_skips_a_tensor_of_shape_0(self):
        out = pg.empty((1, 3))
        pg.aclnn.call(
            "aclnnCat", [pg.asarray([[1]]), pg.empty(0), pg.asarray([[2.5, 3]], "f2")], -1, out
        )
        assert out.tolist() == [[1, 2.5, 3]]
        with pytest.raises(pg.InvalidArgumentError, match="may differ only on axis 0"):
            pg.aclnn.call("aclnnCat", [pg.ones((1, 2)), pg.ones((1, 3))], 0, out)

    @pytest.mark.no_acl_check
    @pytest.mark.parametrize(
        "compute",
        [
            lambda x: x * 2,
            lambda x: x.T.copy(),
            lambda x: x.sum(1),
            lambda x: pg.concat([x, x], 1),
            lambda x: pg.topk(x, 2)[0],
            lambda x: pg.index_add(pg.ones((2, 4)), 0, pg.arange(2), x),
            lambda x: pg.scatter(pg.ones((2, 4)), 1, pg.zeros((2, 1), int), x),
        ],
    )
    def test_the_checker_follows_unwritten_elements(self, compute):
        with pytest.raises(pg.CheckError, match="uninitiali"), pg.check():
            x = pg.empty((2, 4))
            x[0] = 1
            compute(x).numpy()
        with pg.check():
            x[1] = 2
            compute(x).numpy()
