import ctypes

import hypothesis.extra.numpy as hnp
import hypothesis.strategies as st
import numpy as np
import pytest
from hypothesis import given
from support import DTYPES, assert_same_bits, random_bits, run_python

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")


def unaligned(values):
    moved = np.empty(values.nbytes + 1, "u1")[1:].view(values.dtype).reshape(values.shape)
    moved[...] = values
    return moved


def read_only(values):
    values.flags.writeable = False
    return values


HOST_LAYOUTS = {
    "plain": lambda a: a,
    "fortran": np.asfortranarray,
    "reversed": lambda a: a[::-1, ::-2],
    "broadcast": lambda a: np.broadcast_to(a[:1], (3, *a.shape)),
    "unaligned": unaligned,
    "read-only": read_only,
    "0-d": lambda a: a[1, 2, ...],
    "empty": lambda a: a[:0],
}


@pytest.mark.parametrize("layout", HOST_LAYOUTS)
def test_every_dtype_and_host_layout_survives_a_round_trip(layout, stream):
    for dtype in DTYPES:
        values = HOST_LAYOUTS[layout](random_bits((4, 6), dtype))
        for on in (None, stream):
            array = pg.asarray(values, stream=on)
            assert (array.shape, array.dtype, array.is_contiguous) == (values.shape, dtype, True)
            assert_same_bits(array.numpy(), values)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_big_endian_values_keep_their_bits(dtype):
    values = random_bits(4096, dtype)
    swapped = values.view(f"u{dtype.itemsize}").byteswap().view(dtype.newbyteorder(">"))
    array = pg.asarray(swapped)
    assert_same_bits(array.numpy(), values)
    back = np.empty_like(swapped)
    array.copy_to(back)
    assert back.tobytes() == swapped.tobytes()


def test_a_memory_mapped_file(tmp_path):
    values = random_bits((5, 7), "f4")
    np.save(tmp_path / "x.npy", values)
    assert_same_bits(pg.asarray(np.load(tmp_path / "x.npy", mmap_mode="r")).numpy(), values)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [([[1, 2], [3, 4]], None), ([1.5], "f2"), ([1.5], "bfloat16"), (True, None), ([], None)],
)
def test_lists_and_scalars_convert_as_in_numpy(values, dtype):
    assert_same_bits(pg.asarray(values, dtype).numpy(), np.asarray(values, dtype))


@pytest.mark.two_devices
def test_asarray_copies_a_device_array_only_to_change_it():
    array = pg.asarray([1, 2], "i4")
    assert pg.asarray(array) is array is pg.asarray(array, "i4", device=0)
    assert_same_bits(pg.asarray(array, "f8").numpy(), np.array([1.0, 2.0]))
    moved = pg.asarray(array, device=1)
    assert (moved.device.id, moved.numpy().tolist()) == (1, [1, 2])


def test_numpy_takes_a_device_array():
    array = pg.asarray([1, 2], "i4")
    assert_same_bits(np.asarray(array, "f4"), np.array([1, 2], "f4"))
    with pytest.raises(ValueError, match="only as a copy"):
        array.__array__(copy=False)


def test_truth_and_membership_go_by_the_values():
    assert (bool(pg.asarray([0])), bool(pg.asarray(2)), 4 in pg.asarray([4])) == (False, True, True)


def test_zeros_clears_recycled_memory(stream):
    for on in (None, stream):
        pg.asarray(np.ones(100, "i4"))
        assert_same_bits(pg.zeros(100, "i4", stream=on).numpy(), np.zeros(100, "i4"))
        assert pg.zeros((0, 3), stream=on).numpy().shape == (0, 3)


def has_positive_steps(key):
    parts = key if isinstance(key, tuple) else (key,)
    return all((part.step or 1) > 0 for part in parts if isinstance(part, slice))


def twin_views(data, base, host):
    """Apply the same random slicing and transposing to a device array and an ndarray."""
    for _ in range(2):
        key = data.draw(
            hnp.basic_indices(host.shape, allow_newaxis=True).filter(has_positive_steps)
        )
        key = key if isinstance(key, tuple) else (key,)
        base, host = base[key], host[key if ... in key else (*key, ...)]
        order = data.draw(st.permutations(range(host.ndim)))
        base, host = base.transpose(order), host.transpose(order)
    return base, host


