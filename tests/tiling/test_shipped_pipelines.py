"""abs, gather_rows and dequant_swiglu_quant against NumPy, in both modes and on both chips."""

import ml_dtypes
import numpy as np
import pytest
from fake_bisheng import A2, A5, Cann
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from support import assert_same_bits, random_bits, run_python

import pyacl_gather as pg

BF16 = np.dtype(ml_dtypes.bfloat16)
MOST_COLUMNS = {"dav-2201": {2: 8192, 4: 5632}, "dav-3510": {2: 11264, 4: 7168}}

pytestmark = pytest.mark.parametrize("soc", [A5, A2])


def normal(shape, dtype="f4", seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(dtype)


def rows_oracle(x, index, count):
    expected = np.zeros(index.shape + x.shape[1:], x.dtype)
    for place in np.ndindex(index.shape):
        if place[0] < count and 0 <= index[place] < len(x):
            expected[place] = x[index[place]]
    return expected


def check_swiglu(pipe, x, **options):
    y, scale = pipe.dequant_swiglu_quant(x, **options)
    wide = {name: np.asarray(value).astype("f8") for name, value in options.items()}
    d, bias = x.astype("f8"), wide.get("bias", 0)
    if x.dtype == np.int32:
        before = "bias" in options and options["bias"].dtype == np.int32
        d = (d + before * bias) * wide["weight_scale"]
        d = d * wide.get("activation_scale", np.ones(x.shape[:-1])).reshape(*x.shape[:-1], 1)
        d = d + (not before) * bias
    b, a = np.split(d, 2, axis=-1)[:: -1 if options.get("activate_left") else 1]
    with np.errstate(over="ignore"):
        s = a / (1 + np.exp(-a)) * b * wide.get("quant_scale", 1)
    expected = np.abs(s).max(axis=-1) / 127
    assert (y.dtype, y.shape, scale.dtype, scale.shape) == ("i1", s.shape, "f4", expected.shape)
    assert_allclose(scale, expected, rtol=1e-5)
    assert_allclose(y, s / np.where(expected, expected, 1)[..., None], rtol=0, atol=0.51)
    return y, scale


def quantised(shape, seed=0):
    x = np.random.default_rng(seed).integers(-3000, 3000, shape, dtype="i4")
    return x, {"weight_scale": (1.5 + np.sin(np.arange(shape[-1]), dtype="f4")) / 1000}


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_abs_writes_exactly_its_elements(pipe, dtype):
    for size in (0, 1, 10, 17, 4097, 70_001):
        x, padded = normal(size + 1, dtype), pg.asarray(np.full(size + 40, -7, dtype))
        out = padded[3 : size + 3]
        assert pipe.abs(pg.asarray(x)[1:], out=out) is out
        assert_same_bits(padded.numpy(), np.r_[[-7] * 3, abs(x[1:]), [-7] * 37].astype(dtype))
        assert pipe.last_tiling()["count"] == size


def test_abs_of_more_than_all_ubs_hold(runtime):
    device = pg.Device()
    x = np.resize(normal(10_007), device.vector_cores * device.ub_bytes // 4 + 13)
    with pg.TilingPipeline() as pipe:
        assert_same_bits(pipe.abs(x), abs(x))
        assert pipe.last_tiling()["cores"] == device.vector_cores


def test_arrays_of_every_kind(pipe):
    x = normal((6, 5))
    assert_same_bits(pipe.abs(x.astype(">f4")[::-2]), abs(x[::-2]))
    assert_same_bits(pipe.abs(np.float16(-2)), np.array(2, "f2"))
    assert_same_bits(pipe.abs(pg.asarray(x).T).numpy(), abs(x.T))
    assert_same_bits(pipe.abs(pg.asarray(x[0]).broadcast_to((2, 5))).numpy(), abs(x[[0, 0]]))
    for out in (np.zeros_like(x), pg.zeros((5, 6)).T):
        assert pipe.abs(pg.asarray(x), out=out) is out
        assert_same_bits(np.asarray(out), abs(x))


def test_abs_works_in_place(pipe):
    x = normal((70, 300))
    for array in (x.copy(), pg.asarray(x), pg.asarray(x.T).T):
        assert pipe.abs(array, out=array) is array
        assert_same_bits(np.asarray(array), abs(x))


@pytest.mark.emulator
@pytest.mark.no_acl_check
def test_a_fault_names_the_methods_that_were_called(stream):
    x, index = pg.asarray(normal((2, 4), "f2")), pg.asarray([1])
    with pg.TilingPipeline(stream=stream) as pipe:
        pipe.dequant_swiglu_quant(x)
        pg.kernels.gather_rows(x, index, stream=stream)
        pg.gather(x, 0, pg.asarray([[7]]), stream=stream)
        with pytest.raises(pg.DeviceFault) as caught:
            pipe.synchronize()
    for name in ("TilingPipeline.dequant_swiglu_quant", "kernels.gather_rows"):
        assert f"  {name}, queued at test_shipped_pipelines.py:" in str(caught.value)


@pytest.mark.parametrize("count_dtype", ["i4", "i8"])
def test_gather_rows_clamps_a_count_on_the_device(pipe, count_dtype):
    x, index = normal((9, 7)), np.array([8, 0, -1, 3, 9, 3], "i4")
    limits = np.iinfo(count_dtype)
    for count in (limits.min, -1, 0, 1, 4, 6, 7, limits.max - 1, limits.max // 2 + 3):
        out = pg.asarray(np.full((6, 7), 5, "f4"))
        pipe.gather_rows(x, index, pg.asarray([9, count], count_dtype)[1:], out=out)
        assert_same_bits(out.numpy(), rows_oracle(x, index, count))
        assert pipe.last_tiling()["count"] == min(max(count, 0), 6)


@settings(max_examples=15)
@given(
    row=st.sampled_from([(), (0,), (3,), (2, 17), (33_000,)]),
    dtype=st.sampled_from(["u1", "f2", "i8"]),
    picks=st.sampled_from([(0,), (1,), (11,), (4, 3)]),
    count=st.none() | st.integers(-1, 12) | st.just(2**70),
)
def test_gather_rows_of_any_shape(pipe, row, dtype, picks, count):
    x = random_bits((5, *row), dtype)
    index = np.random.default_rng(0).integers(-1, 6, picks)
    expected = rows_oracle(x, index, len(index) if count is None else count)
    assert_same_bits(pipe.gather_rows(x, index, count), expected)


def test_swiglu_reaches_all_six_keys(pipe):
    keys = []
    for dtype in ("f2", BF16, "i4"):
        most = MOST_COLUMNS[pg.backend().arch][np.dtype(dtype).itemsize]
        for columns in (33, 5120, most):
            shape = (3, 2 * columns)
            x, options = quantised(shape) if dtype == "i4" else (3 * normal(shape, dtype), {})
            if dtype == "i4":
                options["bias"] = normal(2 * columns)
            check_swiglu(pipe, x.astype(dtype), quant_scale=normal(columns), **options)
            keys += [pipe.last_tiling()["key"]] * (columns != 5120)
        with pytest.raises(ValueError, match=f"H of at most {most}"):
            pipe.dequant_swiglu_quant(np.zeros((1, 2 * most + 2), dtype))
    assert keys == [0, 2, 1, 3, 4, 5]


@pytest.mark.parametrize("bias", [None, "i4", "f4", "f2", BF16])
def test_swiglu_dequantises(pipe, bias):
    x, options = quantised((2, 3, 38))
    if bias is not None:
        options["bias"] = (normal(38) * (500 if bias == "i4" else 1)).astype(bias)
    check_swiglu(pipe, x, **options)
    for shape in ((6,), (6, 1), (2, 3)):
        factors = np.arange(1, 7, dtype="f4").reshape(shape) / 3
        check_swiglu(pipe, x, activation_scale=factors, activate_left=True, **options)


def test_swiglu_edges(pipe):
    x = normal((5, 20))
    x[1], x[2], x[3] = 0, x[2] * 1e-18, x[3] * 200
    y, scale = check_swiglu(pipe, x.astype(BF16))
    assert (y[1].any(), scale[1], abs(y[2]).max()) == (False, 0, 127)
    for shape in ((2,), (0, 6), (700, 2)):
        check_swiglu(pipe, normal(shape, "f2"))

    out = pg.empty((5, 10), "i1"), np.empty(5, "f4")
    result = pipe.dequant_swiglu_quant(x.astype(BF16), out=out)
    assert [a is b for a, b in zip(result, out, strict=True)] == [True, True]
    assert_array_equal(out[0].numpy(), y)
    assert_array_equal(out[1], scale)


def test_swiglu_uses_as_many_cores_as_pay(pipe):
    cores = []
    for shape in ((4, 8), (3, 8192), (150, 4096)):
        check_swiglu(pipe, normal(shape, "f2"))
        cores.append(pipe.last_tiling()["cores"])
    assert cores == [1, 3, pg.Device().vector_cores]


def test_both_modes_give_the_same_tilings_and_bits(runtime):
    x, options = quantised((40, 600))
    seen = []
    for mode in ("aicpu", "host"):
        with pg.TilingPipeline(mode) as pipe:
            calls = (
                lambda: pipe.abs(normal(50_001)),
                lambda: pipe.gather_rows(x, np.arange(30), pg.asarray([17])).numpy(),
                lambda: np.column_stack(pipe.dequant_swiglu_quant(x, **options)),
            )
            seen.append([(call().tobytes(), pipe.last_tiling().item()) for call in calls])
    assert seen[0] == seen[1]


@pytest.mark.two_devices
def test_mistakes_are_refused_by_name(pipe):
    x, half, ints = pg.zeros((4, 6)), np.zeros((4, 6), "f2"), np.zeros((4, 6), "i4")
    ones, swiglu = np.ones(6, "f4"), pipe.dequant_swiglu_quant
    for call, message in [
        (lambda: pipe.abs(ints), "x has dtype int32"),
        (lambda: pipe.abs(x, out=pg.empty(24)), r"out is float32 of shape \(24,\)"),
        (lambda: pipe.abs(x[1:], out=x[:-1]), "out overlaps x"),
        (lambda: pipe.abs(x, out=[0]), "out is a list"),
        (lambda: pipe.abs(pg.zeros(2, device=1)), "x is on device 1"),
        (lambda: pipe.abs(x, out=pg.zeros((4, 6), device=1)), "out is on device 1"),
        (lambda: pipe.gather_rows(x, 1), "index is 0-d"),
        (lambda: pipe.gather_rows(x, [1], 1.5), "count"),
        (lambda: pipe.gather_rows(x, [1], pg.zeros(2, "i4")), r"count has shape \(2,\)"),
        (lambda: pipe.gather_rows(x, [1], pg.zeros(1, "i2")), "count has dtype int16"),
        (lambda: swiglu(x), "x has dtype float32"),
        (lambda: swiglu(half[:, :5]), "must be 2H"),
        (lambda: swiglu(ints), "weight_scale is None"),
        (lambda: swiglu(half, weight_scale=ones), "weight_scale is only for int32"),
        (lambda: swiglu(half, quant_scale=ones), r"quant_scale .* shape \(3,\)"),
        (lambda: swiglu(ints, weight_scale=ones, activation_scale=ones), "activation_scale is"),
        (lambda: swiglu(ints, weight_scale=ones, bias=np.ones(6)), "bias is float64"),
        (lambda: swiglu(half, out=x), "pass a pair"),
        (lambda: swiglu(half, activate_left="no"), "activate_left"),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            call()


PROGRAM = """
    x = np.arange(-6, 6, dtype="f2").reshape(3, 4)
    for mode in ("aicpu", "host"):
        with pg.TilingPipeline(mode) as pipe:
            assert (pipe.abs(x) == abs(x)).all()
            assert pipe.gather_rows(x, [2, 1], pg.asarray([1])).numpy()[:, 0].tolist() == [2, 0]
            assert pipe.dequant_swiglu_quant(x)[0][2, 1] == 127
    print(pg.backend().name)
"""


def test_the_emulator_needs_no_compiler(soc, tmp_path):
    release = "8.1" if soc == A2 else "9"
    variables = {"PYACL_GATHER_SOC": soc, "PYACL_GATHER_RELEASE": release}
    run_python(PROGRAM, PATH=tmp_path, PYACL_GATHER_CACHE=tmp_path, **variables)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_cann_compiles_the_sources(soc, tmp_path):
    cann = Cann(tmp_path)
    assert cann.python(PROGRAM, soc).stdout == "cann\n"
    kernels, tilers, link = cann.commands()
    assert f"pipelines.asc -o 0-pipelines.o --npu-arch=dav-{2201 if soc == A2 else 3510}" in kernels
    assert "-x aicpu tilers.aicpu" in tilers
    assert link.startswith("-shared")
