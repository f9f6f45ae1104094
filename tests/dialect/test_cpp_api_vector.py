"""The vector operations of kernel_operator.h, against NumPy and exact fractions."""

import functools
import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
import simd_support
from numpy.testing import assert_allclose, assert_array_equal
from simd_support import A2, A5, BF16, POISON, TYPES, both_chips, numbers
from support import assert_same_bits, random_bits

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
launch = functools.partial(simd_support.launch, "cpp_api_vector.asc")

ROW = 1024
FLOATS = TYPES[:2]
#: In the order of the kernel's `op`.
OPERATIONS = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Max": np.maximum,
    "Min": np.minimum,
    "Adds": lambda a, b: a + b[0],
    "Muls": lambda a, b: a * b[0],
    "Maxs": lambda a, b: np.maximum(a, b[0]),
    "Mins": lambda a, b: np.minimum(a, b[0]),
    "Duplicate": lambda a, b: np.full_like(a, b[0]),
    "Abs": lambda a, b: np.abs(a),
    "Relu": lambda a, b: np.maximum(a, 0),
    "Div": np.divide,
    "Exp": lambda a, b: np.exp(a),
    "Ln": lambda a, b: np.log(a),
    "Sqrt": lambda a, b: np.sqrt(a),
    "Rsqrt": lambda a, b: 1 / np.sqrt(a),
    "Reciprocal": lambda a, b: 1 / a,
}
NAMES = list(OPERATIONS)
MODES = ["NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD"]
ROUNDED = MODES[1:6]


