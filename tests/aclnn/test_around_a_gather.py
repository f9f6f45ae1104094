"""topk, argsort, the scatters and fill_value, against plain loops."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes
from scatter_cases import SCATTERS, scatter_case
from support import run_python
from views import ALL, BFLOAT16, REAL, SEEDS, assert_same, on_device, values

import pyacl_gather as pg

pytestmark = [
    pytest.mark.usefixtures("runtime"),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]
SHAPES = array_shapes(max_dims=4, max_side=6)
ORDERED = [*map(np.dtype, "bBhilef"), BFLOAT16]


def in_order(host, dim, descending):
    """NumPy puts NaN last."""
    ordered = np.sort(host.astype(np.float32) if host.dtype == BFLOAT16 else host, dim)
    return (np.flip(ordered, dim) if descending else ordered).astype(host.dtype)


def assert_picks(x, dim, indices, expected):
    """Equal elements may come in any order, but none twice."""
    assert indices.dtype == np.int64
    assert_same(pg.gather(x, dim, indices), expected)
    assert np.diff(np.sort(indices.numpy(), dim), axis=dim).all()


@settings(max_examples=120)
@given(SHAPES, st.sampled_from([*ORDERED, np.dtype("d")]), st.booleans(), SEEDS)
def test_topk(shape, dtype, largest, seed):
    rng = np.random.default_rng(seed)
    host, dim = values(shape, dtype, rng), int(rng.integers(-len(shape), len(shape)))
    x, k = on_device(host, rng), int(rng.integers(shape[dim] + 1))
    expected = in_order(host, dim, largest).take(range(k), dim)
    for _ in range(2):
        top, indices = pg.topk(x, k, dim, largest=largest)
        assert_same(top, expected)
        assert_picks(x, dim, indices, expected)


@settings(max_examples=120)
@given(SHAPES, st.sampled_from([*ORDERED, *map(np.dtype, "?HIL")]), st.booleans(), SEEDS)
def test_argsort(shape, dtype, descending, seed):
    rng = np.random.default_rng(seed)
    host, dim = values(shape, dtype, rng), int(rng.integers(-len(shape), len(shape)))
    x = on_device(host, rng)
    for _ in range(2):
        assert_picks(
            x, dim, pg.argsort(x, dim, descending=descending), in_order(host, dim, descending)
        )


@pytest.mark.parametrize(
    "shape", [(150001,), (2, 70001), (70001, 2), (300, 300), (20, 65537)], ids=str
)
@pytest.mark.parametrize("dtype", ["f4", "i8", "i1"])
def test_long_axes(shape, dtype):
    host = (np.random.default_rng(0).normal(size=shape) * (30 if dtype == "i1" else 1e12)).astype(
        dtype
    )
    x, dim = pg.asarray(host), int(np.argmax(shape))
    expected = in_order(host, dim, True)
    assert_picks(x, dim, pg.argsort(x, dim, descending=True), expected)
    for k in (1, 17, shape[dim] // 16, shape[dim] // 2):
        assert_picks(x, dim, pg.topk(x, k, dim)[1], expected.take(range(k), dim))


def by_loop(name, x, dim, index, src):
    result = x.copy()
    for position in np.ndindex(src.shape if name == "index_add" else index.shape):
        place = index[position[dim] if name == "index_add" else position]
        target = (*position[:dim], place, *position[dim + 1 :])
        result[target] = src[position] if name == "scatter" else result[target] + src[position]
    return result


@pytest.mark.parametrize("name", SCATTERS)
@settings(max_examples=80)
@given(SHAPES, st.sampled_from(ALL), st.sampled_from("il"), SEEDS)
def test_scatters(name, shape, dtype, index_dtype, seed):
    rng, function = np.random.default_rng(seed), getattr(pg, name)
    dtype = np.dtype("f4") if (name, dtype.kind) == ("index_add", "c") else dtype
    host, dim, index, src = scatter_case(name, shape, dtype, rng)
    expected = by_loop(name, host, dim, index, src)
    x, *others = (on_device(each, rng) for each in (host, index.astype(index_dtype), src))
    assert_same(function(x, dim, *others), expected)
    assert_same(x, host)
    assert_same(pg.asarray(function(host, dim - len(shape), index - shape[dim], src)), expected)
    assert function(x, dim, *others, out=x) is x
    assert_same(x, expected)


@pytest.mark.emulator
@pytest.mark.parametrize("threads", ["1", "7"])
def test_repeated_indices_on_any_number_of_threads(threads):
    code = """
        import numpy as np, pyacl_gather as pg
        rng = np.random.default_rng(0)
        shapes = (200000,), (3000, 70), (70000, 3), (9, 40000)
        for shape, dim in [*((each, 0) for each in shapes), ((3, 70000), 1)]:
            src = rng.integers(-9, 9, shape).astype(np.float32)
            x = np.ones((*shape[:dim], 5, *shape[dim + 1 :]), np.float32)
            index, expected = rng.integers(5, size=shape), x.copy()
            places = list(np.indices(shape))
            places[dim] = index
            np.add.at(expected, tuple(places), src)
            assert (pg.scatter_add(x, dim, index, src) == expected).all()
            stored = pg.scatter(x, dim, index, index.astype(np.float32) + 2)
            assert ((stored == np.indices(x.shape)[dim] + 2) | (stored == 1)).all()
            rows, expected = rng.integers(5, size=shape[dim]), x.copy()
            np.add.at(expected, (slice(None),) * dim + (rows,), src)
            assert (pg.index_add(x, dim, rows, src) == expected).all()
    """
    run_python(code, PYACL_GATHER_THREADS=threads)


@pytest.mark.parametrize("name", SCATTERS)
@pytest.mark.parametrize("bad", [4, -1, 2**40])
def test_a_bad_index_is_an_error_and_writes_nothing_outside(name, bad, stream):
    function, whole = getattr(pg, name), pg.zeros(12)
    x, index, src = whole[4:8], pg.asarray([0, bad]), pg.ones(2)
    with pytest.raises(IndexError, match=rf"index\[1\] is {bad}"):
        function(x, 0, index, src, out=x, check_indices=True)
    assert x.tolist() == [0] * 4
    result = function(x, 0, index, src, stream=stream)
    with pytest.raises(pg.DeviceFault, match=rf"index\[1\] is {bad}, but axis 0 has size 4"):
        stream.synchronize()
    with pytest.raises(pg.DeviceFault):
        result.numpy()
    function(x, 0, index, src, out=x)
    with pytest.raises(pg.DeviceFault):
        x.numpy()
    assert whole[:4].tolist() == whole[8:].tolist() == [0] * 4


def test_a_graph_checks_its_index_at_each_launch(stream):
    x, index = pg.zeros(4), pg.asarray([1, 1])
    with stream.capture() as graph:
        pg.index_add(x, 0, index, 1, out=x)
    graph.launch(stream)
    assert x.tolist() == [0, 2, 0, 0]
    index[0] = 4
    graph.launch(stream)
    with pytest.raises(pg.DeviceFault, match=r"index\[0\] is 4"):
        stream.synchronize()


@pytest.mark.parametrize("name", SCATTERS)
def test_a_graph_that_updates_in_place_keeps_a_faults_mark(name, stream):
    x, index = pg.zeros(4), pg.asarray([9])
    with stream.capture() as graph:
        getattr(pg, name)(x, 0, index, 1, out=x)
    graph.launch(stream)
    with pytest.raises(pg.DeviceFault):
        stream.synchronize()
    index[0] = 0
    with pytest.raises(pg.DeviceFault):
        graph.launch(stream)
    with pytest.raises(pg.DeviceFault):
        x.numpy()


@pytest.mark.two_devices
def test_a_sort_of_one_element_is_checked_like_any_other():
    with pytest.raises(pg.InvalidArgumentError, match="device 1"):
        pg.argsort(pg.ones(1, device=1), out=pg.zeros(1, np.int64))
    with pytest.raises(pg.DeviceFault):
        pg.argsort(pg.ones(4)[pg.asarray([9])]).numpy()


def test_the_source_and_the_index_may_lie_in_the_target():
    x = pg.asarray([2, 0, 1, 50])
    pg.scatter_add(x, 0, x[:3], x[1:], out=x)
    assert x.tolist() == [3, 50, 1, 50]


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda x: pg.scatter(x, 0, [0], x), "index needs the same rank"),
        (lambda x: pg.scatter(x, 0, [[0] * 4], pg.ones((2, 4))), r"but x has shape \(2, 3\)"),
        (lambda x: pg.scatter(x, 0, [[0]] * 3, x), r"but src has shape \(2, 3\)"),
        (lambda x: pg.scatter(x, 2, [[0]], x), "dim is 2"),
        (lambda x: pg.scatter(x, 0, [[0]], x.astype("f8")), r"src is float64.*astype"),
        (lambda x: pg.index_add(x, 0, [[0]], x), "must be 1-D"),
        (lambda x: pg.index_add(x, 0, [0], x), r"must have shape \(1, 3\)"),
        (lambda x: pg.topk(x, 4), r"k is 4.*\[0, 3\]"),
        (lambda x: pg.topk(x, 1, out=x), "pass a pair"),
        (lambda x: pg.argsort(x.astype("f8")), "float64, but .* takes only"),
        (lambda x: pg.take(x.argmax(0), [0], fill_value=np.nan), "nan, which int64 cannot hold"),
        (lambda x: pg.take(x.argmax(0), [0], fill_value=0.5), "0.5, which int64 cannot hold"),
        (lambda x: pg.take(x, [0], fill_value="0"), "pass a number"),
    ],
)
def test_bad_arguments(use, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        use(pg.ones((2, 3)))


@settings(max_examples=100)
@given(
    array_shapes(min_dims=2, max_dims=3, min_side=0, max_side=4),
    st.sampled_from(REAL),
    st.sampled_from("il"),
    SEEDS,
)
def test_fill_value(shape, dtype, index_dtype, seed):
    rng = np.random.default_rng(seed)
    host, dim = values(shape, dtype, rng), int(rng.integers(len(shape)))
    x, limits = on_device(host, rng), np.iinfo(index_dtype)

    def picks(shape):
        return rng.choice([0, 0, 1, 1, 2, 3, 4, -1, limits.min, limits.max], shape).astype(
            index_dtype
        )

    def padded(array, axes):
        """With the value in an extra last place on each axis."""
        result = np.ones(
            [size + (axis in axes) for axis, size in enumerate(array.shape)], array.dtype
        )
        result[tuple(map(slice, array.shape))] = array
        return result

    def check(function, index, sizes, oracle):
        expected = oracle(np.where((index >= 0) & (index < sizes), index, sizes))
        assert_same(function(on_device(index, rng), fill_value=1), expected)
        out = on_device(np.zeros_like(expected), rng)
        assert_same(function(index, fill_value=1, out=out), expected)

    table, size = padded(host, [dim]), shape[dim]
    check(
        lambda i, **k: pg.gather(x, dim, i, **k),
        picks((*shape[:dim], 3, *shape[dim + 1 :])),
        size,
        lambda i: np.take_along_axis(table, i, dim),
    )
    check(
        lambda i, **k: pg.index_select(x, dim, i, **k), picks(5), size, lambda i: table.take(i, dim)
    )
    check(lambda i, **k: pg.take(x, i, dim, **k), picks((2, 3)), size, lambda i: table.take(i, dim))
    check(
        lambda i, **k: pg.take(x, i, **k),
        picks((2, 3)),
        host.size,
        lambda i: padded(host.ravel(), [0])[i],
    )
    if dtype in (np.float32, np.int64):
        check(
            lambda i, **k: pg.gather_nd(x, i, **k),
            picks((7, 2)),
            shape[:2],
            lambda i: padded(host, [0, 1])[tuple(i.T)],
        )
    if dtype in (np.float32, np.int64) and len(shape) == 2:
        check(
            lambda i, **k: pg.embedding(x, i, **k),
            picks((2, 3)),
            shape[0],
            lambda i: padded(host, [0])[i],
        )


def test_fill_value_on_the_host():
    assert pg.take([1.0, 2.0], [1, -1, 2**70], fill_value=-np.inf).tolist() == [2, -np.inf, -np.inf]
