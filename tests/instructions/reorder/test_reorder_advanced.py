"""The high-level reductions, sorts, transposes and filters, with their host functions."""

import ctypes
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reorder_support import ROW, assert_bits, runner, tree_sum, untouched
from simd_support import A2, A5, BF16, POISON, both_chips, launch, numbers, only_2201

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator]

HERE = Path(__file__).parent
reductions, sorts, shapes = (
    runner("reorder_advanced.asc", name) for name in ("reductions", "sorts", "shapes")
)
floats = pytest.mark.parametrize("dtype", [np.dtype("f2"), np.dtype("f4")], ids=str)
only_3510 = pytest.mark.parametrize("soc", [A5])


def data(shape, dtype, seed=0):
    return numbers(np.prod(shape), dtype, seed).reshape(shape)


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    return tmp_path_factory.mktemp("host") / "host.so"


@pytest.fixture
def host(libraries):
    """Call a host function. Its result is where the kernels look for a tiling in b."""
    if not libraries.exists():
        library = Path(pg.backend().library).resolve()
        include = next(p / "include" for p in library.parents if (p / "include").is_dir())
        options = ["-std=c++17", "-shared", "-fPIC", f"-I{include}", "-o", libraries]
        subprocess.run(["g++", *options, HERE / "reorder_host.cpp", library], check=True)

    def call(which, shape, *numbers):
        p, dims, b = np.array([*numbers, 0, 0], "i8"), np.array(shape, "i8"), np.zeros(4096, "u4")
        p_at, dims_at, out = (ctypes.c_void_p(x.ctypes.data) for x in (p, dims, b[2048:]))
        ctypes.CDLL(libraries).host(which, p_at, dims_at, len(dims), out)
        return b

    return call


@both_chips
@floats
def test_sum_and_mean(soc, dtype):
    a = data((5, 304), dtype)
    assert_bits(reductions(0, a, 5, 299, 304), tree_sum(a[:, :299]))
    mean = tree_sum(a[:, :299].astype("f4")) * np.float32(1 / 299)
    assert_bits(reductions(1, a, 5, 299, 304), mean.astype(dtype))


