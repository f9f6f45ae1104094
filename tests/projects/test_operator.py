"""`compile_operator`, and the calls of an `Operator`."""

import copy
import functools
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import ROOT

import pyacl_gather as pg

pytestmark = pytest.mark.emulator

PROJECT = Path(__file__).with_name("operators")
EXAMPLE = ROOT / "examples/linearize_cache_indices_from_row_idx"
X = np.arange(1, 13, dtype=np.float32)


@pytest.fixture
def soc():
    return "Ascend950PR_9579"


@pytest.fixture
def op(runtime):
    """An operator outlasts the runtime that it was compiled in."""
    return compiled


@functools.cache
def compiled(name):
    return pg.compile_operator(PROJECT, name=name)


@pytest.mark.parametrize("soc", ["Ascend950PR_9579", "Ascend910B1"])
def test_the_example_is_right_and_clean(runtime):
    before = sorted(EXAMPLE.rglob("*"))
    linearize, rng = pg.compile_operator(EXAMPLE), np.random.default_rng(0)
    cumsum = np.array([0, 100, -1, 250, 400])
    for length, dtype in [(1, np.int32), (1000, np.int64), (700_001, np.int64)]:
        tables, rows = rng.integers(-1, 4, length, dtype), rng.integers(-1, 99, length, dtype)
        is_cached = (tables >= 0) & (cumsum[tables] >= 0) & (rows >= 0)
        expected = np.where(is_cached, cumsum[tables] + rows, 400).astype(dtype)
        assert_array_equal(linearize(cumsum, tables, rows).numpy(), expected, strict=True)
    with pg.check():
        assert_array_equal(linearize(cumsum, tables[:999], rows[:999]).numpy(), expected[:999])
    assert sorted(EXAMPLE.rglob("*")) == before


def test_outputs_follow_the_inference_and_the_first_fitting_column(op):
    y, first = op("Flip")(pg.asarray(X.reshape(3, 4)), scale=2)
    assert_array_equal(y.numpy(), 2 * X[::-1].reshape(3, 4), strict=True)
    assert_array_equal(first.numpy(), X[:1], strict=True)
    whole = X.astype(np.int32)
    assert_array_equal(op("Flip")(whole, whole)[0].numpy(), whole[::-1] + whole, strict=True)


def test_out_chooses_a_column_and_is_returned(op):
    out = pg.empty(12, np.float32)
    y, first = op("Flip")(X.astype(np.int32), None, scale=0.5, out=(out, None))
    assert y is out
    assert_array_equal(out.numpy(), X[::-1] / 2)
    assert first.dtype == np.int32


def test_lists_take_the_definitions_dtype(op):
    assert_array_equal(op("Flip")([0.5, 1.5])[0].numpy(), np.float32([1.5, 0.5]), strict=True)
    with pytest.raises(pg.InvalidArgumentError, match="by is"):
        op("Bump")(pg.asarray(np.int32([1])), 2**40)


def test_strided_and_overlapping_arrays_give_the_dense_result(op, stream):
    x, wide = pg.asarray(X), pg.zeros(12)
    op("Flip")(x[::2], out=(wide[1::2], None), stream=stream)
    assert_array_equal(wide.numpy().reshape(6, 2).T, [np.zeros(6), X[::2][::-1]])
    op("Flip")(x, out=(x, None), stream=stream)
    assert_array_equal(x.numpy(), X[::-1])


