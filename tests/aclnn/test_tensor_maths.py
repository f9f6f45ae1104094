"""Element-wise maths, reductions and list operators through `aclnn.call`, against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pyacl_gather as pg
from pyacl_gather.raw import lib

pytestmark = pytest.mark.usefixtures("runtime")

RNG = np.random.default_rng(0)
X = RNG.normal(size=(3, 4, 300)).astype("f4") * 3
P = RNG.uniform(0.1, 4, X.shape).astype("f4")
Y = RNG.normal(size=(4, 1)).astype("f4")
N = RNG.integers(-99, 99, X.shape, "i4")
D = RNG.integers(-9, 9, 300, "i4") * 2 + 1
ODD = np.array([np.nan, np.inf, -np.inf, 0, -1.5, 2.5], "f4")


def with_gaps(array):
    spread = pg.empty((*array.shape, 2), array.dtype)[..., 1]
    spread[...] = array
    return spread


def on_device(arguments):
    return [with_gaps(each) if isinstance(each, np.ndarray) else each for each in arguments]


def softmax(x, axis):
    return np.exp(x) / np.exp(x).sum(axis, keepdims=True)


RESULTS = [
    ("Sqrt", [P], np.sqrt(P)),
    ("Log", [abs(D)], np.log(abs(D)).astype("f4")),
    ("Exp", [X.astype("f2") / 9], np.exp(X.astype("f2") / 9)),
    ("Sin", [X.astype("f8")], np.sin(X.astype("f8"))),
    ("Reciprocal", [X + 1j * P], 1 / (X + 1j * P)),
    ("Round", [ODD], np.round(ODD)),
    ("Sign", [N], np.sign(N)),
    ("PowTensorScalar", [N, 5], N**5),
    ("PowScalarTensor", [2, X], 2**X),
    ("PowTensorTensor", [P, Y], P**Y),
    ("FloorDivide", [N, D], N // D),
    ("FloorDivides", [X, 0.25], X // 0.25),
    ("DivMod", [N, D, 1], np.trunc(N / D).astype("i4")),
    ("RemainderTensorTensor", [X, Y], X % Y),
    ("RemainderScalarTensor", [50, D], 50 % D),
    ("FmodScalar", [N, -7], np.fmod(N, -7)),
    ("Maximum", [ODD, Y], np.maximum(ODD, Y)),
    ("ClampMinTensor", [X, Y], np.maximum(X, Y)),
    ("Lerps", [X, Y, 0.75], X + 0.75 * (Y - X)),
    ("Addcmul", [N, D, D, 3], N + 3 * D * D),
    ("Addcdiv", [X, Y, P, -2.0], X - 2 * Y / P),
    ("LogicalXor", [N, X > 0], (N != 0) ^ (X > 0)),
    ("BitwiseNot", [X > 0], X <= 0),
    ("BitwiseAndScalar", [N, 12], N & 12),
    ("RightShift", [N, abs(D)], N >> abs(D)),
    ("IsFinite", [ODD], np.isfinite(ODD)),
    ("IsClose", [X, Y, 0.5, 0.1, False], np.isclose(X, Y, 0.5, 0.1)),
    ("NanToNum", [ODD, 1.0, 2.0, 3.0], np.nan_to_num(ODD, nan=1, posinf=2, neginf=3)),
    ("ThresholdBackward", [P, X, 0.0], P * (X > 0)),
    ("All", [N > -98, [0, 2], False], (N > -98).all((0, 2))),
    ("Any", [N > 90, [1], True], (N > 90).any(1, keepdims=True)),
    ("Equal", [N, N.astype("i8")], np.array([True])),
    ("Equal", [N, D], np.array([False])),
    ("ProdDim", [N, 1, False, lib.ACL_INT64], N.prod(1, "i8")),
    ("Max", [X], X.max()),
    ("ArgMin", [X, 2, False], X.argmin(2)),
    ("Cumsum", [N, -1, lib.ACL_INT64], N.cumsum(-1, "i8")),
    ("VarCorrection", [X, [0, 2], 1, False], X.var((0, 2), ddof=1)),
    ("Norm", [X, 3.0, [1], False], np.linalg.norm(X, 3, 1)),
    ("Softmax", [X, 1], softmax(X, 1)),
    ("LogSumExp", [X, [2], False], np.log(np.exp(X).sum(2))),
    ("MseLoss", [X, Y, 1], np.square(X - Y).mean()),
    ("Eye", [3, 5], np.eye(3, 5, dtype="i4")),
    ("Linspace", [-1.0, 2.0, 40_000], np.linspace(-1, 2, 40_000, dtype="f4")),
]


def check_result(name, arguments, expected):
    out = pg.empty((*expected.shape, 2), expected.dtype)[..., 0]
    pg.aclnn.call(f"aclnn{name}", *on_device(arguments), out)
    if expected.dtype.kind in "fc":
        assert_allclose(out.numpy(), expected, 16 * np.finfo(expected.dtype).eps, 2e-6)
    else:
        assert_array_equal(out.numpy(), expected)


@pytest.mark.parametrize(("name", "arguments", "expected"), RESULTS, ids=[r[0] for r in RESULTS])
def test_results_on_views_with_gaps(name, arguments, expected):
    check_result(name, arguments, expected)


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("Sigmoid", [], 1 / (1 + np.exp(-X))),
        ("GtTensor", [Y], X > Y),
        ("MaskedFillScalar", [Y > 0, 7], np.where(Y > 0, 7, X)),
        ("MaskedFillTensor", [P > 2, np.array(5)], np.where(P > 2, 5, X)),
        ("FillTensor", [np.array(5)], np.full_like(X, 5)),
    ],
)
def test_results_in_place(name, arguments, expected):
    x = with_gaps(X)
    pg.aclnn.call(f"aclnnInplace{name}", x, *on_device(arguments))
    assert_allclose(x.numpy(), expected, 1e-6)


@pytest.mark.parametrize(("low", "high"), [(Y, None), (None, P), (Y, P)])
def test_either_limit_of_a_clamp_may_be_absent(low, high):
    out = pg.empty(X.shape, "f4")
    limits = [each if each is None else pg.asarray(each) for each in (low, high)]
    pg.aclnn.call("aclnnClampTensor", pg.asarray(X), *limits, out)
    assert_array_equal(out.numpy(), np.clip(X, low, high))


def test_empty_axes_reduce_to_the_neutral_value():
    out = pg.zeros(3, "f4")
    pg.aclnn.call("aclnnProdDim", pg.empty((3, 0), "f4"), 1, False, lib.ACL_FLOAT, out)
    assert out.tolist() == [1, 1, 1]


def test_repeated_steps_on_lists_follow_their_arrays():
    kept = []
    for rate in (0.5, 0.5, 0.5, 0.25):
        kept.append(weights := [pg.asarray(X), pg.empty(0, "f4"), pg.asarray(Y)])
        grads = [pg.asarray(P), pg.empty(0, "f4"), pg.asarray(Y)]
        pg.aclnn.call("aclnnForeachAddListV2", weights, grads, -rate, weights)
        assert_allclose(weights[0].numpy(), X - rate * P, 1e-6)
        assert_allclose(weights[2].numpy(), Y - rate * Y, 1e-6)


@pytest.mark.emulator
@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("Abs", [X.astype("c16"), X.astype("f8")], "complex128, but .* takes only .*complex64"),
        ("Exp", [N, X], "self has dtype int32, but"),
        ("Sqrt", [P, N], "the result is float32, which cannot be cast"),
        ("Floor", [X, X.astype("f2")], "must have that of self"),
        ("Maximum", [X, ODD, X], "do not broadcast"),
        ("PowTensorScalar", [N, -1, N], "no negative powers"),
        ("BitwiseOrScalar", [N, 0.5, N], "common form of the operands has dtype float32"),
        ("DivMod", [N, D, 3, N], "mode is 3"),
        ("InplaceMaskedFillScalar", [Y, X > 0, 1], "selfRef has shape"),
        ("InplaceFillTensor", [X, Y], "must have one element"),
        ("Softmax", [X, 3, X], "dim is 3"),
        ("Cumsum", [N, 0, lib.ACL_INT64, N], "but dtype is int64"),
        ("Linspace", [0, 1, 5, ODD], "6 elements, but steps is 5"),
    ],
)
def test_refusals(name, arguments, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        pg.aclnn.call(f"aclnn{name}", *on_device(arguments))


@pytest.mark.emulator
def test_lists_must_match():
    x, y = [pg.asarray(X)], [pg.asarray(Y)]
    with pytest.raises(pg.InvalidArgumentError, match="equally long"):
        pg.aclnn.call("aclnnForeachMulList", x, y * 2, x)
    with pytest.raises(pg.InvalidArgumentError, match="x2 has shape"):
        pg.aclnn.call("aclnnForeachMulList", x, y, x)


@pytest.mark.emulator
def test_a_gap_is_named_as_the_emulators():
    with pytest.raises(pg.AclError, match="the emulator lacks a result of int32 in an output"):
        pg.aclnn.call("aclnnPowTensorScalar", pg.asarray(N), 9, pg.empty(N.shape, "i8"))


@pytest.mark.emulator
def test_the_checker_finds_nothing_in_correct_calls():
    with pg.check():
        for row in RESULTS:
            check_result(*row)


@pytest.mark.emulator
@pytest.mark.parametrize(
    ("name", "attributes", "defined", "undefined"),
    [("Cumsum", [1, lib.ACL_FLOAT], (1, 1), (1, 3)), ("Softmax", [1], (0, 3), (1, 0))],
)
def test_the_checker_follows_an_unset_element_along_its_line(name, attributes, defined, undefined):
    def read(place):
        with pg.check():
            x, out = pg.empty((2, 4), "f4"), pg.empty((2, 4), "f4")
            x[0], x[1, :2], x[1, 3] = 1, 2, 3
            pg.aclnn.call(f"aclnn{name}", x, *attributes, out)
            return out[place].item()

    assert read(defined) > 0
    with pytest.raises(pg.CheckError, match="uninitialized"):
        read(undefined)
