"""Compare, Select and GatherMask on UB."""

import numpy as np
import pytest
from conversion_support import DTYPES, PREAMBLE, Calls
from numpy.testing import assert_array_equal
from simd_support import A2, A5, both_chips, compile_errors, numbers, only_2201

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")

MODES = {"lt": np.less, "gt": np.greater, "eq": np.equal}
MODES |= {"le": np.less_equal, "ge": np.greater_equal, "ne": np.not_equal}
COMPARED = {A2: ["half", "float"], A5: [name for name in DTYPES if name != "double"]}
NAMES = """
#define D r.at<float>(0)
#define A r.at<float>(1)
#define B r.at<float>(2)
#define BITS r.at<uint8_t>(3)
#define OUT r.at<uint8_t>(0)
#define SYNC PipeBarrier<PIPE_ALL>()
constexpr SELMODE kFixed = SELMODE(0), kScalar = SELMODE(1), kTensor = SELMODE(2);
"""


def of_each_type(names):
    calls = {}
    for name in names:
        d, a, b = (f"r.at<{name}>({row})" for row in range(3))
        calls["compare", name] = f"Compare(OUT, {a}, {b}, CMPMODE(p), 256)"
        calls["compares", name] = f"CompareScalar(OUT, {a}, ({name})2, CMPMODE(p), 256)"
        calls["select", name] = f"""if (p == 1) Select({d}, BITS, {a}, ({name})2, kScalar, 250);
            else Select<{name}, uint8_t>({d}, BITS, {a}, {b}, SELMODE(p), 250)"""
    return calls


ON_BOTH = {
    "operator": "OUT = A <= B",
    "strided": "Compare(OUT, A, B, CMPMODE::LT, 40, 2, {1, 2, 1, 8, 16, 0})",
    "to register": """SetCmpMask(BITS); Compare(A, B, CMPMODE::LT, 40, {}); GetCmpMask(OUT)""",
    "select strided": "Select(D, BITS, A, B, kTensor, 40, 2, {2, 1, 1, 16, 8, 0})",
    "by register": """SetVectorMask<float>(64);
        if (p == 0) { SetCmpMask(BITS); Select<float, kFixed>(D, A, B, 4, {}); }
        if (p == 1) { SetCmpMask(B); Select(D, BITS, A, 4, {}); }
        if (p == 2) {
          Duplicate(r.at<uint32_t>(4), uint32_t(BITS.GetPhyAddr()), 8); SYNC;
          SetCmpMask(r.at<uint32_t>(4)); Select<float, kTensor>(D, A, B, 4, {});
        }""",
    "pattern": "uint64_t n; GatherMask(D, A, p, false, 0, {1, 3, 9, 0}, n); r.report(n)",
    "in place": "uint64_t n; GatherMask(D, D, 2, false, 0, {1, 8, 8, 0}, n)",
    "gather": """uint64_t n;
        GatherMask(r.at<half>(0), r.at<half>(1), r.at<uint16_t>(3), true, p, {2, 2, 4, 1}, n);
        r.report(n)""",
    "count": "Compare(OUT, A, B, CMPMODE::LT, p)",
    "integers": "Compare(OUT, r.at<int32_t>(1), r.at<int32_t>(2), CMPMODE(p), 64)",
    "unset": "GetCmpMask(OUT)",
    "wrong mode": """if (p) Select(D, BITS, A, B, kScalar, 8);
        else Select(D, BITS, A, 1.0f, kTensor, 8)""",
    "full": """TBuf<TPosition::VECCALC> rest; r.pipe.InitBuffer(rest, 180 * 1024);
        Select(D, BITS, A, B, kTensor, 8)""",
    # The comparison takes 64 elements, of which p are written.
    "padded": """auto part = r.at<float>(4); Duplicate(part, 1.0f, p); SYNC;
        Compares(BITS, part, 0.0f, CMPMODE::GT, 64); SYNC; Select(D, BITS, A, B, kTensor, 21)""",
    "unchosen": "Duplicate(r.at<int16_t>(3), int16_t(p), 16); SYNC;"
    "Select(D, BITS, A, r.at<float>(4), kTensor, 64)",
    "beyond": "uint64_t n; GatherMask(D, A, 1, true, 600, {1, 1, 8, 0}, n)",
}
POINTERS = "r.ptr<float>(1), r.ptr<float>(2)"
WORDS = "r.ptr<uint32_t>(0), r.ptr<uint32_t>(1), r.ptr<uint32_t>(3)"
IN_C = {
    name: f"""if (p) asc_{name}_scalar_sync(r.ptr<uint8_t>(0), r.ptr<float>(1), 2, 4, 1, 1, 8, 8);
        else asc_{name}(r.ptr<uint8_t>(0), {POINTERS}, 4, 1, 1, 1, 8, 8, 8)"""
    for name in MODES
} | {
    "c select": f"""asc_lt({POINTERS}, 1, 1, 1, 1, 8, 8, 8);
        asc_select(r.ptr<float>(0), {POINTERS}, 64)""",
    "c reduce": f"""if (p) asc_reduce({WORDS}, 128);
        else asc_squeeze({WORDS}, 1, 1, 1, 1, 8, 8, 8);
        r.report(asc_get_rsvd_count())""",
    "older": "GatherMask(D, A, 3, {1, 2, 8, 0}); r.report(GetGatherMaskRemainCount())",
    "utils": "GatherMask(D, A, 3, {1, 2, 8, 0}); r.report(AscendCUtils::GetRsvdCnt())",
}
FLEXIBLE = {
    "scalar first": "Compares(OUT, 2.0f, A, CMPMODE::LT, 64, 4, {})",
    "element": "Compares(OUT, A, B[3], CMPMODE::LT, 256)",
    "element first": """static constexpr BinaryConfig first = {0};
        Select<BinaryDefaultType, uint8_t, first>(D, BITS, A[3], B, kScalar, 256)""",
}
CALLS = {
    A2: Calls(ON_BOTH | of_each_type(COMPARED[A2]) | IN_C, NAMES),
    A5: Calls(ON_BOTH | of_each_type(COMPARED[A5]) | FLEXIBLE, NAMES),
}
X, Y, MASK = numbers(512, "f4"), numbers(512, "f4", seed=1), numbers(64, "u1", seed=2)


