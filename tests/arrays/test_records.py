"""Device arrays of a structured dtype."""

import copy
from collections import namedtuple

import numpy as np
import pytest

import pyacl_gather as pg
from pyacl_gather.emulator import paused

pytestmark = pytest.mark.usefixtures("runtime")

PAIR = np.dtype([("a", "i4"), ("b", "f4")])
DTYPES = {
    "packed": np.dtype([("a", "i1"), ("b", "u8"), ("c", "i2")]),
    "padded": np.dtype([("a", "i1"), ("b", "u8"), ("c", "i2")], align=True),
    "nested": np.dtype([("a", "u1", (2, 3)), ("b", [("c", "i2"), ("d", "S3")])]),
    "bytes": np.dtype("V5"),
}
SOURCE = """
struct Row { int32_t value; float* y; };
struct __attribute__((packed)) Packed { int32_t value; uint64_t y; };
__global__ __vector__ void padded(const __gm__ Row* rows) {
  *(__gm__ float*)rows[1].y = rows[1].value;
}
__global__ __vector__ void packed(const __gm__ Packed* rows) {
  *(__gm__ float*)rows[1].y = rows[1].value;
}
__global__ __vector__ void floats(__gm__ float* y) { *y = 1; }
"""


def filled(dtype, shape=(4, 6)):
    data = np.random.default_rng(0).bytes(dtype.itemsize * np.prod(shape))
    return np.frombuffer(data, dtype).reshape(shape)


@pytest.mark.parametrize("dtype", DTYPES.values(), ids=DTYPES)
@pytest.mark.parametrize("is_queued", [False, True])
def test_records_survive_every_kind_of_copy(dtype, is_queued, stream):
    host, on = filled(dtype), stream if is_queued else None
    x = pg.asarray(host.T, stream=on)
    assert (x.dtype, x.strides) == (dtype, (4 * dtype.itemsize, dtype.itemsize))
    assert (copy.copy(x).numpy() == host.T).all()
    assert (x[1::2, 1:].T.numpy() == host[1:, 1::2]).all()
    y, expected = pg.zeros((4, 6), dtype, stream=on), np.zeros((4, 6), dtype)
    y[:, ::2].copy_from(x.T[:, 3:], stream=on)
    y[0].copy_from(host[3], stream=on)
    expected[:, ::2], expected[0] = host[:, 3:], host[3]
    pinned = pg.pinned_empty((4, 6), dtype)
    y.copy_to(pinned, stream=on)
    stream.synchronize()
    assert (pinned == expected).all()
    assert pg.empty(3, dtype).nbytes == 3 * dtype.itemsize


def test_tuples_and_another_byte_order_are_converted():
    x = pg.asarray([(1, 0.5), (2, 1.5)], PAIR)
    x[:1].copy_from([(3, 2.5)])
    assert x.numpy().tolist() == [(3, 2.5), (2, 1.5)]
    swapped = pg.asarray(np.array([([1, 2],)], [("a", ">i4", 2)]))
    assert swapped.numpy().tobytes() == np.array([1, 2], "i4").tobytes()


@pytest.mark.parametrize(
    ("values", "dtype", "message"),
    [
        ([[1, 2]], PAIR, "pass tuples or records with the fields a, b"),
        (np.zeros(1, [("b", "f4"), ("a", "i4")]), PAIR, "fields a, b, in that order"),
        ([namedtuple("Swapped", "b a")(1, 2)], PAIR, "in that order"),
        ([(1,)], PAIR, "no value for each of a, b"),
        ([(1, None)], PAIR, "other objects"),
        ([("1", 2)], PAIR, "text"),
        (np.zeros(1, [("a", "i4")]), "i4", "does not convert"),
        (np.zeros(1, "i8"), "V4", "does not convert"),
        (np.zeros(1, [("a", "O")]), None, "no objects"),
        (np.zeros(1, []), None, "a device cannot hold"),
    ],
)
def test_what_numpy_would_bend_is_refused(values, dtype, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        pg.asarray(values, dtype)


def test_an_array_in_a_field_needs_its_ptr():
    with pytest.raises(pg.InvalidArgumentError, match=r"field y .* pass its \.ptr"):
        pg.asarray([(pg.zeros(()),)], [("y", "u8")])


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda x: pg.gather(x, 0, pg.asarray([0, 1])), "x holds records"),
        (lambda x: pg.take(x.numpy(), [0]), "x holds records"),
        (lambda x: pg.take(pg.zeros(2), x), "index"),
        (lambda x: pg.gather(pg.zeros(2, "i8"), 0, pg.asarray([0, 1]), out=x), "out is"),
        (lambda x: pg.aclnn.call("aclnnAbs", x, x), "self holds records"),
        (lambda x: pg.aclnn.plan("aclnnAbs", pg.zeros(2), x), "out holds records"),
        (lambda x: x.__dlpack__(), r"no type for records .* numpy\(\)"),
        (lambda x: x["a"], r"x.numpy\(\)\['a'\]"),
        (lambda x: float(x[0]), "not a record"),
    ],
)
def test_records_are_refused_where_numbers_are_needed(use, message):
    with pytest.raises((pg.InvalidArgumentError, BufferError, IndexError), match=message):
        use(pg.zeros(2, PAIR))


@pytest.mark.emulator
@pytest.mark.parametrize("name", ["padded", "packed"])
@pytest.mark.parametrize("way", ["uploaded", "queued", "copied", "captured"])
def test_a_kernel_is_followed_through_the_addresses_in_records(name, way, stream):
    module, y, out = pg.compile_source(SOURCE), pg.zeros(1), pg.empty(1)
    dtype = module.struct("Row") if name == "padded" else np.dtype([("value", "i4"), ("y", "u8")])
    rows = np.array([(0, 0), (-7, y.ptr)], dtype)
    if name == "packed":  # The address is then at byte 28.
        rows = np.array([(0, 0), *rows.tolist()], dtype)
    if way == "captured":
        table, pinned = pg.empty(rows.shape, dtype), pg.pinned_empty(rows.shape, dtype)
        pinned[:] = 0
        with stream.capture() as graph:
            table.copy_from(pinned)
        pinned[:] = rows
        graph.launch(stream)
    else:
        table = pg.asarray(rows, stream=stream if way == "queued" else None)
        table = copy.copy(table) if way == "copied" else table
    with pg.Stream() as other:
        with paused(stream):
            module.kernel(name)(table[-2:], blocks=1, stream=stream)
            pg.aclnn.call("aclnnAbs", y, out, stream=other)
            with pytest.raises(pg.SyncTimeout):
                other.synchronize(timeout=0.01)
        stream.synchronize()
        other.synchronize()
    assert out.numpy().tolist() == [7]


def test_a_pointer_to_numbers_refuses_records():
    with pytest.raises(TypeError, match="the parameter points to float32"):
        pg.compile_source(SOURCE).kernel("floats")(pg.zeros(1, PAIR), blocks=1)