@both_chips
@floats
def test_cumulative_sums(soc, dtype):
    a, expected = data((7, 48), dtype), untouched(dtype)
    along = np.cumsum(a, 1, "f4")
    expected[: a.size], expected[2048 : 2048 + 48] = along.ravel(), along[-1]
    assert_bits(reductions(2, a, 7, 48), expected)
    assert_bits(reductions(3, a, 7, 48), np.cumsum(a, 0, "f4").astype(dtype))
    if soc == A5:
        sums, at = a.astype("f4"), np.arange(48)
        for span in 1 << np.arange(6):
            upper = at[at & span != 0]
            sums[:, upper] += sums[:, upper // span * span - 1]
        assert_bits(reductions(4, a, 7, 48), sums.astype(dtype))


def padded(a):
    """Fill each row up to whole blocks with values that would spoil a result."""
    return np.pad(a, [(0, 0), (0, -a.shape[1] % (32 // a.itemsize))], constant_values=99)


@both_chips
def test_reductions_by_pattern(soc):
    def laid_out(a):
        return padded(a) if soc == A2 else a

    for dtype in ("f2", "f4", "i1", "u8")[: 2 if soc == A2 else 4]:
        a = data((6, 133), dtype)
        assert_bits(reductions(5, laid_out(a), 6, 133), a.max(1))
        assert_bits(reductions(6, laid_out(a), 6, 133), a.min(0))
    a = data((6, 133), "f4")
    assert_bits(reductions(7, laid_out(a), 6, 133), tree_sum(a))
    assert_allclose(reductions(8, laid_out(a), 6, 133)[:133], a.mean(0), atol=1e-6)
    assert_allclose(reductions(9, padded(a[:, :11]), 6, 11)[:6], a[:, :11].prod(1), 1e-6)
    bits = (data((9, 5), "u1") > 200).astype("u1")
    assert_bits(reductions(10, padded(bits), 9, 5), bits.max(1))
    assert_bits(reductions(11, padded(1 - bits.T), 5, 9), 1 - bits.max(1))
    assert (reductions(6, a, 2, 8, stored=2)[1, :16].view("u1") == POISON).all()


@both_chips
def test_xor_sum_saturates(soc):
    a, b = data(100, "i2") >> 8, data(100, "i2", 1) >> 8
    assert_bits(reductions(0, a, 100, b=b), (a ^ b).sum(dtype="i2"))
    assert_bits(reductions(0, np.abs(a) << 7, 100, b=np.abs(b)), np.int16(32767))


def assert_sorted(result, values, indices):
    expected = untouched("u1")
    expected[: values.nbytes] = values.ravel().view("u1")
    expected[8192 : 8192 + 4 * indices.size] = indices.astype("u4").ravel().view("u1")
    assert_bits(result, expected)


@both_chips
@floats
def test_sort_of_records(soc, dtype):
    a, indices = data(288, dtype).round(1), data(288, "u4")
    order = np.argsort(-a, kind="stable")
    assert_sorted(sorts(0, a, 9, b=indices), a[order], indices[order])
    lists = np.argsort(-a[:64], kind="stable") // 32
    end = min(np.flatnonzero(lists == i)[-1] for i in (0, 1)) + 1
    assert_array_equal(sorts(1, a, b=indices).view("u4")[2048:2050], np.bincount(lists[:end]))


def in_rows(values):
    """As TopK's normal mode lays them out."""
    rows = untouched(values.dtype)[: padded(values).size].reshape(len(values), -1)
    rows[:, : values.shape[1]] = values
    return rows


@both_chips
@floats
@pytest.mark.parametrize("is_largest", [True, False])
def test_top_k(soc, host, dtype, is_largest):
    a, size = data((3, 96), dtype).round(), dtype.itemsize
    a[0, 50] = np.nan
    keys = np.nan_to_num(-a if is_largest else a, nan=-99)
    order = np.argsort(keys, kind="stable")[:, :5]
    b = host(0, a.shape, size, 5, True, 0, is_largest)
    b[:96], b.view("u1")[4096 + 1] = np.arange(96) * 3, True
    indices = np.where([[0], [1], [0]], 90, order * 3).astype("u4")
    result = sorts(2, a, 3, 96, 90, 5, is_largest, b=b)
    assert_sorted(result, in_rows(np.take_along_axis(a, order, 1)), in_rows(indices))

    a, order = a.reshape(9, 32), np.argsort(keys.reshape(9, 32), kind="stable")[:, :5]
    result = sorts(3, a, 9, 32, 32, 5, is_largest, b=host(0, a.shape, size, 5, 0, 1, is_largest))
    assert_sorted(result, np.take_along_axis(a, order, 1), order)


@only_3510
@pytest.mark.parametrize("dtype", [np.dtype("i1"), BF16, np.dtype("u8")], ids=str)
def test_radix_sorts(soc, dtype):
    a, indices = data(300, dtype), data(300, "u4")
    keys = a.astype("f8")
    up, down = np.argsort(keys, kind="stable"), np.argsort(-keys, kind="stable")
    assert_bits(sorts(4, a, 300), a[up])
    assert_sorted(sorts(5, a, 300), a[down], down)
    assert_sorted(sorts(6, a, 300, b=indices), a[up], indices[up])
    order = np.argsort(keys[:256].reshape(2, 128)[:, :40], kind="stable")[:, :7].astype("u4")
    values = np.take_along_axis(a[:256].reshape(2, 128), order, 1)
    assert_sorted(sorts(7, a, 2, 128, 40, 7), in_rows(values), in_rows(order))


@both_chips
@pytest.mark.parametrize("dtype", ["u1", "i4"])
def test_broadcast(soc, dtype):
    a = data(32, dtype)
    assert_bits(shapes(0, a, 5, 32, 1, 32), np.tile(a, 5))
    assert_bits(shapes(1, a, 5, 13, 5, 1), a[:5].repeat(13))
    if soc == A5:
        expected = np.broadcast_to(a[:15].reshape(3, 1, 5), (3, 4, 5))
        assert_bits(shapes(2, a, 3, 4, 5, 3, 1, 5), expected)


def nz(a):
    """Lay out the last two axes in fractals, with garbage for padding."""
    wide = np.full((*a.shape[:-1], -(-a.shape[-1] // 16) * 16 * a.itemsize), POISON, "u1")
    wide = wide.view(a.dtype)
    wide[..., : a.shape[-1]] = a
    return wide.reshape(*a.shape[:-1], -1, 16).swapaxes(-2, -3)


def nd(a):
    return nz(a).swapaxes(-2, -3)


@both_chips
@floats
def test_transposes_of_heads(soc, host, dtype):
    whole, a = data((2, 16, 16, 32), dtype)[:1, :8], data((2, 3, 16, 20), dtype)
    joined = a.swapaxes(1, 2).reshape(2, 16, 60)
    for kind, shape, source, expected in [
        (1, whole.shape, nz(whole), whole.swapaxes(1, 2)),
        (2, whole.shape, nz(whole), nz(whole.swapaxes(1, 2))),
        (3, a.shape, nz(joined), nz(a)),
        (4, a.shape, nz(joined), nd(a)),
        (5, a.shape, nz(a), nd(joined)),
        (6, a.shape, nz(a), nz(joined)),
        (7, (16, 32), whole[0, 0], whole[0, 0].T),
    ]:
        assert_bits(shapes(3, source, kind, b=host(1, shape, dtype.itemsize, kind)), expected)


@only_3510
def test_transposes_of_axes(soc, host):
    a, matrix = data((3, 5, 7), "u1"), data((6, 64), "u1")
    for kind, axes in [(13, (0, 2, 1)), (14, (1, 0, 2)), (15, (2, 1, 0))]:
        assert_bits(shapes(3, a, kind, b=host(1, a.shape, 1, kind)), a.transpose(axes))
    expected = matrix.reshape(3, 2, 4, 16).transpose(2, 0, 3, 1)
    assert_bits(shapes(3, matrix, 16, b=host(1, matrix.shape, 1, 16)), expected)


@both_chips
@floats
def test_pad_unpad_and_arange(soc, host, dtype):
    a, size = data((16, 32), dtype), dtype.itemsize
    result = shapes(4, a[:, :29], 1, 2, b=host(2, (16, 29), size, 29))
    assert_bits(result, np.pad(a[:, :29], [(0, 0), (1, 2)], constant_values=321))
    result = shapes(4, a, 0, 3, b=host(2, a.shape, size, 29))
    assert_bits(result, np.pad(a[:, :29], [(0, 0), (0, 3)], constant_values=321))
    assert_bits(shapes(5, a, 0, 3, b=host(3, a.shape, size)), a[:, :29])
    assert_bits(shapes(6, a, 77), (np.arange(77) / 4 - 3.5).astype(dtype))


@both_chips
def test_trans_data(soc):
    a = data((3, 18, 16), "u2")
    channels = np.pad(a[..., :6], [(0, 0), (0, 14), (0, 0)]).reshape(3, 2, 16, 6)
    assert_bits(shapes(10, a), channels.swapaxes(2, 3))
    fractals = np.pad(channels, [(0, 13), (0, 0), (0, 0), (0, 0)]).transpose(1, 3, 0, 2)
    a[..., 6:] = 0xFFFF
    assert_bits(shapes(11, fractals), a)


@both_chips
@floats
def test_filters(soc, dtype):
    a, mask, nine = data((3, 48), dtype), data((3, 64), "u1") % 2, dtype.type(9)
    assert_bits(shapes(7, a, 3, 48, 64, b=mask), np.where(mask[:, :48], nine, a))
    assert_bits(shapes(8, a, 3, 48, 64, b=mask), np.where(mask[:, :48], a, nine))
    expected = np.where(mask[:, :48], a * dtype.type(np.float32(1) / np.float32(0.75)), 0)
    bits = np.packbits(mask[:, :48], 1, "little")
    for layout in (mask, mask[:, :48], bits, padded(bits)):
        assert_bits(shapes(9, a, 3, 48, layout.shape[1], b=layout), expected)


@both_chips
def test_fill(soc):
    with pg.check():
        [x] = launch(HERE / "reorder_advanced.asc", "fills", np.ones(5000, "f4"), 4997)
    assert_array_equal(x, [1, *[2.5] * 4997, 1, 1])


@both_chips
def test_host_functions_give_canns_sizes(soc, host):
    on_2201 = soc == A2
    for which, shape, arguments, expected in [
        (4, [1100], [4], (96, 96)),
        (5, [16, 32], [0, 0, False], (512, 512)),
        (5, [16, 33], [1, 1, False], (768, 768)),
        (6, [4, 128], [0, 0, False], (1024, 1024)),
        (6, [4, 128], [0, 0, True], (0, 0)),
        (6, [4, 128], [1, 0, False], (0, 0)),
        (7, [4, 100], [0, 0, False], (640, 640)),
        (8, [20, 32], [2, True], (6144, 3072)),
        (9, [2, 32], [4, 0, False, 1, False], (1088, 1088) if on_2201 else (768, 768)),
        (10, [20, 13], [4], (2048, 768) if on_2201 else (0, 0)),
        (11, [64, 128], [2], (16896, 8704)),
        (12, [16, 15], [2], (15360, 1024)),
    ]:
        assert tuple(host(which, shape, *arguments)[2048:2050]) == expected


@only_2201
def test_faults(soc, host):
    a, tiling = data(256, "f4"), host(0, (2, 32), 4, 5, True, 0, True)
    for run, which, arguments, words in [
        (reductions, 0, [2, 5, 5], "inner is 5"),
        (reductions, 7, [4, 128, 0, ROW - 992], "at least 1024"),
        (reductions, 13, [4, 8], "srcInnerPad must be true"),
        (sorts, 2, [2, 32, 32, 6], "the tiling is not for this mode"),
        (sorts, 2, [2, 32, 4, 5], "k is 5, but must be 1 to 4"),
        (sorts, 8, [2, 32, 32, 5], "isHasfinish needs TOPK_NORMAL"),
        (shapes, 0, [5, 13, 1, 13], r"srcShape\[1\] is 13"),
        (shapes, 0, [5, 8, 5, 1], "differ along axis 1"),
        (shapes, 3, [13], "transposeType is 13"),
        (shapes, 7, [2, 8, 8], "maskLastAxis is 8"),
    ]:
        with pytest.raises(pg.DeviceFault, match=words):
            run(
                which,
                a.view("i4") if (run, which) == (shapes, 0) else a,
                *arguments,
                b=tiling,
                checked=False,
            )


@both_chips
def test_the_checker_follows_unwritten_sources(soc):
    a = data(1024, "f4")
    for run, which, arguments in [
        (reductions, 0, [2, 64, 64]),
        (reductions, 3, [2, 64]),
        (reductions, 8, [2, 64]),
        (sorts, 0, [3]),
        (shapes, 9, [2, 64, 64]),
    ]:
        with pytest.raises(pg.CheckError, match="uninitialized-read"):
            run(which, a, *arguments, loaded=320)