def test_queued_calls_keep_their_own_arrays_and_attributes(op, stream):
    flip, arrays = op("Flip"), [pg.asarray(X + n) for n in range(6)]
    flip(arrays[0], arrays[0])
    with pg.emulator.paused(stream):
        results = [flip(x, x, scale=n // 3, stream=stream)[0] for n, x in enumerate(arrays)]
    for n, y in enumerate(results):
        assert_array_equal(y.numpy(), n // 3 * (X + n)[::-1] + X + n)


@pytest.mark.parametrize("has_out", [False, True])
def test_a_repeated_call_needs_no_python_and_follows_its_arguments(op, has_out):
    flip = op("Flip")

    def call(n, scale):
        x = pg.asarray(X + n)
        out = (pg.zeros(12), pg.zeros(1)) if has_out else None
        y, first = found = flip(x, pg.asarray(X), scale=scale, out=out)
        assert out is None or found == out
        assert_array_equal(y.numpy(), scale * (X + n)[::-1] + X, strict=True)
        assert_array_equal(first.numpy(), X[:1] + n, strict=True)

    call(0, 2.0), call(0, 3.0)
    with mock.patch.object(type(flip._caller), "call", side_effect=AssertionError):
        for n in range(1, 7):
            call(n, 2.0 + n % 2)


def test_a_repeated_call_by_name_takes_other_lists(op):
    op("Deal")
    for n in range(4):
        out = [pg.zeros(6), pg.zeros(6)]
        pg.aclnn.call("aclnnDeal", pg.asarray(X + n), 2, out)
        assert_array_equal([y.numpy() for y in out], X.reshape(6, 2).T + n)


def test_calls_that_copy_or_allocate_a_part_are_right_each_time(op):
    flip, other = op("Flip"), pg.zeros(12)
    for n in range(4):
        x, y = pg.asarray(X + n), pg.zeros(12)
        assert_array_equal(flip(x, other, out=(y, None))[1].numpy(), X[:1] + n)
        flip(x, other, out=(x, pg.empty(1)))
        assert_array_equal([x.numpy(), y.numpy()], [X[::-1] + n] * 2)
        assert_array_equal(flip(x[::2], other[:6])[0].numpy(), X[1::2] + n)


def test_a_graph_replays_a_call(op, stream):
    x = pg.asarray(X)
    with stream.capture() as graph:
        y, _ = op("Flip")(x, scale=3.0)
    with graph:
        for factor in (2, 5):
            x.copy_from(X * factor)
            graph.launch(stream)
            assert_array_equal(y.numpy(), 3 * factor * X[::-1])


def test_an_operator_is_like_a_function_and_its_tiling_is_a_value(op):
    flip = op("Flip")
    assert copy.deepcopy(flip) is flip
    with pytest.raises(TypeError, match=r"call compile_operator\(\) in the other"):
        pickle.dumps(flip)
    tiling = flip.tiling(X, scale=3.0)
    stored = pickle.loads(pickle.dumps(tiling))
    assert (stored, stored.fields) == (tiling, tiling.fields)
    assert 3.0 in stored.fields.values()


def test_tiling_runs_once_for_equal_calls(op):
    flip, x = op("Flip"), pg.asarray(X[:7])
    first = flip.tiling(x, scale=2.5)
    assert (first.key, first.blocks, first.workspace_size) == (1, 1, 0)
    assert first.fields == {"length": 7, "other": 0, "runs": first.fields["runs"], "scale": 2.5}
    assert np.frombuffer(first.data, np.int64)[0] == 7
    for _ in range(3):
        flip(x, scale=2.5)
    assert flip.tiling(x, scale=2.75).fields["runs"] == first.fields["runs"] + 1


@pytest.mark.parametrize("name", ["Head", "OwnHead"])
def test_inference_and_tiling_see_each_calls_values(op, name):
    x, lengths = pg.asarray(X), pg.asarray([1, 1])
    for given in ([2, 3], np.array([[1, 2], [3, 4]]), lengths):
        count = np.asarray(given).sum()
        assert_array_equal(op(name)(x, given).numpy(), X[:count])
        assert op(name).tiling(x, given).fields["length"] == count
    for count in (4, 4, 4, 9):
        lengths.copy_from([count, 0])
        assert_array_equal(op(name)(x, lengths).numpy(), X[:count])


def test_an_empty_list_takes_the_definitions_dtype(op):
    assert op("Head")(X, []).shape == (0,)


def test_an_input_is_changed_in_place(op):
    x = pg.asarray(X.astype(np.int32))
    for _ in range(3):
        assert op("Bump")(x, 10) is x
    op("Bump")(x[::2], -30)
    assert_array_equal(x.numpy(), X + np.arange(12) % 2 * 30)
    with pytest.raises(TypeError, match="changes it in place"):
        op("Bump")(X.astype(np.int32), 1)


def test_a_list_of_outputs_is_as_long_as_the_inference_makes_it(op):
    assert_array_equal([y.numpy() for y in op("Deal")(X, parts=3)], X.reshape(4, 3).T)
    out = [pg.empty(6), pg.empty(6)]
    op("Deal")(X, parts=2, out=out)
    assert_array_equal([y.numpy() for y in out], X.reshape(6, 2).T)


def test_without_inference_out_is_needed(op):
    with pytest.raises(pg.UnsupportedError, match="pass it as out="):
        op("Total")([X, X])
    assert_array_equal(op("Total")([X, 2 * X, 4 * X], out=pg.empty(12)).numpy(), 7 * X)


@pytest.mark.parametrize("method", ["__call__", "tiling"])
@pytest.mark.parametrize(
    ("inputs", "keywords", "code", "text"),
    [
        ([X.astype(np.float16)], {}, 161002, r"x is float16, but .* only \(float32\), \(int32\)"),
        ([None], {}, 161001, "x is None"),
        ([], {}, 100000, r"takes the inputs \(x, bias\), but got 0"),
        ([X, X, 2.0], {}, 100000, "go by keyword"),
        ([X], {"scal": 2}, 100000, "no attribute 'scal'.* are: scale"),
        ([X], {"scale": "2"}, 161002, "scale is '2'; pass a number"),
        ([X], {"scale": 13}, 561002, "13 is unlucky"),
        ([X.reshape(2, 2, 3)], {}, 561001, "too many axes"),
        ([X], {"out": X}, 161002, r"has the outputs \(y, first\)"),
        ([X], {"out": (X[:5], None)}, 161002, r"shape \(5,\) for y, but Flip infers \(12,\)"),
    ],
)
def test_a_bad_call_is_named(op, method, inputs, keywords, code, text):
    with pytest.raises(pg.AclError, match=text) as raised:
        getattr(op("Flip"), method)(*inputs, **keywords)
    assert raised.value.code == code


def test_a_key_without_a_kernel_and_a_missing_attribute_are_errors(op):
    with pytest.raises(pg.AclError, match="14"):
        op("Flip")(X, scale=14)
    with pytest.raises(TypeError, match="needs the attribute parts"):
        op("Deal")(X)


def test_the_name_means_the_latest_and_each_operator_keeps_its_code(runtime):
    x, y, first = pg.asarray(X), pg.empty(12), pg.empty(1)
    operators = {}
    for offset in (0, 100):
        operators[offset] = pg.compile_operator(PROJECT, name="flip", defines={"OFFSET": offset})
        with pg.aclnn.plan("aclnnFlip", x, None, 2.0, y, first) as plan:
            plan.launch()
        assert_array_equal(y.numpy(), 2 * X[::-1] + offset)
        for _ in range(3):
            pg.aclnn.call("aclnnFlip", x, x, 1.0, y, first)
        assert_array_equal(y.numpy(), X[::-1] + X + offset)
    assert_array_equal(operators[0](x)[0].numpy(), X[::-1])
    assert "const aclTensor* biasOptional, double scale" in str(pg.aclnn.prototype("aclnnFlip"))


def test_threads_share_the_first_compile(runtime):
    flip = pg.compile_operator(PROJECT, name="Flip")
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda n: flip(X, scale=n)[0].numpy(), range(4))
        assert_array_equal(list(results), np.outer(range(4), X[::-1]))


def test_an_edit_takes_effect_with_the_next_compile_and_not_before(runtime, tmp_path):
    project = shutil.copytree(PROJECT, tmp_path / "a b$'ü")
    old = pg.compile_operator(project, name="Flip")
    old(X)
    kernel = project / "op_kernel/flip.cpp"
    kernel.write_text(kernel.read_text().replace("OFFSET 0", "OFFSET 7"))
    assert_array_equal(old(X)[0].numpy(), X[::-1])
    with pytest.raises(pg.CompileError, match=r"flip\.cpp has changed"):
        old(X.astype(np.int32))
    assert_array_equal(pg.compile_operator(project, name="Flip")(X)[0].numpy(), X[::-1] + 7)
    kernel.write_text(kernel.read_text().replace("in[0]", "nowhere"))
    with pytest.raises(pg.CompileError, match="nowhere") as raised:
        pg.compile_operator(project, name="Flip")(X)
    assert raised.value.file == str(kernel)


@pytest.mark.parametrize("name", [None, "Flop"])
def test_several_operators_need_a_name(runtime, name):
    with pytest.raises(ValueError, match="Bump, Deal, Flip, Head, OwnHead, Total"):
        pg.compile_operator(PROJECT, name=name)


def test_another_chip_is_refused():
    with pg.init(soc="Ascend950PR_9579"):
        flip = compiled("Flip")
    with pg.init(soc="Ascend910B1"):
        with pytest.raises(pg.UnsupportedError, match=r'AddConfig\("ascend910b"\)'):
            pg.compile_operator(PROJECT, name="Bump")
        with pytest.raises(pg.UnsupportedError, match="compile_operator again"):
            flip(X)


def test_a_trace_and_a_sweep_see_the_operator(op, stream):
    flip, x = op("Flip"), pg.asarray(X)
    with pg.trace() as timeline:
        flip(x, stream=stream)
    assert any("aclnnFlip" in str(each) for each in timeline.slices)