SHAPES = hnp.array_shapes(min_dims=0, max_dims=4, max_side=6)


@given(shape=SHAPES, data=st.data())
def test_views_match_numpy(shape, data):
    host = random_bits(shape, data.draw(st.sampled_from(DTYPES)))
    base = pg.asarray(host)
    view, expected = twin_views(data, base, host)
    assert_same_bits(view.numpy(), expected)
    assert view.is_contiguous == expected.flags.c_contiguous
    if expected.size:
        assert view.ptr - base.ptr == expected.ctypes.data - host.ctypes.data
        moving = np.array(expected.shape) > 1
        assert list(np.array(view.strides)[moving]) == list(np.array(expected.strides)[moving])
    wide = (2, *(3 if size == 1 else size for size in expected.shape))
    assert_same_bits(view.broadcast_to(wide).numpy(), np.broadcast_to(expected, wide))


@given(shape=SHAPES, data=st.data())
def test_a_copy_into_a_view_writes_only_the_view(shape, data, stream):
    host = random_bits(shape, data.draw(st.sampled_from(DTYPES)))
    base = pg.asarray(host)
    view, expected = twin_views(data, base, host)
    values = random_bits(expected.shape, host.dtype, seed=1)
    source = data.draw(st.sampled_from([np.asarray, pg.asarray]))(values)
    view.copy_from(source, stream=data.draw(st.sampled_from([None, stream])))
    expected[...] = values
    assert_same_bits(base.numpy(), host)


@given(data=st.data())
def test_reshape_works_exactly_where_numpy_needs_no_copy(data):
    host = np.arange(4 * 6 * 4).reshape(4, 6, 4)
    view, expected = twin_views(data, pg.asarray(host), host)
    shape, left = [], expected.size
    for _ in range(data.draw(st.integers(0, 3))):
        shape.append(data.draw(st.sampled_from([n for n in range(1, 97) if left % n == 0])))
        left //= shape[-1]
    reshaped = expected.reshape(*shape, left)
    if expected.size == 0 or np.shares_memory(reshaped, host):
        assert_same_bits(view.reshape(*shape, -1).numpy(), reshaped)
    else:
        with pytest.raises(pg.InvalidArgumentError, match="needs a copy"):
            view.reshape(*shape, -1)


@pytest.mark.parametrize(
    ("shape", "key"),
    [
        ((9, 3000, 5), np.s_[::2, ::700, 1:3]),
        ((2 * 5_242_880 + 6,), np.s_[::2]),
        ((2, 5_000_010), np.s_[:, 3:]),
    ],
    ids=["sparse", "too many rows for one copy", "too wide for a 2D copy"],
)
def test_large_strided_copies(shape, key):
    host = random_bits(shape, "u1")
    base = pg.asarray(host)
    assert_same_bits(base[key].T.numpy(), host[key].T)
    host[key] = random_bits(host[key].shape, "u1", seed=1)
    base[key].copy_from(host[key])
    assert_same_bits(base.numpy(), host)


def test_a_copy_between_overlapping_views_reads_before_it_writes(stream):
    array = pg.asarray(np.arange(64))
    array[8:].copy_from(array[:-8], stream=stream)
    assert array.numpy().tolist() == [*range(8), *range(56)]