def unpack(data, count=256):
    return np.unpackbits(data, bitorder="little")[:count].astype(bool)


def small(name, seed):
    return np.random.default_rng(seed).integers(-3, 4, 256).astype(DTYPES[name])


@both_chips
def test_every_type_compares_in_every_mode(soc):
    for name in COMPARED[soc]:
        a, b = small(name, 0), small(name, 1)
        for p, compare in enumerate(MODES.values()):
            result = CALLS[soc](("compare", name), a, b, p=p)
            assert_array_equal(unpack(result), compare(a, b), name)
            assert (result[32:] == 0x55).all()
            assert_array_equal(unpack(CALLS[soc](("compares", name), a, p=p)), compare(a, 2), name)
    assert_array_equal(unpack(CALLS[soc]("operator", X, Y), 512), X <= Y)


@pytest.mark.parametrize("soc", [A5])
def test_3510_compares_a_part_of_a_repeat(soc):
    result = CALLS[soc]("count", X, Y, p=100)
    assert_array_equal(unpack(result, 128), np.pad(X[:100] < Y[:100], (0, 28)))
    assert (result[16:] == 0x55).all()


@both_chips
def test_nan_differs_from_itself_only_on_3510(soc):
    a, b = np.array([np.nan, 0.0], "f4"), np.array([np.nan, -0.0], "f4")
    results = [unpack(CALLS[soc](("compare", "float"), a, b, p=p), 2) for p in range(6)]
    assert np.transpose(results).tolist() == [[0, 0, 0, 0, 0, soc == A5], [0, 0, 1, 1, 1, 0]]


