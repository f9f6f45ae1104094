"""reg_gather and reg_gather_datablock against NumPy."""

import numpy as np
import pytest
from support import DTYPES, assert_same_bits, random_bits

import pyacl_gather as pg
from pyacl_gather.kernels import reg_gather, reg_gather_datablock

pytestmark = pytest.mark.usefixtures("runtime")

LARGEST_TABLE = 240 * 1024


@pytest.fixture
def soc():
    return "Ascend950PR_9579"


def indices(shape, end, dtype):
    return np.random.default_rng(2).integers(end, size=shape).astype(dtype)


def blocks_at(x, offsets):
    data = x.tobytes()
    joined = b"".join(data[offset : offset + 32] for offset in offsets.ravel().tolist())
    return np.frombuffer(joined, x.dtype)


@pytest.mark.parametrize("dtype", [d for d in DTYPES if d.itemsize in (2, 4)], ids=str)
def test_elements_of_16_and_32_bits(dtype):
    x, index = random_bits((4, 256), dtype), indices((2, 128), 1024, f"u{dtype.itemsize}")
    assert_same_bits(reg_gather(x, index), x.ravel()[index])


@pytest.mark.parametrize("size", [2, 4])
@pytest.mark.parametrize("blocks", [None, 1, 3])
def test_any_index_count(size, blocks):
    x = random_bits(1001, f"f{size}")
    for count in (0, 1, 63, 64, 65, 127, 128, 129, 1024, 2047, 2048, 2049, 20_001):
        index = indices(count, 1001, f"u{size}")
        result = reg_gather(pg.asarray(x), pg.asarray(index), blocks=blocks, threads=7)
        assert_same_bits(result.numpy(), x[index])


@pytest.mark.parametrize("dtype", ["u1", "f2", "f4", "i8", "c16"])
def test_blocks_join_along_the_last_axis(dtype):
    x = random_bits(2048 // np.dtype(dtype).itemsize, dtype)
    for shape, rows in [((1, 16), (1,)), ((2, 3, 5), (2, 3)), ((), ())]:
        offsets = np.asarray(indices(shape, 64, "u4") * 32, "u4")
        assert_same_bits(reg_gather_datablock(x, offsets), blocks_at(x, offsets).reshape(*rows, -1))


@pytest.mark.parametrize("blocks", [None, 1, 3, 65535])
def test_any_offset_count(blocks):
    x = random_bits(1030, "f2")
    for count in (0, 1, 7, 8, 9, 127, 128, 129, 1003) if blocks != 65535 else (129,):
        offsets = indices(count, 64, "u4") * 32
        assert_same_bits(reg_gather_datablock(x, offsets, blocks=blocks), blocks_at(x, offsets))


def test_views_may_start_anywhere_and_their_neighbours_stay():
    x, index = random_bits(100, "u2"), indices(40, 99, "u2")
    table, target = pg.asarray(x)[1:], pg.zeros(44, "u2")
    reg_gather(table, pg.asarray(index)[1:], out=target[3:-2])
    assert_same_bits(target.numpy(), np.pad(x[1:][index[1:]], (3, 2)))
    target = pg.zeros(20, "u2")
    reg_gather_datablock(table, [32], out=target[1:17])
    assert_same_bits(target.numpy(), np.pad(x[17:33], (1, 3)))


def test_the_largest_table_fits_and_the_next_does_not():
    x = random_bits(LARGEST_TABLE // 4 + 1, "f4")
    assert_same_bits(reg_gather(x[:-1], [x.size - 2, 0]), x[[-2, 0]])
    assert_same_bits(reg_gather_datablock(x[:-1], [LARGEST_TABLE - 32]), x[-9:-1])
    for gather in (reg_gather, reg_gather_datablock):
        with pytest.raises(pg.InvalidArgumentError, match="245764 bytes, but must fit in UB"):
            gather(x, [0])


def test_uint16_reaches_65536_elements():
    x = random_bits(70_000, "f2")
    assert_same_bits(reg_gather(x, [65535]), x[65535:65536])
    with pytest.raises(IndexError, match=r"index\[0\] is 65536, .* reach only 65536"):
        reg_gather(x, [65536])


@pytest.mark.parametrize("bad", [100, -1, 2**16, 2**70])
def test_a_host_index_out_of_range_is_named(bad):
    with pytest.raises(IndexError, match=rf"index\[1, 0\] is {bad}, .* \[0, 100\)"):
        reg_gather(np.ones(100, "f2"), [[99], [bad]])


@pytest.mark.parametrize(
    ("bad", "error"), [(192, IndexError), (-32, IndexError), (2**32, IndexError), (16, ValueError)]
)
def test_a_host_offset_out_of_range_or_misaligned_is_named(bad, error):
    with pytest.raises(error, match=rf"byte_offsets\[1\] is {bad}, "):
        reg_gather_datablock(np.ones(100, "f2"), [160, bad])


@pytest.mark.parametrize(("gather", "end"), [(reg_gather, 64), (reg_gather_datablock, 256)])
def test_device_indices_are_checked_on_request(gather, end):
    x = np.arange(64, dtype="f4")
    assert gather(x, pg.asarray([end // 2], "u4"), check_indices=True).numpy()[0] == 32
    with pytest.raises(IndexError, match=rf"\[1\] is {end}"):
        gather(x, pg.asarray([0, end], "u4"), check_indices=True)


@pytest.mark.emulator
@pytest.mark.parametrize(("gather", "bad"), [(reg_gather, 2**20), (reg_gather_datablock, 4)])
@pytest.mark.no_acl_check
def test_a_device_index_that_the_chip_cannot_follow_faults(gather, bad):
    result = gather(np.ones(64, "f4"), pg.asarray([0, bad], "u4"))
    with pytest.raises(pg.DeviceFault, match=r"(?s)reg_gather.*test_shipped_registers\.py"):
        result.numpy()


@pytest.mark.parametrize("gather", [reg_gather, reg_gather_datablock])
def test_an_empty_table_has_no_valid_index(gather):
    assert gather(np.ones(0, "f4"), []).shape == (0,)
    with pytest.raises(IndexError, match=r"\[0, 0\)"):
        gather(np.ones(0, "f4"), pg.zeros(1, "u4"))


def test_bad_dtypes_are_refused():
    for gather, x_dtype, index, message in [
        (reg_gather, "u1", [0], "x has dtype uint8, but registers gather 16-bit and 32-bit"),
        (reg_gather, "f8", [0], "x has dtype float64"),
        (reg_gather, "f2", pg.zeros(1, "u4"), "index has dtype uint32, .* must be uint16"),
        (reg_gather, "f4", pg.zeros(1, "i4"), "index has dtype int32, .* must be uint32"),
        (reg_gather_datablock, "f2", pg.zeros(1, "u2"), "byte_offsets has dtype uint16"),
        (reg_gather_datablock, "f2", [0.0], "byte_offsets has dtype float64"),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            gather(np.ones(64, x_dtype), index)
