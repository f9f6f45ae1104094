"""Arithmetic, comparisons, casts and `where` on device arrays, against NumPy."""

import array as arrays
import operator
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from views import ALL, BFLOAT16, REAL, SEEDS, SHAPES, assert_same, on_device, values

import pyacl_gather as pg

pytestmark = [
    pytest.mark.usefixtures("runtime"),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]

ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv]
IN_PLACE = [operator.iadd, operator.isub, operator.imul, operator.itruediv]
ORDERS = [operator.lt, operator.le, operator.gt, operator.ge]
BINARY = [*ARITHMETIC, operator.eq, operator.ne, *ORDERS]
NUMBERS = [0, 1, -3, 3, 200, -129, 2**31, 2**63, -(2**70), True, False, 0.1, 3.0, -0.0, 2.5, 1e30]
NUMBERS += [np.nan, np.inf, 1 + 2j, np.float32(0.1), np.float64(3), np.int8(-3), np.uint64(3)]
DTYPES = st.sampled_from(ALL)


def shapes(count):
    return mutually_broadcastable_shapes(num_shapes=count, max_dims=4, min_side=0, max_side=4)


def name(function):
    return function.__name__


def agrees(apply, hosts, devices):
    """Twice, since the second call may take the fast path. Complex numbers have no order here."""
    try:
        expected = apply(*hosts)
    except (TypeError, OverflowError) as error:
        if apply not in ARITHMETIC and isinstance(error, OverflowError):  # For bools alone.
            assert_same(apply(*devices), apply(*(each + 0 for each in hosts)))
            return
        with pytest.raises(TypeError if isinstance(error, TypeError) else OverflowError):
            apply(*devices)
        return
    if apply in ORDERS and expected.size and any(map(np.iscomplexobj, hosts)):
        with pytest.raises(pg.InvalidArgumentError, match="complex"):
            apply(*devices)
        return
    is_complex = np.iscomplexobj(expected)
    for _ in range(2):
        result = apply(*devices)
        if is_complex:  # Libraries differ in which part of a product is NaN, and in the last bit.
            is_finite = np.isfinite(expected)
            result, wanted = pg.where(is_finite, result, 0), np.where(is_finite, expected, 0)
        assert_same(result, wanted if is_complex else expected, 1e-6 * is_complex)


@pytest.mark.parametrize("apply", BINARY, ids=name)
@settings(max_examples=60)
@given(shapes(2), DTYPES, DTYPES, SEEDS)
def test_two_arrays(apply, sizes, left, right, seed):
    rng = np.random.default_rng(seed)
    a, b = sizes.input_shapes
    hosts = values(a, left, rng), values(b, right, rng)
    agrees(apply, hosts, [on_device(each, rng) for each in hosts])


@pytest.mark.parametrize("apply", BINARY, ids=name)
@settings(max_examples=80)
@given(DTYPES, st.sampled_from(NUMBERS), st.booleans(), SEEDS)
def test_an_array_and_a_number(apply, dtype, number, is_left, seed):
    rng = np.random.default_rng(seed)
    host = values((3, 7), dtype, rng)
    order = slice(None, None, -1 if is_left else 1)
    agrees(apply, [host, number][order], [on_device(host, rng), number][order])


@pytest.mark.parametrize("dtype", [np.float32, np.float16, BFLOAT16, np.float64], ids=str)
@pytest.mark.parametrize("number", [0.1, 3, 3.3])
def test_a_number_gives_numpys_last_bit(dtype, number):
    host = np.random.default_rng(0).normal(size=70001).astype(dtype)
    host[0] = number
    x = pg.asarray(host)
    for apply in BINARY:
        assert_same(apply(x, number), apply(host, number))
        assert_same(apply(number, x), apply(number, host))


@pytest.mark.parametrize("apply", IN_PLACE, ids=name)
@settings(max_examples=50)
@given(SHAPES, st.sampled_from(REAL), st.sampled_from([*REAL, 2, 0.5]), SEEDS)
def test_in_place(apply, shape, dtype, other, seed):
    rng = np.random.default_rng(seed)
    host = values(shape, dtype, rng)
    operand = values(shape[1:], other, rng) if isinstance(other, np.dtype) else other
    x = on_device(host, rng)
    on_it = on_device(operand, rng) if isinstance(other, np.dtype) else other
    for _ in range(2):
        try:
            apply(host, operand)
        except TypeError:
            with pytest.raises(TypeError, match="astype"):
                apply(x, on_it)
        else:
            assert apply(x, on_it) is x
        assert_same(x, host)


@pytest.mark.parametrize("keys", [np.s_[1:, :-1], np.s_[:-1, 1:], np.s_[:, :], np.s_[:, 0]])
def test_an_operand_may_overlap_its_target(keys):
    host = np.arange(90000.0).reshape(300, 300)
    x = pg.asarray(host)
    for array in (host, x):
        array[keys[0]] += array[keys[1]]
        array -= array.T
    assert_same(x, host)