@both_chips
def test_what_a_mask_does_to_a_comparison_depends_on_the_chip(soc):
    repeat, lane = np.mgrid[:2, :64]
    less = X[128 * repeat + lane // 8 * 16 + lane % 8] < Y[lane]
    expected = less if soc == A2 else less & (lane < 40)
    assert_array_equal(unpack(CALLS[soc]("strided", X, Y), 128), expected.ravel())
    expected = unpack(MASK, 128) & (soc == A2)
    expected[:40] = (X < Y)[:40]
    assert_array_equal(unpack(CALLS[soc]("to register", X, Y, MASK), 128), expected)


@both_chips
def test_select_takes_its_bits_as_the_mode_says(soc):
    for name in COMPARED[soc]:
        a, b, before = (numbers(256, DTYPES[name], seed) for seed in range(3))
        fixed = np.resize(unpack(MASK, 256 // a.itemsize), 256)
        two = np.full_like(a, 2)
        for p, (bits, other) in enumerate([(fixed, b), (unpack(MASK), two), (unpack(MASK), b)]):
            result = CALLS[soc](("select", name), a, b, MASK, p=p, dst=before).view(a.dtype)
            assert_array_equal(result[:250], np.where(bits, a, other)[:250], name)
            assert_array_equal(result[250:256], before[250:])


@both_chips
def test_select_with_strides_and_through_the_register(soc):
    repeat, lane = np.mgrid[:2, :40]
    expected, at = np.zeros(512, "f4"), 64 * repeat + lane
    expected[128 * repeat + lane // 8 * 16 + lane % 8] = np.where(unpack(MASK)[at], X[at], Y[lane])
    assert_array_equal(CALLS[soc]("select strided", X, Y, MASK, dst=0 * X).view("f4"), expected)
    cases = [(np.tile(unpack(MASK, 64), 4), Y[:256]), (unpack(MASK), Y[0]), (unpack(MASK), Y[:256])]
    for p, (bits, other) in enumerate(cases):
        result = CALLS[soc]("by register", X, Y, MASK, p=p).view("f4")
        assert_array_equal(result[:256], np.where(bits, X[:256], other))


@pytest.mark.parametrize("soc", [A5])
def test_either_source_may_be_the_scalar_on_3510(soc):
    assert_array_equal(unpack(CALLS[soc]("scalar first", X)), X[:256] > 2)
    assert_array_equal(unpack(CALLS[soc]("element", X, Y)), X[:256] < Y[3])
    result = CALLS[soc]("element first", X, Y, MASK).view("f4")
    assert_array_equal(result[:256], np.where(unpack(MASK), X[3], Y[:256]))


def assert_gathered(result, expected):
    assert result.view("i8")[-1] == expected.size
    assert_array_equal(result.view(expected.dtype)[: expected.size], expected.ravel())
    assert (result[expected.nbytes : -8] == 0x55).all()


@both_chips
def test_gather_mask_packs_the_chosen_elements(soc):
    rows = X[:216].reshape(3, 72)[:, :64]
    for p, (first, step) in enumerate([(0, 2), (1, 2), (0, 4), (1, 4), (2, 4), (3, 4), (0, 1)], 1):
        assert_gathered(CALLS[soc]("pattern", X, p=p), rows[:, first::step])
    assert_array_equal(CALLS[soc]("in place", dst=X).view("f4")[:256], X[1::2])
    halves = numbers(1024, "f2")
    repeat, lane = np.mgrid[:2, :150]
    chosen = unpack(MASK, 512)[256 * repeat + lane]
    expected = halves[64 * repeat + lane // 16 * 32 + lane % 16][chosen]
    assert_gathered(CALLS[soc]("gather", halves, None, MASK, p=150), expected)


@only_2201
def test_the_c_api_and_the_older_gather_mask(soc):
    a, b = small("float", 0), small("float", 1)
    for name, compare in MODES.items():
        assert_array_equal(unpack(CALLS[soc](name, a, b)), compare(a, b))
        assert_array_equal(unpack(CALLS[soc](name, a, p=1)), compare(a, 2))
    assert_array_equal(CALLS[soc]("c select", X, Y).view("f4")[:64], np.minimum(X, Y)[:64])
    for p, count in enumerate([64, 128]):
        assert_gathered(CALLS[soc]("c reduce", X, None, MASK, p=p), X[:count][unpack(MASK, count)])
    assert_gathered(CALLS[soc]("older", X), X[:128:4])
    assert_gathered(CALLS[soc]("utils", X), X[:128:4])


@pytest.mark.emulator
@only_2201
@pytest.mark.parametrize(
    ("name", "p", "message"),
    [
        ("count", 100, "count is 100, .* multiple of 64"),
        ("integers", 0, "int32 only for equality"),
        ("unset", 0, "nothing has set it"),
        ("wrong mode", 0, "needs VSEL_TENSOR_SCALAR_MODE"),
        ("wrong mode", 1, "has two tensors"),
        ("full", 0, "last 8 KB of UB"),
        ("pattern", 0, "pattern is 0"),
        ("pattern", 8, "pattern is 8"),
        ("gather", 0, "mask is 0"),
    ],
)
def test_a_broken_rule_faults(soc, name, p, message):
    with pytest.raises(pg.DeviceFault, match=message):
        CALLS[soc](name, p=p)


@pytest.mark.emulator
@only_2201
def test_the_checker_follows_what_is_chosen(soc):
    with pg.check():
        for name, p in [("padded", 21), ("unchosen", -1), ("by register", 2), ("gather", 150)]:
            CALLS[soc](name, X, Y, MASK, p=p)
    for name, p, rule in [
        ("padded", 8, "uninitialized-read"),
        ("unchosen", 1, "uninitialized-read"),
        ("beyond", 0, "out-of-bounds"),
    ]:
        with pytest.raises(pg.CheckError, match=rule), pg.check():
            CALLS[soc](name, X, Y, MASK, p=p)


@only_2201
def test_what_the_chip_lacks_does_not_compile(soc):
    refused = {
        "Compare(OUT, r.at<int16_t>(1), r.at<int16_t>(2), CMPMODE::EQ, 128)": "Compare does not",
        "Compare(D, A, B, CMPMODE::EQ, 64)": "tensor of uint8_t",
        "Compares(OUT, 1.0f, A, CMPMODE::EQ, 64)": "scalar must be src1",
        "Select(r.at<int32_t>(0), BITS, r.at<int32_t>(1), 0, kScalar, 8)": "Select does not",
        "uint64_t n; GatherMask(D, A, BITS, false, 0, {}, n)": "as wide as the elements",
    }
    body = ";".join(refused)
    errors = compile_errors(f"{PREAMBLE}{NAMES} __aicore__ void f(Rows& r) {{ {body}; }}")
    assert [text for text in refused.values() if text not in errors] == []