def rows_of(dtype, count=3):
    return numbers((count, ROW // np.dtype(dtype).itemsize), dtype)


def elementwise(name, rows, count):
    return launch("elementwise", rows, rows.dtype, NAMES.index(name), count)[0]


@both_chips
@pytest.mark.parametrize("dtype", TYPES[:4])
def test_exact_operations_change_only_the_first_count_elements(dtype):
    rows = rows_of(dtype)
    for name in NAMES[: 12 if dtype in FLOATS else 10]:
        for count in (0, 1, 77, rows.shape[1]):
            expected = rows.copy()
            expected[0, :count] = OPERATIONS[name](rows[1], rows[2])[:count]
            assert_same_bits(elementwise(name, rows, count), expected)


@both_chips
@pytest.mark.parametrize("dtype", FLOATS)
def test_functions_are_within_one_ulp(dtype):
    rows = np.abs(rows_of(dtype))
    for name in NAMES[12:]:
        exact = OPERATIONS[name](*rows[1:].astype("f8"))
        result = elementwise(name, rows, rows.shape[1])[0]
        assert_allclose(result, exact, rtol=np.finfo(dtype).eps, err_msg=name)


def test_max_and_min_pass_on_a_nan_from_either_side():
    rows = rows_of("f4")
    rows[1, 0] = rows[2, 1] = np.nan
    for name in ("Max", "Min"):
        assert np.isnan(elementwise(name, rows, 3)[0, :3]).tolist() == [True, True, False]


@both_chips
def test_only_3510_flushes_subnormals_in_div(soc):
    rows = rows_of("f4")
    rows[1:, :2] = [[2.0**-130, 2.0**-120], [2.0**-10, 2.0**10]]
    expected = [0, 0] if soc == A5 else [2.0**-120, 2.0**-130]
    assert elementwise("Div", rows, 2)[0, :2].tolist() == expected


def test_a_mask_is_a_number_of_lanes_or_a_bit_for_each():
    rows, bits = rows_of("f4"), 0x8000_0F00_0000_01F5
    first = np.arange(256) % 64 < 21
    chosen = np.array([bits >> lane % 64 & 1 for lane in range(256)], bool)
    for op, enabled, values in [
        (0, first, rows[1] + rows[2]),
        (1, chosen, rows[1] + rows[2]),
        (3, first, np.tile(rows[1, :64], 4) * 3),
        (4, chosen, np.float32(5)),
    ]:
        [result] = launch("masked", rows, op, 21, bits)
        assert_array_equal(result[0], np.where(enabled, values, rows[0]))


def test_block_and_repeat_strides_skip_and_broadcast():
    rows = rows_of("f4")
    blocks = rows.reshape(3, 32, 8)
    expected = blocks[1, ::2] + blocks[2, :2].repeat(8, axis=0)
    assert_array_equal(launch("masked", rows, 2, 0, 0)[0][0, :128], expected.ravel())


@both_chips
@pytest.mark.parametrize("dtype", FLOATS)
def test_reductions_give_the_value_and_its_first_index(dtype):
    rows = rows_of(dtype)
    rows[1, [70, 130, 250]] = 9, 9, 99
    rows[1, [5, 199]] = -9
    for op, value, position in [(0, 9, 70), (1, -9, 5)]:
        result = launch("reduce", rows, dtype, op, 200, True)[0][0]
        assert (result[0], result.view(f"u{dtype.itemsize}")[1]) == (value, position)
        assert_array_equal(result[2:], rows[0, 2:])
    rows[1, 150] = np.nan
    assert np.isnan(launch("reduce", rows, dtype, 0, 200, False)[0][0, 0])


@pytest.mark.parametrize("soc", [A2])
def test_reduce_sum_adds_neighbours_in_a_tree(soc):
    rows = rows_of("f2")
    level = np.where(np.arange(512) < 300, rows[1], 0).astype("f2")
    while level.size > 1:
        level = level[::2] + level[1::2]
    assert launch("reduce", rows, rows.dtype, 2, 300, False)[0][0, 0] == level[0]


@pytest.mark.emulator
@both_chips
def test_only_2201_overwrites_the_work_buffer(soc):
    rows = rows_of("f4")
    expected = rows[2].copy()
    if soc == A2:
        expected[:8].view("u1")[:] = POISON
    assert_same_bits(launch("reduce", rows, rows.dtype, 0, 256, False)[0][2], expected)


def cast(values, to, mode):
    to = np.dtype(to)
    rows = np.zeros((2, ROW), "u1")
    rows[1, : values.nbytes] = values.view("u1")
    [result] = launch("cast", rows, to, values.dtype, MODES.index(mode), values.size)
    return result[0].view(to)[: values.size]


def round_exactly(value, to, mode, whole):
    """Round a fraction to a whole number, or else to the digits of a float type."""
    unit = Fraction(1)
    if not whole and value:
        info = ml_dtypes.finfo(to)
        exponent = abs(value.numerator).bit_length() - value.denominator.bit_length()
        unit = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    units = abs(value) / unit
    down, up = math.floor(units), math.ceil(units)
    magnitude = {
        "NONE": round(units),
        "RINT": round(units),
        "FLOOR": up if value < 0 else down,
        "CEIL": down if value < 0 else up,
        "ROUND": math.floor(units + Fraction(1, 2)),
        "TRUNC": down,
        "ODD": down if down % 2 else up,
    }[mode]
    result = magnitude * unit * (-1 if value < 0 else 1)
    if to.kind in "iu":
        return min(max(int(result), np.iinfo(to).min), np.iinfo(to).max)
    return float(result)


def awkward_values(dtype):
    """Values of many sizes, with ties for every target type among them."""
    if dtype.kind in "iu":
        shifts = np.arange(100) % (8 * dtype.itemsize)
        ties = [n for n in (2049, 2051, 2**24 + 1, 2**24 + 3) if n <= np.iinfo(dtype).max]
        ties = np.array(ties + [-n for n in ties], dtype)
        return np.concatenate([random_bits(100, dtype) >> shifts.astype(dtype), ties])
    scaled = numbers(100, "f8") * 2.0 ** np.linspace(-26, 12, 100).round()
    ties = np.array([0.5, 1.5, 2.5, 1 + 2**-11, 1 + 3 * 2**-11, 1 + 2**-8, 2**-25, 300])
    return np.concatenate([scaled, ties, -ties]).astype(dtype)


@pytest.mark.parametrize(
    ("source", "targets", "modes"),
    [
        ("f2", ["f4"], ["NONE"]),
        (BF16, ["f4"], ["NONE"]),
        ("i1", ["f2"], ["NONE"]),
        ("u1", ["f2"], ["NONE"]),
        ("i2", ["f4"], ["NONE"]),
        ("i4", ["i2", "i8"], ["NONE"]),
        ("i8", ["i4"], ["NONE"]),
        ("f4", ["f2"], MODES),
        ("f4", [BF16, "i2", "i4", "i8", "f4"], ROUNDED),
        ("i4", ["f4"], ROUNDED),
        ("i8", ["f4"], ROUNDED),
        ("i2", ["f2"], ROUNDED),
        ("f2", ["i1", "u1", "i2", "i4"], ROUNDED),
        (BF16, ["i4"], ROUNDED),
    ],
    ids=str,
)
def test_cast_rounds_as_its_mode_says(source, targets, modes):
    values = awkward_values(np.dtype(source))
    exact = [Fraction(v.item() if values.dtype.kind in "iu" else float(v)) for v in values]
    for to in map(np.dtype, targets):
        whole = to.kind in "iu" or to == values.dtype
        for mode in modes:
            result = cast(values, to, mode)
            actual = result.tolist() if to.kind in "iu" else result.astype("f8").tolist()
            assert actual == [round_exactly(v, to, mode, whole) for v in exact], (to, mode)


def test_cast_saturates_integers_and_overflows_half():
    values = np.array([np.nan, np.inf, -np.inf, 1e30, -1e30], "f4")
    for to in ("i2", "i4", "i8"):
        low, high = np.iinfo(to).min, np.iinfo(to).max
        assert cast(values, to, "RINT").tolist() == [0, high, low, high, low]
    for mode in MODES:
        assert_array_equal(cast(values, "f2", mode), [np.nan, np.inf, -np.inf, np.inf, -np.inf])


@pytest.mark.emulator
@both_chips
def test_only_2201_casts_int32_to_float_with_none(soc):
    values = np.array([3, -7], "i4")
    if soc == A2:
        assert cast(values, "f4", "NONE").tolist() == [3, -7]
        return
    with pytest.raises(pg.DeviceFault, match=r"int32 to float32 .* CAST_NONE .* Use CAST_RINT"):
        cast(values, "f4", "NONE")


def test_cast_narrows_in_place():
    values = numbers(256, "f4")
    assert_array_equal(launch("narrow_in_place", values)[0].view("f2")[:256], values.astype("f2"))
