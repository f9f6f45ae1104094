"""Both stages of generated operators, through aclnn.call, plans and graphs."""

import functools
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg

pytestmark = pytest.mark.emulator

X = np.arange(1, 1025, dtype=np.float32)


@pytest.fixture
def soc():
    return "Ascend950PR_9579"


@functools.cache
def compiled(name):
    return pg.compile_operator(Path(__file__).parent / "calls", name=name)


@pytest.fixture(autouse=True)
def operators(runtime):
    return [compiled(name) for name in ("Affine", "ScaleAll", "Positives")]


def blank_like(x):
    return pg.empty(x.shape, x.dtype)


def arguments(x=X, *, bias=None, scale=2, shifts=None, extra=0.0, quirk=None, out=None):
    x = pg.asarray(x)
    return [x, bias, scale, shifts, extra, quirk, blank_like(x) if out is None else out]


def affine(x=X, *, stream=None, **options):
    given = arguments(x, **options)
    pg.aclnn.call("aclnnAffine", *given, stream=stream)
    return given[-1]


def findings_of(quirk):
    with pytest.raises(pg.CheckError) as caught, pg.check():
        affine(quirk=quirk).numpy()
    return [str(each) for each in caught.value.findings]


def test_every_kind_of_input_reaches_the_kernel():
    y = affine(bias=pg.asarray(X[::-1].copy()), scale=-1.5, shifts=[3, 4], extra=0.25)
    assert_array_equal(y.numpy(), X * -1.5 + X[::-1] + 7.25)


def test_optional_inputs_may_be_absent():
    assert_array_equal(affine().numpy(), X * 2)


@pytest.mark.parametrize("wrong", ["x", "bias", "out"])
def test_a_dtype_that_the_definition_lacks(wrong):
    half = pg.asarray(X.astype(np.float16))
    with pytest.raises(pg.InvalidArgumentError, match=r"is float16.* has only \(float32") as caught:
        affine(**{wrong: half})
    assert caught.value.code == 161002


@pytest.mark.parametrize(
    ("quirk", "code", "words"),
    [
        ("refuse", 561002, "cannot tile 1024 elements"),
        ("two workspaces", 561002, r"GetWorkspaceSizes\(1\)"),
        ("no blocks", 107000, "SetBlockDim"),
        ("many blocks", 107000, "1 to 65535"),
        ("much UB", 107000, "1048576 bytes of dynamic UB"),
    ],
)
def test_a_tiling_that_cannot_be_launched(quirk, code, words):
    with pytest.raises(pg.AclError, match=words) as caught:
        affine(quirk=quirk)
    assert caught.value.code == code
    assert_array_equal(affine().numpy(), X * 2)


def test_empty_outputs_need_no_tiling():
    assert affine(X[:0], quirk="refuse").shape == (0,)


def test_tiling_runs_again_only_for_other_shapes_attributes_or_values():
    def runs(x=X, shifts=(0,), scale=0, extra=0.0):
        y = affine(x, scale=scale, shifts=list(shifts), extra=extra, quirk="count")
        return y.numpy()[0] - sum(shifts) - extra

    first = runs()
    assert [runs(), runs(X + 1)] == [first, first]
    assert [runs(X[:8]), runs(shifts=[5]), runs(extra=1.0)] == [first + 1, first + 2, first + 3]
    assert runs() == first


def test_each_queued_call_keeps_its_tiling_data_and_scalars(stream):
    x = pg.asarray(X)
    with pg.emulator.paused(stream):
        results = [affine(x, scale=n, extra=float(n), stream=stream) for n in range(300)]
    for n, y in enumerate(results):
        assert_array_equal(y.numpy(), X * n + n)


def test_a_graph_keeps_its_tiling_data(stream):
    x, y = pg.asarray(X), pg.empty(X.shape, X.dtype)
    with stream.capture() as graph:
        affine(x, scale=3, extra=1.0, out=y, stream=stream)
    for values in (X, -X):
        affine(scale=5, extra=9.0).numpy()
        x.copy_from(values)
        graph.launch(stream)
        assert_array_equal(y.numpy(), values * 3 + 1)


def test_a_plan_is_repeatable_and_can_be_rebound():
    given = arguments(quirk="workspace")
    other = blank_like(given[0])
    with pg.aclnn.plan("aclnnAffine", *given) as plan:
        assert (plan.reusable, plan.workspace_size) == (True, 2**24 + X.nbytes)
        plan.launch()
        plan.rebind(x=pg.asarray(-X), out=other)
        plan.launch()
    assert_array_equal(given[-1].numpy(), X * 2)
    assert_array_equal(other.numpy(), X * -2)


def test_the_kernels_workspace_lies_behind_the_systems():
    workspace = pg.zeros(2**22 + X.size, np.float32)
    with pg.aclnn.plan("aclnnAffine", *arguments(quirk="workspace")) as plan:
        plan.launch(workspace=workspace)
    assert_array_equal(workspace.numpy(), np.concatenate([np.zeros(2**22), X * 2]))


