"""Operators whose cache key is incomplete, and those whose result's shape depends on the data."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import custom_packages
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyacl_gather as pg
from pyacl_gather._opcall.operators import find_operator
from pyacl_gather.emulator import fail_next

pytestmark = pytest.mark.emulator

TABLE, PICKS = np.arange(1, 10).reshape(3, 3), [2, 0, 1]
AXES = (0, 1, 1, 0)
#: Ways to reach aclnnGatherV3 with an axis. Each gives a name and the arguments.
CALLS = {
    "built in": lambda x, axis, index, out: ("aclnnGatherV3", x, axis, index, 0, 1, out),
    "forwarded": lambda x, axis, index, out: ("aclnnAlong", x, axis, index, out),
    "tensors alone": lambda x, axis, *rest: (("aclnnRows", "aclnnColumns")[axis], x, *rest),
    "own executor": lambda x, axis, index, out: ("aclnnWrapped", x, axis, index, out),
}


def each_way(test):
    return pytest.mark.dav_3510(pytest.mark.release_9(pytest.mark.parametrize("way", CALLS)(test)))


@pytest.fixture(scope="module")
def package_root(tmp_path_factory):
    return custom_packages.build_forwarding(tmp_path_factory.mktemp("vendor"))


@pytest.fixture(autouse=True)
def package(runtime, package_root, monkeypatch):
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str(package_root))


def arguments(way, axis):
    return CALLS[way](pg.asarray(TABLE), axis, pg.asarray(PICKS), pg.zeros((3, 3), "i8"))


def assert_gathered(call, axis):
    assert call[-1].numpy().tolist() == np.take(TABLE, PICKS, axis).tolist()


def refuse_repeating():
    fail_next("aclSetAclOpExecutorRepeatable", 561000)


@each_way
@pytest.mark.parametrize("is_repeatable", [True, False])
def test_a_call_has_its_own_attributes(way, is_repeatable):
    for axis in AXES * 2:
        call = arguments(way, axis)
        if not is_repeatable:
            refuse_repeating()
        pg.aclnn.call(*call)
        assert_gathered(call, axis)


@each_way
def test_a_plan_that_is_not_reusable_has_its_own_attributes(way):
    for axis in AXES:
        call = arguments(way, axis)
        refuse_repeating()
        with pg.aclnn.plan(*call) as plan:
            assert not plan.reusable
            plan.launch()
            refuse_repeating()
            plan.launch()
            plan.launch()
        assert_gathered(call, axis)


@each_way
def test_captured_calls_have_their_own_attributes(way, stream):
    calls = [arguments(way, axis) for axis in AXES]
    with stream.capture() as graph:
        for call in calls:
            pg.aclnn.call(*call)
    graph.launch(stream)
    for call, axis in zip(calls, AXES, strict=True):
        assert_gathered(call, axis)


@each_way
def test_threads_do_not_get_each_others_attributes(way):
    def run(axis):
        pg.aclnn.call(*(call := arguments(way, axis)))
        assert_gathered(call, axis)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, AXES * 10))


def test_one_shot_executors_leave_no_threads_behind():
    x, out = pg.asarray([1, 1]), pg.empty((2, 1), "i8")
    before = len(list(Path("/proc/self/task").iterdir()))
    for _ in range(100):
        pg.aclnn.call("aclnnNonzero", x, out)
    assert (
        len(list(Path("/proc/self/task").iterdir())) < before + 20
    )  # The emulator starts some itself.


@settings(max_examples=20)
@given(st.lists(st.integers(-1, 1), min_size=1, max_size=6), st.integers(0, 3))
def test_a_trimmed_result_has_the_true_shape(values, offset):
    x, out = pg.asarray(values), pg.empty((offset + len(values), 1), "i8")[offset:]
    arrays = pg.aclnn.call("aclnnNonzero", x, out, trim=True)
    np.testing.assert_array_equal(arrays["out"].numpy(), np.argwhere(values), strict=True)
    assert (arrays["out"].ptr, arrays["x"].shape) == (out.ptr, x.shape)


def test_a_result_that_does_not_fill_its_array_is_an_error_unless_trimmed():
    x, out = pg.asarray([0, 7, 0]), pg.empty((3, 1), "i8")
    message = r"aclnnNonzero gave out the shape \(1, 1\), but .* \(3, 1\).*trim=True"
    with pytest.raises(pg.InvalidArgumentError, match=message):
        pg.aclnn.call("aclnnNonzero", x, out)
    with pg.aclnn.plan("aclnnNonzero", x, out) as plan:
        for _ in range(2):
            with pytest.raises(pg.InvalidArgumentError, match=message):
                plan.launch()
        x.copy_from([4, 5, 6])
        assert plan.launch() is None
    assert out.numpy().tolist() == [[0], [1], [2]]


def test_each_launch_of_a_repeatable_plan_has_its_own_shape(stream):
    x, others = pg.asarray([3, -5, -6]), [pg.zeros(1), pg.zeros(2)]
    with pg.aclnn.plan("aclnnHead", None, others, x, pg.empty(3, "i8")) as plan:
        assert plan.reusable
        for count in (3, 1, 3, 0, 2):
            x[0].copy_from(count)
            arrays = plan.launch(stream, trim=True)
            assert arrays["out"].numpy().tolist() == [count, 5, 6][:count]
        assert list(arrays) == ["others[0]", "others[1]", "x", "out"]


@pytest.mark.parametrize("trim", [False, True])
@pytest.mark.parametrize(("count", "message"), [(3, "overwritten other"), (-1, "No array can")])
def test_a_shape_that_the_array_cannot_hold_is_an_error(count, message, trim):
    call = "aclnnHead", None, [pg.zeros(1)], pg.asarray([count, 1]), pg.empty(2, "i8")
    with pytest.raises(pg.InvalidArgumentError, match=rf"out the shape \({count},\).*{message}"):
        pg.aclnn.call(*call, trim=trim)


def test_what_stage_one_does_to_a_shape_is_no_result():
    call = "aclnnUnpacking", pg.asarray([-2]), pg.zeros(8, "i8"), pg.empty(1, "i8")
    pg.aclnn.call(*call)
    assert pg.aclnn.call(*call, trim=True)["packed"].shape == (8,)


def test_any_operator_takes_trim():
    x, out = pg.asarray([-1, -2, -3, -4]), pg.zeros(4, "i8")
    for _ in range(2):
        pg.aclnn.call("aclnnAbs", x[::2], out[::2])
        assert pg.aclnn.call("aclnnAbs", x[::2], out[::2], trim=True)["out"].strides == (16,)
    with pytest.raises(TypeError, match="trim is 'yes'; pass True or False"):
        pg.aclnn.call("aclnnAbs", x, out, trim="yes")


def test_a_shape_cannot_be_captured(stream):
    x, out = pg.asarray([0, 7]), pg.empty((2, 1), "i8")
    with pytest.raises(pg.AclError, match="aclnnNonzero"), stream.capture():
        pg.aclnn.call("aclnnNonzero", x, out, trim=True)


def test_an_input_without_const_is_refused_after_a_fault(stream):
    marked = pg.gather(pg.asarray([1]), 0, pg.asarray([5]), stream=stream)
    with pytest.raises(pg.DeviceFault):
        stream.synchronize()
    x, out = pg.asarray([-2, -3]), pg.empty(3, "i8")
    with pytest.raises(pg.DeviceFault, match="Overwrite all of it"):
        pg.aclnn.call("aclnnUnpacking", x, marked, out[:2])
    with pytest.raises(pg.InvalidArgumentError, match="packed overlaps x"):
        pg.aclnn.call("aclnnUnpacking", x, x[1:], out[:2])


def test_a_replacement_has_as_many_results_as_the_original(tmp_path, monkeypatch):
    parameters = "const aclTensor* self, int64_t dim, bool keep, aclTensor* out, aclTensor* indices"
    custom_packages.build_refusing(tmp_path, 1, {"aclnnMaxDim": parameters})
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str(tmp_path))
    x, indices = pg.zeros((2, 2), "i8"), pg.zeros(2, "i8")
    with pytest.raises(pg.InvalidArgumentError, match="out overlaps self"):
        find_operator("aclnnMaxDim").check([each._open() for each in (x, x[1], indices)])