@pytest.mark.parametrize("apply", [operator.neg, abs], ids=name)
@pytest.mark.parametrize("dtype", [*REAL, np.dtype("F")], ids=str)
def test_one_array(apply, dtype):
    rng = np.random.default_rng(0)
    host = values((5, 9), dtype, rng)
    if dtype.kind == "c" and apply is abs:
        assert_same(abs(on_device(host, rng)), abs(host), 1e-6)
    else:
        agrees(apply, [host], [on_device(host, rng)])


@settings(max_examples=150)
@given(SHAPES, st.sampled_from(REAL), DTYPES, SEEDS)
def test_astype(shape, before, after, seed):
    rng = np.random.default_rng(seed)
    is_defined = before.kind in "biu" or after.kind not in "iu"
    host = values(shape, before, rng, special=is_defined)
    host = host if is_defined else np.array(abs(host))
    x = on_device(host, rng)
    for result in (x.astype(after), x.astype(after), pg.asarray(x, after).copy()):
        assert result.is_contiguous
        assert_same(result, host.astype(after))


@settings(max_examples=120)
@given(shapes(3), st.sampled_from(REAL), DTYPES, st.sampled_from([None, 1, 0.5]), SEEDS)
def test_where(sizes, condition, dtype, number, seed):
    rng = np.random.default_rng(seed)
    hosts = [
        values(*pair, rng)
        for pair in zip(sizes.input_shapes, (condition, dtype, "i1"), strict=True)
    ]
    devices = [on_device(each, rng) for each in hosts]
    if number is not None:
        hosts[2] = devices[2] = number
    assert_same(pg.where(*devices), np.where(*hosts))


def test_host_arrays_and_lists_are_uploaded():
    host = np.array([[1, 2, 3], [4, 5, 6]], np.int8)
    x = pg.asarray(host)
    assert_same(x + host, host + host)
    assert_same(host[0] - x, host[0] - host)
    assert_same(x * [1.5, 2, 3], host * [1.5, 2, 3])
    assert_same(host[:, ::-1] < x, host[:, ::-1] < host)
    assert_same(pg.where([True, False], 1, 2.5), [1, 2.5])


def test_a_pinned_operand_is_read_at_the_call(stream):
    pinned = pg.pinned_empty(4, np.int64)
    x, results = pg.zeros(4, np.int64), []
    with pg.use_stream(stream):
        for step in range(50):
            pinned[:] = step
            results.append(x + pinned)
    assert [each.tolist() for each in results] == [[step] * 4 for step in range(50)]


@pytest.mark.parametrize("other", [Decimal(1), Fraction(1), arrays.array("d", [1]), bytearray(1)])
def test_equality_with_other_numbers_is_no_plain_false(other):
    with pytest.raises(TypeError, match="pass a number"):
        assert pg.ones(1) == other


def test_numpy_reduces_an_array_that_is_given_by_keyword():
    assert np.mean(a=pg.asarray([1.0, 4.0])) == 2.5


def test_equality_with_what_has_no_values_is_false():
    x = pg.ones(3)
    assert (x == None, x != None, x == "auto", x in (None, "auto")) == (False, True, False, False)  # noqa: E711


@pytest.mark.parametrize(
    ("use", "kind", "message"),
    [
        (lambda x: x + "1", TypeError, "pass a number, a DeviceArray"),
        (lambda x: x < None, TypeError, "pass a number, a DeviceArray"),
        (lambda x: x + x.T, pg.InvalidArgumentError, r"\(2, 3\) and \(3, 2\), which do not"),
        (lambda x: x + 300, OverflowError, r"300, which int8 cannot hold.*astype"),
        (lambda x: operator.iadd(x[0], x), pg.InvalidArgumentError, r"write x = x \+ y"),
        (
            lambda x: operator.iadd(x[0].broadcast_to((2, 3)), 1),
            pg.InvalidArgumentError,
            "broadcast view",
        ),
        (lambda x: x.astype("f4", out=x), pg.InvalidArgumentError, "the result is float32"),
        (lambda x: x.copy(out=np.ones((2, 3))), TypeError, "pass a DeviceArray"),
        (
            lambda x: x.reshape(2, 3, *[1] * 7) + 1,
            pg.InvalidArgumentError,
            "rank 9, but the most is 8",
        ),
        (lambda x: pg.zeros(2, [("a", "i4")]) + 1, pg.InvalidArgumentError, "records"),
    ],
)
def test_bad_operands(use, kind, message):
    with pytest.raises(kind, match=message):
        use(pg.ones((2, 3), np.int8))


@pytest.mark.emulator
@pytest.mark.parametrize("soc", ["Ascend310P3", "Ascend310B1", "Ascend910A"])
def test_older_chips_say_what_they_lack_and_do_the_rest(soc):
    with pytest.raises(pg.InvalidArgumentError, match=f"bfloat16, but {soc} takes only"):
        pg.ones(3, BFLOAT16) + 1
    host = np.array([np.nan, -1.5, 2, np.inf], np.float32)
    x = pg.asarray(host)
    assert_same(pg.where(x > 0, x, -x), np.where(host > 0, host, -host))
    assert_same(pg.take(x, pg.asarray([0, -1, 3]), fill_value=7), np.float32([np.nan, 7, np.inf]))
