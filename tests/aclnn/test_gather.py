import itertools

import hypothesis.extra.numpy as hnp
import hypothesis.strategies as st
import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_array_equal
from support import DTYPES, assert_same_bits, gather_oracle, random_bits

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")

TABLE = np.arange(1, 10, dtype=np.float32).reshape(3, 3)
INDEX = np.array([[0, 2], [1, 0]])
CHIPS = ["Ascend950PR_9579", "Ascend910B1", "Ascend310P3"]


@pytest.mark.parametrize(
    ("dim", "expected"), [(0, [[1, 8], [4, 2]]), (1, [[1, 3], [5, 4]]), (-1, [[1, 3], [5, 4]])]
)
def test_worked_example(dim, expected):
    assert pg.gather(TABLE.tolist(), dim, INDEX.tolist()).tolist() == expected


def test_the_oracle_agrees_with_a_plain_loop():
    x, index = random_bits((3, 4, 5), "i4"), random_bits((2, 6, 4), "u1") % 4
    expected = gather_oracle(x, 1, index)
    for i, j, k in np.ndindex(index.shape):
        assert expected[i, j, k] == x[i, index[i, j, k], k]


@pytest.mark.parametrize("index_dtype", ["i4", "i8"])
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_every_dtype_moves_bit_for_bit(dtype, index_dtype):
    x = random_bits((17, 40), dtype)
    for dim in (0, 1):
        index = (random_bits((15, 33), "u1") % 17).astype(index_dtype)
        result = pg.gather(pg.asarray(x), dim, pg.asarray(index))
        assert_same_bits(result.numpy(), gather_oracle(x, dim, index))


def scattered(data, values):
    """Put values on the device with permuted axes, gaps and an offset."""
    order = data.draw(st.permutations(range(values.ndim)))
    steps = [data.draw(st.integers(1, 2)) for _ in order]
    start = data.draw(st.integers(0, 1))
    shape = [start + values.shape[axis] * step for axis, step in zip(order, steps, strict=True)]
    base = pg.asarray(random_bits(shape, values.dtype, seed=9))
    view = base[tuple(slice(start, None, step) for step in steps)].transpose(np.argsort(order))
    view.copy_from(values)
    return view


@pytest.mark.parametrize("soc", CHIPS[:2])
@given(data=st.data())
def test_any_rank_and_layout_matches_numpy(data):
    rank = data.draw(st.integers(0, 8))
    side = 9 if rank < 4 else 2
    shape = data.draw(hnp.array_shapes(min_dims=rank, max_dims=rank, max_side=side))
    dim = data.draw(st.integers(-max(rank, 1), max(rank, 1) - 1))
    index_shape = [
        data.draw(st.integers(1, side + 2 if axis == dim % rank else size))
        for axis, size in enumerate(shape)
    ]
    x = random_bits(shape, data.draw(st.sampled_from(DTYPES)))
    stored_shape = [data.draw(st.sampled_from([size, size, 1])) for size in index_shape]
    stored = random_bits(stored_shape, "u1", seed=1) % (shape[dim] if rank else 1)
    stored = np.asarray(stored, data.draw(st.sampled_from(["i4", "i8"])))
    out = scattered(data, random_bits(index_shape, x.dtype, seed=2))

    pg.gather(scattered(data, x), dim, scattered(data, stored).broadcast_to(index_shape), out=out)

    assert_same_bits(out.numpy(), gather_oracle(x, dim, np.broadcast_to(stored, index_shape)))


def test_a_strided_out_leaves_its_gaps_alone():
    expected = random_bits((4, 5), "f4")
    base = pg.asarray(expected)
    pg.gather(TABLE, 0, INDEX, out=base[1::2, 1::2])
    expected[1::2, 1::2] = [[1, 8], [4, 2]]
    assert_same_bits(base.numpy(), expected)


@pytest.mark.parametrize(
    ("x_on_device", "index_on_device"), list(itertools.product([False, True], repeat=2))
)
def test_any_device_input_gives_a_device_result(x_on_device, index_on_device, stream):
    x = pg.asarray(TABLE) if x_on_device else TABLE
    index = pg.asarray(INDEX) if index_on_device else INDEX
    result = pg.gather(x, 0, index, stream=stream)
    assert type(result) is (pg.DeviceArray if x_on_device or index_on_device else np.ndarray)
    assert_array_equal(np.asarray(result), [[1, 8], [4, 2]])


@pytest.mark.parametrize("move", [np.asarray, pg.asarray])
def test_out_on_the_host_is_filled_and_returned(move):
    out = np.ones((2, 4), ">f4")[:, ::-2]
    assert pg.gather(move(TABLE), 0, INDEX, out=out) is out
    assert_array_equal(out, [[1, 8], [4, 2]])


