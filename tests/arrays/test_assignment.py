"""Assignment, and indexing with an array, against NumPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from views import ALL, SEEDS, SHAPES, assert_same, on_device, values

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
DTYPES = st.sampled_from(ALL)


def parts_of(key):
    return key if isinstance(key, tuple) else (key,)


def keys(shape):
    def goes_forward(key):
        return all((part.step or 1) > 0 for part in parts_of(key) if isinstance(part, slice))

    return hnp.basic_indices(shape, allow_newaxis=True).filter(goes_forward)


@settings(max_examples=150)
@given(SHAPES, DTYPES, st.sampled_from(["number", "host", "device", "int8"]), SEEDS, st.data())
def test_assignment_to_a_view(shape, dtype, source, seed, data):
    rng = np.random.default_rng(seed)
    host, key = values(shape, dtype, rng), data.draw(keys(shape))
    x, sizes = on_device(host, rng), np.shape(host[key])
    sizes = [size if rng.random() < 0.8 else 1 for size in sizes[rng.integers(2) :]]
    value = 3 if source == "number" else values(sizes, "i1" if source == "int8" else dtype, rng)
    x[key] = value if source in ("number", "host") else on_device(value, rng)
    host[key] = value if source == "number" else value.astype(dtype)
    assert_same(x, host)


@pytest.mark.parametrize("keys", [np.s_[1:, :-1], np.s_[:-1, 1:], np.s_[::2, :150], np.s_[:, 7]])
def test_the_two_sides_may_overlap(keys):
    host = np.arange(90000).reshape(300, 300)
    x = pg.asarray(host)
    for array in (host, x):
        array[keys[0]] = array[keys[1]]
        array[...] = array.T
    assert_same(x, host)


def test_views_of_many_axes_and_of_records_are_copied_on_the_device():
    host = np.arange(2**11, dtype=np.int16).reshape((2,) * 11)
    table = np.array([(n, n / 2) for n in range(6)], [("a", "u1"), ("b", "f4")])
    x, records = pg.asarray(host), pg.asarray(table)
    with pg.no_host_wait():
        turned, wide, some = x.T.copy(), x.T.astype(np.float32), records[1::2].copy()
        x.T[0].fill(-1)
        records[::2] = records[1::2]
        records[5] = (9, 9)
    assert_same(turned, host.T)
    assert_same(wide, host.T.astype(np.float32))
    assert_same(x, np.where(host % 2, host, -1))
    assert some.tolist() == table[1::2].tolist()
    assert records.tolist() == [*table[[1, 1, 3, 3, 5]].tolist(), (9, 9)]


@settings(max_examples=200)
@given(hnp.array_shapes(max_dims=4, max_side=5), DTYPES, st.sampled_from("ilhb"), SEEDS)
def test_a_key_with_an_array(shape, dtype, index_dtype, seed):
    rng = np.random.default_rng(seed)
    host, axis = values(shape, dtype, rng), rng.integers(len(shape))
    x, size = on_device(host, rng), shape[axis]
    # Which of two values for one place wins is not defined.
    index = rng.permutation(size)[: rng.integers(size + 1)]
    index = (index - size * rng.integers(2, size=len(index))).astype(index_dtype)
    index = index.reshape(
        [index.shape, (-1, 1), () if len(index) == 1 else index.shape][rng.integers(3)]
    )
    key = [[slice(None), slice(1, None), 0][rng.integers(3)] for _ in shape]
    key[axis] = index
    if axis and rng.random() < 0.3:
        key[: rng.integers(axis + 1)] = [...]
    key.insert(rng.integers(len(key) + 1), None) if rng.random() < 0.3 else None
    given = on_device(index, rng) if rng.random() < 0.7 else index
    device_key = tuple(given if part is index else part for part in key)
    key = tuple(key)
    assert_same(x[device_key], host[key])
    value = values(np.shape(host[key])[rng.integers(2) :], dtype, rng)
    x[device_key] = on_device(value, rng)
    host[key] = value
    assert_same(x, host)


def test_a_bare_index_and_a_list():
    host = np.arange(12.0).reshape(4, 3)
    x, index = pg.asarray(host), pg.asarray([3, -4])
    for _ in range(2):
        x[index] += 1
        host[[3, -4]] += 1
    x[[1]] = 0
    host[[1]] = 0
    assert_same(x[index], host[[3, -4]])
    assert_same(x[[2, 1]], host[[2, 1]])
    x[pg.asarray([1, 2, 3])] = x[:3]
    host[[1, 2, 3]] = host[:3].copy()
    assert_same(x, host)


@pytest.mark.parametrize("bad", [4, -5, 2**40])
def test_a_bad_index_is_a_fault_and_writes_nothing_outside(bad):
    whole = pg.zeros((12, 8))
    x = whole[4:8]
    x[pg.asarray([0, bad])] = 1
    with pytest.raises(
        pg.DeviceFault, match=rf"index\[1\] is {bad}, but axis 0 has size 4.*\[-4, 3"
    ):
        x.numpy()
    with pytest.raises(pg.DeviceFault):
        x.numpy()
    assert not whole[:4].numpy().any() and not whole[8:].numpy().any()


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (lambda x: x > 0, r"where\(mask"),
        (lambda x: x[0], r"astype\(np.int64\)"),
        (lambda x: ([0], [1]), "gather_nd"),
        (lambda x: [2], "axis 0 has size 2"),
        (lambda x: 1.5, "one array of integers"),
    ],
)
def test_bad_keys(key, message):
    x = pg.ones((2, 3))
    with pytest.raises(IndexError, match=message):
        x[key(x)]
    with pytest.raises(IndexError, match=message):
        x[key(x)] = 0
