"""A device index gives NumPy's value or one fault, without a wait at the call."""

import ctypes

import numpy as np
import pytest
from dlpack_peer import Producer
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from support import gather_oracle

import pyacl_gather as pg
from pyacl_gather.emulator import paused

CHIPS = ["Ascend950PR_9579", "Ascend910B1", "Ascend310P3"]
TABLE = np.arange(1, 21, dtype=np.float32).reshape(5, 4)

#: Each takes a table and a 2-D index. The second function is NumPy's.
CALLS = {
    "gather": (lambda x, i, **k: pg.gather(x, 0, i, **k), lambda x, i: gather_oracle(x, 0, i)),
    "gather of rows": (
        lambda x, i, **k: pg.gather(x, 0, i[:, :1].broadcast_to((len(i), 4)), **k),
        lambda x, i: x[i[:, 0]],
    ),
    "index_select": (
        lambda x, i, **k: pg.index_select(x, 0, i[:, 0], **k),
        lambda x, i: x[i[:, 0]],
    ),
    "take": (pg.take, np.take),
    "take along": (lambda x, i, **k: pg.take(x, i.T, 1, **k), lambda x, i: np.take(x, i.T, 1)),
    "embedding": (lambda x, i, **k: pg.embedding(x, i[::2], **k), lambda x, i: x[i[::2]]),
    "gather_nd": (pg.gather_nd, lambda x, i: x[i[:, 0], i[:, 1]]),
}


def checks_in(queue):
    with pg.trace() as trace:
        queue()
    return sum("index check" in each.name for each in trace.slices)


@pytest.mark.emulator
@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("call", CALLS)
@settings(max_examples=40)
@given(
    st.lists(st.integers(0, 3), min_size=6, max_size=6),
    st.integers(0, 5),
    st.integers(-22, 22) | st.sampled_from([2**31 - 1, -(2**31)]),
    st.sampled_from([np.int32, np.int64]),
)
def test_numpys_value_or_one_fault(stream, call, values, place, odd, dtype):
    ours, numpys = CALLS[call]
    index = np.array(values, dtype).reshape(3, 2)
    index.flat[place] = odd
    try:
        expected = numpys(TABLE, index)
    except IndexError:
        expected = None
    y = ours(pg.asarray(TABLE), pg.asarray(index), stream=stream)
    try:
        stream.synchronize()
    except pg.DeviceFault as fault:
        assert expected is None or odd < 0
        assert abs(odd) > 2**24 or f"] is {odd}, but" in str(fault)
        stream.synchronize()
        with pytest.raises(pg.DeviceFault, match="Overwrite all of it"):
            y.numpy()
    else:
        assert_array_equal(y.numpy(), expected)


@pytest.mark.emulator
@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.bool_])
@pytest.mark.parametrize("call", CALLS)
def test_a_negative_index_is_good_just_where_the_chip_counts_from_the_end(runtime, call, dtype):
    ours, numpys = CALLS[call]
    table, index = (TABLE % 3 + (dtype != np.bool_)).astype(dtype), np.array([[-1, -2]] * 3)
    table[-1], table[:, -1] = 1, 1

    def is_right(**options):
        try:
            result = ours(pg.asarray(table), pg.asarray(index), **options).numpy()
        except pg.DeviceFault:
            return False
        except pg.InvalidArgumentError:
            return None  # The chip lacks the dtype.
        return np.array_equal(result, numpys(table, index))

    assert is_right() == is_right(check_indices=False)


@pytest.mark.emulator
@pytest.mark.dav_3510
@pytest.mark.parametrize(
    ("queue", "words"),
    [
        (lambda x, i: pg.take(x, i), r"aclnnTake, .*: index\[1, 2\] is 77, but x has size 20\."),
        (
            lambda x, i: pg.take(x, i.T, 1),
            r"index\[2, 1\] is 77, but axis 1 has size 4\. .*\[-4, 3\]",
        ),
        (lambda x, i: pg.take(x, i[1:, 2:].broadcast_to((9, 9))), r"index\[0, 0\] is 77"),
        (lambda x, i: pg.take(x, i[1, 2]), r"index\[\(\)\] is 77"),
        (lambda x, i: pg.gather_nd(x, i[:, 1:]), r"index\[1, 1\] is 77, but axis 1 has size 4"),
        (lambda x, i: pg.gather_nd(x, i.T), r"index\[2, 1\] is 77, but axis 1 has size 4"),
    ],
)
def test_the_fault_has_the_position_and_value_although_the_index_is_overwritten(
    runtime, queue, words
):
    index = pg.asarray([[0, 1, 2], [3, 0, 77]])
    y = queue(pg.asarray(TABLE), index)
    index.copy_from(np.zeros((2, 3), np.int64), stream=pg.current_stream())
    with pytest.raises(pg.DeviceFault, match=words) as caught:
        y.numpy()
    assert caught.value.code == 507035