@pytest.mark.parametrize(
    ("x_shape", "index_shape"),
    [((), ()), ((), (3,)), ((1,), ()), ((3, 3), (0, 9)), ((0, 3), (0, 3))],
)
def test_zero_d_and_empty_inputs(x_shape, index_shape):
    x = np.full(x_shape, 7, np.int16)
    result = pg.gather(x, 0, np.zeros(index_shape, np.int64))
    assert_same_bits(result, np.full(index_shape, 7, np.int16))


def test_an_empty_list_is_an_index():
    assert_same_bits(pg.gather(TABLE[0], 0, []), np.empty(0, np.float32))


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("dtype", ["i1", "i2", ">i4", "i4", "i8"])
def test_negative_host_indices_work_on_every_chip(dtype):
    x, index = np.arange(1, 301, dtype="f8"), np.array([-1, -128, 0, 127], dtype)
    assert_array_equal(pg.gather(x, 0, index), x[index])
    assert index.tolist() == [-1, -128, 0, 127]


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8", object])
def test_host_indices_of_other_integer_types(dtype):
    assert pg.gather(TABLE[1], 0, np.array([2, 0], dtype)).tolist() == [6, 4]


@pytest.mark.dav_3510
def test_broadcast_host_inputs_are_sent_only_once():
    x = np.broadcast_to(np.arange(1, 5, dtype="f4")[:, None], (4, 2**40))
    index = np.broadcast_to([[-1], [1]], (2, 3))
    assert pg.gather(x, 0, index).tolist() == [[4] * 3, [2] * 3]


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ([[0, 1], [3, 9]], r"index\[1, 0\] is 3, but axis 0 has size 3: .* \[-3, 3\)"),
        ([[0, -4]], r"index\[0, 1\] is -4"),
        (np.array([[2**64 - 1]], "u8"), f"is {2**64 - 1}"),
        (np.array([[2**32]]), f"is {2**32}"),
        ([[0, 2**70]], rf"index\[0, 1\] is {2**70}"),
        ([[-1, 2**63]], rf"index\[0, 1\] is {2**63}"),
        (np.broadcast_to([[0], [5]], (2, 3)), r"index\[1, 0\] is 5"),
    ],
)
def test_a_bad_host_index_names_position_value_and_range(index, message):
    with pytest.raises(IndexError, match=message):
        pg.gather(pg.asarray(TABLE), 0, index)


@pytest.mark.parametrize("value", [-1, 3])
def test_check_indices_refuses_a_device_index_at_the_call(value):
    index = pg.asarray([[0, 1], [2, value]])
    with pytest.raises(IndexError, match=rf"index\[1, 1\] is {value}.*\[0, 3\)"):
        pg.gather(TABLE, 0, index, check_indices=True)
    assert pg.gather(TABLE, 0, index[:1], check_indices=True).numpy().tolist() == [[1, 5]]


def zeros(*shape, dtype="i8"):
    return np.zeros(shape, dtype)


@pytest.mark.emulator
@pytest.mark.parametrize("move", [np.asarray, pg.asarray], ids=["host", "device"])
@pytest.mark.parametrize(
    ("x", "dim", "index", "out", "message"),
    [
        (TABLE, 2, INDEX, None, r"dim is 2, but must lie in \[-2, 1\]"),
        (TABLE, -3, INDEX, None, "dim is -3"),
        (TABLE, 2**64, INDEX, None, "does not fit"),
        (TABLE, 1.0, INDEX, None, "dim is 1.0; pass an integer"),
        (TABLE, True, INDEX, None, "dim is True"),
        (TABLE, 0, zeros(2), None, r"same rank.*\[3, 3\] and \[2\]"),
        (TABLE, 0, zeros(2, 4), None, "larger than self .* on axis 1"),
        (TABLE[:0], 0, INDEX, None, "nothing to gather"),
        (zeros(*[1] * 9), 0, zeros(*[1] * 9), None, "rank 9, but the most is 8"),
        (TABLE.astype("c8"), 0, INDEX, None, "self has dtype complex64"),
        (TABLE, 0, INDEX.astype("f4"), None, "index has dtype float32"),
        (TABLE, 0, zeros(0, 2, dtype="f4"), None, "index has dtype float32"),
        (TABLE, 0, INDEX.astype(bool), None, "index has dtype bool"),
        (TABLE, 0, INDEX, zeros(2, 2, dtype="f8"), "out has dtype float64"),
        (TABLE, 0, INDEX, zeros(2, 3, dtype="f4"), r"out has shape \[2, 3\].*\[2, 2\]"),
    ],
)
def test_a_refusal_gives_the_rule_and_leaks_nothing(move, x, dim, index, out, message, stream):
    before = pg.emulator.live_objects()
    with pytest.raises(pg.InvalidArgumentError, match=message) as caught:
        pg.gather(move(x), dim, move(index), out=None if out is None else move(out), stream=stream)
    assert caught.value.code == 161002
    del caught
    pg.empty_cache()
    assert pg.emulator.live_objects() == before
    assert pg.gather(TABLE, 0, INDEX, stream=stream).tolist() == [[1, 8], [4, 2]]