MISSING_WORKSPACES = {
    "no system part": "asked for 4096 bytes, and the first 16 MiB are the system workspace",
    "only system part": "which leaves the kernel 0",
    "no workspace": "asked for none",
}


@pytest.mark.parametrize("quirk", MISSING_WORKSPACES)
def test_using_a_missing_workspace_is_a_fault(quirk):
    with pytest.raises(pg.DeviceFault, match=MISSING_WORKSPACES[quirk]):
        affine(quirk=quirk).numpy()


@pytest.mark.parametrize(
    ("quirk", "words"),
    [
        ("short", "1007 of 1024 never written"),
        ("long", "bytes [4096, 4100) of x"),
        ("small workspace", "which leaves the kernel 4064"),
        *MISSING_WORKSPACES.items(),
    ],
)
def test_the_checker_names_a_wrong_tiling(quirk, words):
    assert any(words in each for each in findings_of(quirk)), findings_of(quirk)


@pytest.mark.parametrize("quirk", ["none", "workspace", "unused workspace"])
def test_the_checker_passes_a_right_tiling(quirk):
    with pg.check():
        for _ in range(2):
            assert_array_equal(affine(quirk=quirk, shifts=[1]).numpy(), X * 2 + 1)


@pytest.mark.parametrize("shapes", [[(2, 3), (0, 4), (5, 1)], [(), ()]])
def test_lists_in_place(shapes):
    values = [X[3 : 3 + int(np.prod(shape))].reshape(shape) for shape in shapes]
    xs = [pg.asarray(each) for each in values]
    olds = [blank_like(each) for each in xs]
    factors = [2, 3, 0.5][: len(shapes)]
    with pg.check():
        pg.aclnn.call("aclnnScaleAll", xs, factors, olds)
        for x, old, value, factor in zip(xs, olds, values, factors, strict=True):
            assert_array_equal(x.numpy(), value * factor)
            assert_array_equal(old.numpy(), value)


def test_shapes_of_several_ranks_cannot_be_read_from_a_list():
    xs = [pg.asarray(X[:4]), pg.asarray(X[:4].reshape(2, 2))]
    pg.aclnn.call("aclnnScaleAll", xs, [1, 1], [blank_like(each) for each in xs])
    with pytest.raises(pg.DeviceFault, match="tensor 1 of the list has 2 dimensions"):
        xs[0].numpy()


def positives(x):
    outputs = pg.empty(x.shape, np.float32), pg.empty(x.shape, np.int16)
    return pg.aclnn.call("aclnnPositives", pg.asarray(x), *outputs, trim=True)


def test_a_computed_shape_and_an_initial_value():
    x = np.random.default_rng(0).standard_normal(20001).astype(np.float32)
    with pg.check():
        results = positives(x)
        assert_array_equal(results["valuesOut"].numpy(), x[x > 0])
        assert_array_equal(results["marksOut"].numpy(), np.where(x > 0, 1, -7))


def test_a_kernel_that_gives_no_shape():
    with pytest.raises(pg.InvalidArgumentError, match="gave values no shape"):
        positives(np.float32([np.nan]))


def test_a_fault_while_waiting_for_a_shape():
    x, values = pg.asarray(np.ones(20001, np.float32)), pg.empty(1, np.float32)
    with pytest.raises(pg.DeviceFault, match="kernel positives"):
        pg.aclnn.call("aclnnPositives", x, values, pg.empty(x.shape, np.int16), trim=True)


NARROW = """
#include "log/log.h"
#include "register/op_def_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  OP_LOGE("Narrow", "the second is %d", context->GetInputTensor(0)->GetData<int32_t>()[1]);
  return ge::GRAPH_FAILED;
}
namespace ops {
struct Narrow : OpDef {
  explicit Narrow(const char* name) : OpDef(name) {
    Input("sizes").ValueDepend(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling(Tile).AddConfig("ascend950");
  }
};
OP_ADD(Narrow);
}
"""


def test_an_array_takes_the_dtype_of_a_definition_without_int64(tmp_path):
    for folder in ("op_host", "op_kernel", "op_api"):
        (tmp_path / folder).mkdir()
    (tmp_path / "op_host/narrow.cpp").write_text(NARROW)
    (tmp_path / "op_host/CMakeLists.txt").write_text("add_modules_sources(ACLNNTYPE aclnn_exclude)")
    (tmp_path / "op_kernel/narrow.cpp").touch()
    pg.compile_operator(tmp_path)
    with pytest.raises(pg.AclError, match="the second is -8"):
        pg.aclnn.call("aclnnNarrow", [7, -8], pg.asarray(X))
    with pytest.raises(pg.InvalidArgumentError, match=r"sizes\[1\] is 2147483648, which does not"):
        pg.aclnn.call("aclnnNarrow", [7, 2**31], pg.asarray(X))


def test_a_trace_shows_the_operator():
    with pg.trace() as trace:
        affine().numpy()
    assert "aclnnAffine" in [each.name for each in trace.slices]