@pytest.mark.emulator
@pytest.mark.dav_3510
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_register_gathers_are_checked_too(runtime, dtype):
    x = pg.asarray(np.arange(64, dtype=dtype))
    index = pg.asarray([3, 64, 1], f"u{x.itemsize}")
    with pytest.raises(pg.DeviceFault, match=r"reg_gather, .*index\[1\] is 64, but x has size 64"):
        pg.kernels.reg_gather(x, index).numpy()
    assert pg.kernels.reg_gather(x, index[::2]).numpy().tolist() == [3, 1]
    for bad in (x.nbytes, 8):
        with pytest.raises(pg.DeviceFault):
            pg.kernels.reg_gather_datablock(x, pg.asarray([0, bad], np.uint32)).numpy()


@pytest.mark.emulator
@pytest.mark.parametrize("call", CALLS)
def test_the_host_does_not_wait(stream, call):
    x, index = pg.asarray(TABLE), pg.zeros((3, 2), np.int32)
    with paused(stream):
        index.copy_from([[1, 2]] * 3, stream=stream)
        y = CALLS[call][0](x, index, stream=stream)
    assert_array_equal(y.numpy(), CALLS[call][1](TABLE, np.array([[1, 2]] * 3)))


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("call", CALLS)
def test_an_index_is_checked_once_in_at_most_three_submissions(runtime, call, dtype):
    x, index = pg.asarray(TABLE), pg.zeros((3, 2), dtype)

    def queue(**options):
        for _ in range(20):
            CALLS[call][0](x, index, **options)

    assert checks_in(lambda: queue(check_indices=False)) == 0
    assert 2 <= checks_in(queue) <= 3
    assert checks_in(queue) == 0


def write_by_kernel(index):
    source = "__global__ __vector__ void set(const __gm__ int64_t* i) { *(__gm__ int64_t*)i = 99; }"
    pg.compile_source(source).kernel("set")(index, blocks=1)


def write_by_graph(index):
    with pg.Stream() as stream, stream.capture() as graph:
        index.copy_from([99])
    pg.take(pg.asarray(TABLE), index).numpy()
    graph.launch()


def write_by_address(index):
    pointer, value = ctypes.c_void_p(index.ptr), ctypes.c_int64(99)
    pg.take(pg.asarray(TABLE), index).numpy()
    eight = ctypes.c_size_t(8)
    with index.device:
        acl = ctypes.CDLL(pg.backend().library)
        assert acl.aclrtMemcpy(pointer, eight, ctypes.byref(value), eight, 1) == 0


@pytest.mark.emulator
@pytest.mark.parametrize(
    "write",
    [
        lambda index: index.copy_from([99]),
        lambda index: index.copy_from([99], stream=pg.Stream()),
        lambda index: index.copy_from(pg.asarray([99])),
        lambda index: pg.aclnn.call("aclnnAbs", pg.asarray([-99]), index),
        write_by_kernel,
        write_by_graph,
        write_by_address,
    ],
)
def test_any_write_ends_the_verdict(runtime, write):
    x, index = pg.asarray(TABLE), pg.asarray([1])
    for _ in range(20):
        pg.take(x, index).numpy()
    write(index)
    with pytest.raises(pg.DeviceFault, match=r"index\[0\] is 99"):
        pg.take(x, index).numpy()


@pytest.mark.emulator
def test_an_imported_index_is_checked_at_every_call(runtime):
    x, owner = pg.asarray(TABLE), pg.asarray([1])
    producer = Producer(owner.ptr, (1,), code=0, bits=64)
    with pg.from_dlpack(producer) as index:
        assert pg.take(x, index).numpy().tolist() == [2]
        owner.copy_from([99])
        with pytest.raises(pg.DeviceFault, match="is 99"):
            pg.take(x, index).numpy()
    pg.Device(0).synchronize()