@pytest.mark.two_devices
def test_a_copy_between_devices():
    other = pg.empty(3, "i8", device=1)
    pg.asarray([4, 5, 6]).copy_to(other)
    assert other.numpy().tolist() == [4, 5, 6]


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda a: a[::-1], ValueError, "negative step"),
        (lambda a: a[::0], ValueError, "step above 0"),
        (lambda a: a[2], IndexError, "index 2 is out of range for axis 0 of size 2"),
        (lambda a: a[0, 0, 0], IndexError, "too many"),
        (lambda a: a[..., ...], IndexError, "too many"),
        (lambda a: a[0.5], IndexError, "one array of integers"),
        (lambda a: a[True], IndexError, "bool"),
        (lambda a: a.reshape(4), ValueError, "cannot hold"),
        (lambda a: a.reshape(-1, -1), ValueError, "negative"),
        (lambda a: a.transpose(0, 0), ValueError, "each axis"),
        (lambda a: a.broadcast_to((4, 3)), ValueError, "cannot be broadcast"),
        (lambda a: a.broadcast_to((2**70, 2, 3)), MemoryError, "more than any memory"),
        (lambda a: a.copy_from(np.ones((3, 2), "i4")), ValueError, r"shape \(3, 2\)"),
        (lambda a: a.copy_from(np.ones((2, 3), "i8")), ValueError, "src is int64"),
        (lambda a: a.copy_from([[1.5] * 3] * 2), ValueError, "cannot hold exactly"),
        (lambda a: a[:1].broadcast_to((2, 3)).copy_from(a), ValueError, "overlap"),
        (lambda a: a.copy_to([0]), TypeError, "dst is a list"),
        (lambda a: a.copy_to(read_only(np.ones((2, 3), "i4"))), ValueError, "read-only"),
        (lambda a: a.copy_from(a, stream=3), TypeError, "stream is 3"),
        (lambda a: pg.empty(-1), ValueError, "negative"),
        (lambda a: pg.empty(1.5), TypeError, "shape is 1.5"),
        (lambda a: pg.empty([1] * 33), ValueError, "33 axes"),
        (lambda a: pg.empty(1, "nonsense"), TypeError, "dtype is 'nonsense'"),
        (lambda a: pg.empty(1, device=2), ValueError, "no device 2"),
        (lambda a: pg.asarray(["text"]), ValueError, "device cannot hold"),
        (lambda a: pg.asarray([1, None], "f4"), ValueError, "no array of numbers"),
        (lambda a: pg.empty(1).copy_from(["1.5"]), ValueError, "no array of numbers"),
        (lambda a: pg.asarray(None), ValueError, "device cannot hold"),
        (lambda a: pg.asarray(np.ma.array([1], mask=[True])), TypeError, "masked"),
        (lambda a: pg.pinned_empty(1, object), ValueError, "plain values"),
        (lambda a: pg.DeviceBuffer(-1), ValueError, "nbytes is -1"),
    ],
)
def test_misuse_is_named(misuse, error, message):
    with pytest.raises(error, match=message):
        misuse(pg.zeros((2, 3), "i4"))


def test_a_view_outlives_the_array_that_was_closed():
    with pg.asarray([1, 2, 3]) as array:
        view = array[1:]
    array.close()
    pg.zeros(3, "i8")
    assert view.numpy().tolist() == [2, 3]
    assert (array.is_closed, view.is_closed) == (True, False)
    assert "closed" in repr(array)
    for use in (array.numpy, lambda: array.ptr, lambda: array[0], lambda: pg.gather(array, 0, [0])):
        with pytest.raises(pg.ClosedError, match="DeviceArray is closed"):
            use()


@pytest.mark.emulator
def test_objects_pass_straight_to_ctypes(stream):
    acl = ctypes.CDLL(pg.backend().library)
    array, buffer, event = pg.zeros(67, "u1"), pg.DeviceBuffer(2), pg.Event()
    two = ctypes.c_size_t(2)
    with pg.emulator.paused(stream), stream.using(array, buffer):
        assert acl.aclrtMemsetAsync(buffer, two, 7, two, stream) == 0
        assert acl.aclrtMemcpyAsync(array[64:], two, buffer, two, 3, stream) == 0
        assert acl.aclrtRecordEvent(event, stream) == 0
        assert not event.query()
    assert array.numpy().tolist() == [0] * 64 + [7, 7, 0]


def test_copies_keep_the_stricter_rules_of_cann_8_1():
    code = """
        host = np.arange(1, 101, dtype="i4")
        with pg.Stream() as stream:
            array = pg.asarray(host, stream=stream)  # Pageable.
            pinned = pg.pinned_empty(100, "i4")
            pinned[:] = -host
            array[1:9].copy_from(pinned[:8], stream=stream)  # Misaligned on the device.
            array[16:24].copy_from(pinned[1:9], stream=stream)  # Misaligned on the host.
            array[33:35].copy_from(array[3:5], stream=stream)
            array[:0].copy_from(host[:0], stream=stream)  # A count of 0.
            host[1:9], host[16:24], host[33:35] = pinned[:8], pinned[1:9], pinned[2:4]
            pageable = np.empty_like(host)
            array.copy_to(pageable, stream=stream)
            array[1:].copy_to(pinned[1:], stream=stream)
        assert (pageable == host).all() and (pinned[1:] == host[1:]).all()
        assert pg.zeros(0).numpy().size == 0
    """
    run_python(code, PYACL_GATHER_RELEASE="8.1")
