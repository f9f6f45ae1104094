"""The operators behind torch's indexing, sorting and joining, against NumPy and plain loops."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes
from numpy.testing import assert_array_equal
from views import BFLOAT16, SEEDS, SHAPES, assert_same, on_device, values

import pyacl_gather as pg
from pyacl_gather.aclnn import call

pytestmark = pytest.mark.usefixtures("runtime")
FULL_SHAPES = array_shapes(max_dims=4, max_side=4)
DTYPES = st.sampled_from([*map(np.dtype, "?bBhilef"), BFLOAT16])
few = settings(max_examples=20)


def blank(expected, rng):
    return on_device(np.ones_like(expected), rng)


def assert_gives(expected, rng, name, *arguments):
    """Host arrays go to the device in any layout, and the output comes last."""
    expected = np.asarray(expected)
    out = blank(expected, rng)
    call(name, *(moved(each, rng) for each in arguments), out)
    assert_same(out, expected)


def assert_updates(expected, rng, name, *arguments):
    target, *others = (moved(each, rng) for each in arguments)
    call(name, target, *others)
    assert_same(target, expected)


def moved(argument, rng):
    if isinstance(argument, list):
        return [moved(each, rng) for each in argument]
    return on_device(argument, rng) if isinstance(argument, np.ndarray) else argument


def draw(shape, dtype, seed):
    rng = np.random.default_rng(seed)
    return values(shape, dtype, rng, special=False), rng


def draw_key(shape, rng):
    """Return a key for NumPy, and the same as a list of indices."""
    shapes = [None, (3,), (2, 1), ()]
    kinds = [*rng.integers(4, size=rng.integers(len(shape))), rng.integers(1, 4)]
    key = tuple(
        np.asarray(rng.integers(-size, size, shapes[kind])) if kind else slice(None)
        for size, kind in zip(shape, kinds, strict=False)
    )
    return key, [np.zeros(0, int) if isinstance(each, slice) else each for each in key]


@settings(max_examples=60)
@given(FULL_SHAPES, DTYPES, SEEDS)
def test_index_reads_stores_and_adds_as_numpy_does(shape, dtype, seed):
    x, rng = draw(shape, dtype, seed)
    key, indices = draw_key(shape, rng)
    assert_gives(x[key], rng, "aclnnIndex", x, indices)

    source = values(np.shape(x[key])[rng.integers(2) :], dtype, rng, special=False)
    sums = x.copy()
    np.add.at(sums, key, source)
    assert_updates(sums, rng, "aclnnIndexPutImpl", x, indices, source, True, False)
    stored = x.copy()
    stored[key] = sums[key]  # Repeated indices get equal values.
    assert_updates(
        stored, rng, "aclnnIndexPutImpl", x, indices, np.asarray(sums[key]), False, False
    )


@few
@given(FULL_SHAPES, DTYPES, SEEDS)
def test_masks(shape, dtype, seed):
    x, rng = draw(shape, dtype, seed)
    mask = rng.random(shape[-1:]) < 0.6
    whole = np.broadcast_to(mask, shape)
    room = pg.empty(x.size, dtype)
    result = call("aclnnMaskedSelect", pg.asarray(x), pg.asarray(mask), room, trim=True)
    assert_same(result["out"], x[whole])

    source, expected = values(shape, dtype, rng), x.copy()
    expected[whole] = source.ravel()[: whole.sum()]
    assert_updates(expected, rng, "aclnnInplaceMaskedScatter", x, mask, source)


@few
@given(FULL_SHAPES, DTYPES, SEEDS)
def test_nonzero(shape, dtype, seed):
    x = values(shape, dtype, np.random.default_rng(seed))
    for name, order in {"aclnnNonzero": (0, 1), "aclnnNonzeroV2": (1, 0)}.items():
        room = pg.asarray(np.ones((x.size, x.ndim), int).transpose(order).copy())
        result = call(name, pg.asarray(x), room, trim=True)
        assert_same(result["out"], np.argwhere(x).transpose(order))


@few
@given(FULL_SHAPES, st.sampled_from("ilef"), SEEDS)
def test_writes_along_an_axis(shape, dtype, seed):
    x, rng = draw(shape, dtype, seed)
    dim = int(rng.integers(x.ndim))
    index, expected = rng.integers(shape[dim], size=shape), x.copy()
    np.put_along_axis(expected, index, 9, dim)
    assert_gives(expected, rng, "aclnnScatterValue", x, dim, index, 9, 0)
    assert_updates(expected, rng, "aclnnInplaceScatterValue", x, dim, index, 9, 0)
    assert_updates(expected, rng, "aclnnInplaceScatter", x, dim, index, np.full_like(x, 9), 0)

    places, expected = rng.permutation(shape[dim])[:2], x.copy()
    np.moveaxis(expected, dim, 0)[places] = 9
    assert_gives(expected, rng, "aclnnIndexFillTensor", x, dim, tuple(places - shape[dim]), 9)
    assert_gives(expected, rng, "aclnnIndexCopy", x, dim, places, expected.take(places, dim))

    flat, expected = rng.integers(x.size, size=shape), x.copy()
    np.add.at(expected.reshape(-1), flat, x)
    assert_updates(expected, rng, "aclnnInplacePut", x, flat, x, True)


@few
@given(SHAPES, st.sampled_from([None, 2]), st.booleans(), SEEDS)
def test_embedding_backward(shape, padding, by_frequency, seed):
    grad, rng = draw((*shape, 3), np.float32, seed)
    index, expected = np.asarray(rng.integers(4, size=shape)), np.zeros((4, 3), np.float32)
    for row in {*index.flat} - {padding}:
        expected[row] = (np.mean if by_frequency else np.sum)(grad[index == row], 0)
    out, skipped = blank(expected, rng), 2**64 - 1 if padding is None else padding
    call("aclnnEmbeddingDenseBackward", *moved([grad, index], rng), 4, skipped, by_frequency, out)
    assert_same(out, expected, rtol=1e-5)


def test_sums_of_halves_are_rounded_once():
    out = pg.empty((1, 300), np.float16)
    grad, index = pg.ones((3000, 300), np.float16), pg.zeros(3000, np.int32)
    call("aclnnEmbeddingDenseBackward", grad, index, 1, 1, False, out)
    assert_array_equal(out.numpy(), 3000)  # Adding 1 to 2048 changes no float16.


@few
@given(SHAPES, DTYPES, SEEDS)
def test_rearrangements(shape, dtype, seed):
    x, rng = draw(shape, dtype, seed)
    axes = tuple(rng.permutation(x.ndim)[:2])
    assert_gives(np.flip(x, axes), rng, "aclnnFlip", x, axes)
    assert_gives(np.roll(x, -7), rng, "aclnnRoll", x, (-7,), ())
    repeats = tuple(rng.integers(1, 3, x.ndim + 1))
    assert_gives(np.tile(x, repeats), rng, "aclnnRepeat", x, repeats)
    assert_gives(x.repeat(2), rng, "aclnnRepeatInterleaveInt", x, 2, 2 * x.size)
    others, dim = values(shape, dtype, rng), int(rng.integers(-x.ndim - 1, x.ndim + 1))
    assert_gives(np.stack([x, others], dim), rng, "aclnnStack", [x, others], dim)


@few
@given(array_shapes(min_dims=2, max_dims=3, max_side=5), DTYPES, st.integers(-6, 6), SEEDS)
def test_rearrangements_of_matrices(shape, dtype, shift, seed):
    x, rng = draw(shape, dtype, seed)
    assert_gives(np.tril(x, shift), rng, "aclnnTril", x, shift)
    assert_updates(np.triu(x, shift), rng, "aclnnInplaceTriu", x, shift)
    assert_gives(np.roll(x, (shift, 1), (0, -1)), rng, "aclnnRoll", x, (shift, 1), (0, -1))
    padded = np.pad(x, [(0, 0)] * (x.ndim - 2) + [(0, 1), (2, 0)], constant_values=1)
    assert_gives(padded[..., 1:, :], rng, "aclnnConstantPadNd", x, (2, 0, -1, 1), 1)
    times = rng.integers(3, size=shape[1])
    expected = x.repeat(times, 1)
    assert_gives(expected, rng, "aclnnRepeatInterleaveWithDim", x, times, 1, expected.shape[1])

    matrix = x.reshape(-1, shape[-1])
    expected = matrix.copy()
    np.fill_diagonal(expected, 1, wrap=shift > 0)
    assert_updates(expected, rng, "aclnnInplaceFillDiagonal", matrix, 1, shift > 0)


@few
@given(FULL_SHAPES, st.sampled_from("bBhilef"), SEEDS)
def test_sorted_order(shape, dtype, seed):
    rng = np.random.default_rng(seed)
    x, dim = values(shape, dtype, rng), int(rng.integers(len(shape)))
    ordered, order = np.sort(x, dim), np.argsort(x, dim, kind="stable")
    outs = blank(ordered, rng), blank(order, rng)
    call("aclnnSort", on_device(x, rng), True, dim, False, *outs)
    assert_same(outs[0], ordered)
    assert_same(outs[1], order)

    k = int(rng.integers(shape[dim]))
    expected = np.asarray(order.take(k, dim))
    assert_gives(expected, rng, "aclnnKthvalue", x, k + 1, dim, False, np.asarray(x.take(k, dim)))

    row = np.sort(x, None)[::2].copy()
    for side in ("left", "right"):
        out = pg.empty(shape, int)
        call("aclnnSearchSorted", pg.asarray(row), pg.asarray(x), False, side == "right", None, out)
        assert_same(out, row.searchsorted(x, side))


@few
@given(FULL_SHAPES, st.sampled_from("?bLef"), SEEDS)
def test_unique(shape, dtype, seed):
    x = values(shape, dtype, np.random.default_rng(seed))
    rooms = pg.empty(x.size, dtype), pg.empty(shape, int), pg.empty(x.size, int)
    result = call("aclnnUnique2", pg.asarray(x), True, True, True, *rooms, trim=True)
    distinct, counts = np.unique(x, return_counts=True, equal_nan=False)
    assert_same(result["valueOut"], distinct)
    assert_same(result["countsOut"], counts)
    assert_array_equal(distinct[result["inverseOut"].numpy()], x)


def test_one_hot_marks_nothing_for_an_index_out_of_range():
    index, rng = np.array([2, -1, 0, 3]), np.random.default_rng(0)
    expected = np.where(np.arange(3)[:, None] == index, 5, 1)
    assert_gives(expected, rng, "aclnnOneHot", index, 3, np.array([5]), np.array([1]), 0)


def ones(*shape):
    return np.ones(shape, np.float32)


def call_with(name, arguments):
    def upload(each):
        if isinstance(each, list):
            return [upload(member) for member in each]
        return pg.asarray(each) if isinstance(each, np.ndarray) else each

    call(f"aclnn{name}", *map(upload, arguments))


BAD = np.array([1, 4])
FAULTS = {
    "Index": (r"indices\[1\] is 4, but axis 1 has size 4", ones(2, 4), [BAD[:0], BAD], ones(2, 2)),
    "IndexPutImpl": (r"indices\[1\] is -5", ones(4), [~BAD], ones(2), True, False),
    "InplacePut": (r"index\[1\] is 4", ones(2, 2), BAD, ones(2), False),
    "InplaceScatterValue": (r"index\[1\] is 4", ones(4), 0, BAD, 2, 0),
    "EmbeddingDenseBackward": (r"indices\[0\] is -1", ones(2, 3), -BAD, 9, 0, False, ones(9, 3)),
    "EmbeddingRenorm": (r"indices\[1\] is 4", ones(4, 2), BAD, 1.0, 2.0),
    "EmbeddingBag": (
        r"offsets\[0\] is 1",
        ones(5, 2),
        BAD,
        BAD,
        False,
        2,
        False,
        None,
        False,
        -1,
        ones(2, 2),
        BAD,
        BAD,
        np.ones((2, 2), int),
    ),
    "NLLLoss": (r"target\[1\] is 4", ones(2, 3), BAD, ones(3), 1, -100, ones(), ones()),
    "Bincount": (r"self\[1\] is 4", BAD, None, 0, ones(4)),
    "SearchSorted": (r"sorter\[1\] is 4", ones(2), ones(2), False, False, BAD, BAD),
    "RepeatInterleave": ("repeats adds up to 5", ones(2), BAD, 4, ones(4)),
    "RepeatInterleaveTensor": (r"repeats\[0\] is -1", -BAD, 2, BAD),
    "InplaceMaskedScatter": ("source has only 1 elements", ones(2), BAD > 0, ones(1)),
    "Nonzero": ("too little room", ones(3), BAD[:, None].copy()),
}


@pytest.mark.emulator
@pytest.mark.parametrize("name", FAULTS)
def test_a_bad_index_is_a_fault_that_names_it(name):
    message, *arguments = FAULTS[name]
    with pytest.raises(pg.DeviceFault, match=message):
        call_with(name, arguments)
        pg.current_stream().synchronize()


REFUSALS = [
    ("Index", "the result has shape", ones(5), [BAD], ones(3)),
    ("Index", "does not broadcast", ones(5, 5), [BAD, np.arange(3)], ones(3)),
    ("Index", "has 2 tensors", ones(5), [BAD, BAD], ones(2)),
    ("IndexPutImpl", r"does not broadcast to \[2\]", ones(5), [BAD], ones(3), False, False),
    ("IndexPutImpl", "values has dtype int64", ones(5), [BAD], BAD, False, False),
    ("IndexFillTensor", r"index\[1\] is 4", ones(4), 0, (1, 4), 0, ones(4)),
    ("EmbeddingDenseBackward", "a row for each", ones(3, 2), BAD, 5, 0, False, ones(5, 2)),
    ("MaskedSelect", "mask has dtype int64", ones(2), BAD, ones(2)),
    ("Stack", "must be equal", [ones(2), ones(3)], 0, ones(2, 2)),
    ("Flip", "repeats axis 0", ones(2), (0, -1), ones(2)),
    ("Roll", "a shift for each axis", ones(2), (1, 1), (), ones(2)),
    ("Repeat", "none can be negative", ones(2), (-1,), ones(2)),
    ("ConstantPadNd", "crops more", ones(2), (-3, 3), 0, ones(2)),
    ("Tril", "rank must be 2 to 8", ones(2), 0, ones(2)),
    ("InplaceFillDiagonal", "does not fit int8", np.ones((2, 2), np.int8), 300, False),
    ("Sort", "self has dtype float64", np.ones(2), False, 0, False, np.ones(2), BAD),
    ("Kthvalue", "k is 3", ones(2), 3, 0, True, ones(1), BAD[:1]),
]


@pytest.mark.emulator
@pytest.mark.parametrize("case", REFUSALS, ids=lambda case: case[0])
def test_refusals(case):
    name, message, *arguments = case
    with pytest.raises(pg.InvalidArgumentError, match=message):
        call_with(name, arguments)


@pytest.mark.emulator
def test_a_mask_among_indices_is_named_as_a_gap():
    with pytest.raises(pg.AclError, match="the emulator lacks masks among indices"):
        call_with("Index", [ones(2), [BAD > 0], ones(2)])


def test_a_shape_from_the_data_needs_trim_and_a_new_executor_each_time():
    x, room = pg.asarray([0, 3, 0]), pg.empty((3, 1), int)
    with pytest.raises(pg.InvalidArgumentError, match="trim=True"):
        call("aclnnNonzero", x, room)
    with pg.aclnn.plan("aclnnNonzero", x, room) as plan:
        assert not plan.reusable
        assert plan.launch(trim=True)["out"].tolist() == [[1]]
        x.copy_from([1, 0, 1])
        assert plan.launch(trim=True)["out"].tolist() == [[0], [2]]


@pytest.mark.emulator
def test_a_shape_from_the_data_cannot_be_captured(stream):
    x, room = pg.asarray([0, 3]), pg.empty((2, 1), int)
    with pytest.raises(pg.AclError, match="is capturing"), stream.capture():
        call("aclnnNonzero", x, room, trim=True)


def test_plans_and_graphs_read_the_index_at_each_launch(stream):
    x, index, out = pg.asarray([5, 6, 7]), pg.asarray([2, 0]), pg.empty(2, int)
    with pg.aclnn.plan("aclnnIndex", x, [index], out) as plan:
        plan.rebind(indices=[pg.asarray([1, 1])])
        plan.launch(stream)
        assert out.tolist() == [6, 6]
    with stream.capture() as graph:
        call("aclnnIndex", x, [index], out)
    with graph:
        for places in ([2, 0], [-2, 2]):
            index.copy_from(places, stream=stream)
            graph.launch(stream)
            assert out.tolist() == [[5, 6, 7][each] for each in places]


@pytest.mark.emulator
def test_the_checker_follows_what_an_index_picks():
    def program(rows):
        x, out = pg.empty((3, 2), np.float32), pg.empty((2, 2), np.float32)
        call("aclnnIndexPutImpl", x, [pg.asarray([0, 2])], pg.asarray(ones(2)), False, False)
        call("aclnnIndex", x, [pg.asarray(rows)], out)
        return out.tolist()

    with pg.check():
        assert program([2, 0]) == [[1, 1], [1, 1]]
    with pytest.raises(pg.CheckError, match="uninitialized-read"), pg.check():
        program([2, 1])
    with pytest.raises(pg.CheckError, match=r"out-of-bounds(.|\n)*indices\[1\] is 3"), pg.check():
        program([2, 3])