@pytest.mark.emulator
def test_a_verdict_is_for_one_size_and_one_part(runtime):
    x, index = pg.asarray(TABLE), pg.asarray([7, 30])
    assert pg.take(x, index[:1]).numpy().tolist() == [8]
    for table, part in ((x[0], index[:1]), (x, index[1:]), (x, index)):
        with pytest.raises(pg.DeviceFault):
            pg.take(table, part).numpy()


@pytest.mark.emulator
def test_a_bad_index_fails_every_gather_that_uses_it(stream):
    x, index = pg.asarray(TABLE), pg.asarray([99])
    results = [pg.take(x, index, stream=each) for each in (stream, stream, None)]
    for y in [*results, pg.take(x, index, stream=stream)]:
        with pytest.raises(pg.DeviceFault, match="is 99"):
            y.numpy()
    with pytest.raises(pg.DeviceFault, match="is 99"):
        pg.take(x, index, stream=stream).numpy()


@pytest.mark.emulator
def test_a_refused_gather_leaves_no_fault(runtime):
    x, index = pg.asarray(TABLE), pg.asarray([99])
    pg.emulator.fail_next("aclnnTake", 361001)
    with pytest.raises(pg.AclError, match="361001"):
        pg.take(x, index)
    pg.Device(0).synchronize()


@pytest.mark.emulator
@pytest.mark.parametrize("soc", CHIPS[:2])
@pytest.mark.parametrize("steps", [200, 6000])
@pytest.mark.parametrize("as_graph", [False, True])
def test_the_fault_names_the_step(stream, steps, as_graph):
    x, index, y = pg.asarray(TABLE), pg.asarray([0]), pg.zeros(1)

    def step():
        pg.take(x, index, out=y)

    if as_graph:
        with stream.capture() as graph:
            step()
    with pg.use_stream(stream):
        for number in range(steps):
            index.copy_from([555 if number == 137 else number % 20])
            graph.launch() if as_graph else step()
    with pytest.raises(pg.DeviceFault, match=r"(?s)is 555.*call 138 .*step 137"):
        stream.synchronize()
    stream.synchronize()


@pytest.mark.emulator
def test_a_graph_checks_what_it_computes_and_what_it_is_fed(stream):
    x, slots, token = pg.asarray(TABLE), pg.asarray([3, 50]), pg.asarray([0])
    with stream.capture() as graph:
        y = pg.take(x, pg.take(slots, token))
    for value, bad in ((0, None), (1, 50), (1, 50), (0, None), (2, 2), (0, None)):
        if token.numpy()[0] != value:
            token.copy_from([value])
        graph.launch(stream)
        if bad is None:
            assert y.numpy().tolist() == [4]
            continue
        with pytest.raises(pg.DeviceFault, match=f"is {bad},"):
            y.numpy()


@pytest.mark.emulator
def test_a_graph_with_very_many_indices_checks_the_last(stream):
    x, indices = pg.asarray(TABLE), pg.zeros((150, 1), np.int64)
    with stream.capture() as graph:
        results = [pg.take(x, indices[row]) for row in range(150)]
    graph.launch()
    assert results[-1].numpy().tolist() == [1]
    indices[149].copy_from([20])
    graph.launch()
    with pytest.raises(pg.DeviceFault, match="is 20"):
        results[-1].numpy()


@pytest.mark.parametrize("soc", ["Ascend310P3"])
def test_a_chip_that_compares_as_floats_checks_a_long_axis_on_the_host(runtime):
    size = 2**24 + 1  # As a float32 it equals the last good index.
    x = pg.asarray([7], np.int8).broadcast_to((size,))
    assert pg.take(x, pg.asarray([size - 1])).numpy().tolist() == [7]
    with pytest.raises(IndexError, match=str(size)):
        pg.take(x, pg.asarray([size]))


def test_check_indices_has_three_values(runtime):
    with pytest.raises(TypeError, match="check_indices is 'no'; pass None, True or False"):
        pg.take(pg.asarray(TABLE), pg.asarray([0]), check_indices="no")