@pytest.mark.parametrize(
    ("x", "index"),
    [
        (["a"], [0]),
        ([[1], [2, 3]], [0]),
        (object(), [0]),
        ([1, 2], [0.0]),
        ([1, 2], [0, True]),
        ([1, 2], [0, None]),
        ([1, 2], "0"),
    ],
)
def test_what_is_no_array_of_numbers_is_refused(x, index):
    with pytest.raises(pg.InvalidArgumentError) as caught:
        pg.gather(x, 0, index)
    assert caught.value.code == 161002


def test_a_device_index_must_be_int32_or_int64():
    with pytest.raises(pg.InvalidArgumentError, match=r"int16.*\n.*index=int16\[2, 2\]") as caught:
        pg.gather(TABLE, 0, pg.asarray(INDEX, "i2"))
    assert caught.value.call == "aclnnGatherGetWorkspaceSize"


@pytest.mark.parametrize(("x", "index"), [(None, INDEX), (TABLE, None)])
def test_none_for_a_tensor_is_161001(x, index):
    with pytest.raises(pg.InvalidArgumentError, match="is None") as caught:
        pg.gather(x, 0, index)
    assert caught.value.code == 161001


@pytest.mark.parametrize("soc", ["Ascend310P3", "Ascend910A"])
def test_older_chips_refuse_bfloat16(soc):
    with pytest.raises(pg.InvalidArgumentError, match=f"bfloat16, but {soc}"):
        pg.gather(TABLE.astype(ml_dtypes.bfloat16), 0, INDEX)


@pytest.mark.parametrize("move", [np.array, pg.asarray])
def test_an_out_that_overlaps_an_input_is_refused(move):
    both = move(np.arange(8) % 2)
    for x, index, out in [(both, [0] * 8, both), ([5, 6], both[:4], both[3:7])]:
        with pytest.raises(pg.InvalidArgumentError, match="out overlaps"):
            pg.gather(x, 0, index, out=out)


def test_an_out_that_overlaps_itself_is_refused():
    on_host = np.lib.stride_tricks.as_strided(np.zeros(3, "f4"), (2, 2), (4, 4))
    for out in (on_host, pg.empty(2, "f4").broadcast_to((2, 2))):
        with pytest.raises(pg.InvalidArgumentError, match="overlap"):
            pg.gather(TABLE, 0, INDEX, out=out)


def test_interleaved_views_do_not_overlap():
    both = pg.asarray(np.arange(6))
    pg.gather(both[0::2], 0, [2, 1, 0], out=both[1::2])
    assert both.numpy().tolist() == [0, 4, 2, 2, 4, 0]


@pytest.mark.two_devices
def test_inputs_on_two_devices_are_refused():
    with pytest.raises(pg.InvalidArgumentError, match="device 0, but index is on device 1"):
        pg.gather(pg.asarray(TABLE), 0, pg.asarray(INDEX, device=1))
    with pytest.raises(pg.InvalidArgumentError, match="device 0, but stream is on device 1"):
        pg.gather(pg.asarray(TABLE), 0, INDEX, stream=pg.Stream(device=1))


@pytest.mark.two_devices
def test_the_result_is_on_the_device_of_the_inputs():
    result = pg.gather(TABLE, 0, pg.asarray(INDEX, device=1))
    assert result.device == pg.Device(1)
    assert result.numpy().tolist() == [[1, 8], [4, 2]]


@pytest.mark.slow
def test_offsets_are_64_bit():
    if pg.Device(0).memory_info().free < 5 * 2**30:
        pytest.skip("needs 5 GiB of device memory")
    big = pg.empty((2**12 + 1, 2**20), np.uint8)
    big[-1, -4:].copy_from([1, 2, 3, 4])
    far = big.size - 4
    assert big[-1, -4:].ptr - big.ptr == far > 2**32
    assert pg.gather(big.reshape(-1), 0, [far + 3, far]).numpy().tolist() == [4, 1]
    assert pg.gather(big[:, -4:], 0, np.array([[2**12] * 2], "i4")).numpy().tolist() == [[1, 2]]
    pg.gather(np.array([8, 9], "u1"), 0, [1, 0], out=big[:: 2**12, -1])
    assert big[:: 2**12, -1].numpy().tolist() == [9, 8]
