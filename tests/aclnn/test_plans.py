from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pyacl_gather as pg
from pyacl_gather.emulator import fail_next, live_objects, paused

pytestmark = pytest.mark.usefixtures("runtime")


@pytest.fixture
def arrays(runtime):
    """Self, index, and an out that ends before its storage, which older chips cannot repeat."""
    return pg.asarray([5, 6, 7]), pg.asarray([2, 0]), pg.zeros(4, "i8")[:2]


def plan_for(arrays):
    x, index, out = arrays
    return pg.aclnn.plan("aclnnGather", x, 0, index, out)


@pytest.mark.emulator
@pytest.mark.parametrize(("soc", "reusable"), [("Ascend950PR_9579", True), ("Ascend310P3", False)])
def test_each_launch_sees_the_current_contents(arrays, reusable, stream):
    x, _, out = arrays
    with plan_for(arrays) as plan:
        assert (plan.reusable, plan.workspace_size > 0) == (reusable, True)
        for start, on in [(1, stream), (11, None), (21, stream)]:
            x.copy_from([start, start + 1, start + 2])
            plan.launch(on)
            assert out.numpy().tolist() == [start + 2, start]
    assert live_objects()["executors"] == live_objects()["tensors"] == 0


def test_call_runs_both_stages_and_does_not_spoil_a_later_plan(arrays):
    x, index, out = arrays
    pg.aclnn.call("aclnnGather", x, 0, index, out)
    assert out.numpy().tolist() == [7, 5]
    assert plan_for(arrays).reusable


@pytest.mark.emulator
def test_a_plan_outlives_its_thread_its_arrays_and_its_own_close(arrays, stream):
    with ThreadPoolExecutor(1) as pool:
        plan = pool.submit(plan_for, arrays).result()
    arrays[0].close()
    pg.zeros(3, "i8")
    with paused(stream):
        plan.launch(stream)
        plan.close()
    assert arrays[2].numpy().tolist() == [7, 5]
    for use in (plan.launch, plan.rebind, lambda: plan.workspace_size):
        with pytest.raises(pg.ClosedError, match="Plan is closed"):
            use()


@pytest.mark.emulator
@pytest.mark.parametrize("soc", ["Ascend950PR_9579", "Ascend310P3"])
def test_a_plan_runs_on_two_streams_and_from_another_thread(arrays, stream):
    other_out = pg.zeros(4, "i8")[:2]
    with plan_for(arrays) as plan, pg.Stream() as other, paused(stream):
        plan.launch(stream)
        plan.rebind(index=pg.asarray([1, 1]), out=other_out)
        with ThreadPoolExecutor(1) as pool:
            pool.submit(plan.launch, other).result()
        assert other_out.numpy().tolist() == [6, 6]
    assert arrays[2].numpy().tolist() == [7, 5]


@pytest.mark.parametrize("soc", ["Ascend310P3"])
def test_a_plan_that_is_not_reusable_is_rebound_after_cache_hits(arrays):
    with plan_for(arrays) as plan:
        for start in (10, 20, 30):
            plan.rebind(self=pg.asarray([start, 0, -start]))
            plan.launch()
            assert arrays[2].numpy().tolist() == [-start, start]


def test_a_plan_is_rebound_into_and_out_of_place():
    x, y, out = pg.asarray([1, 2]), pg.asarray([10]).broadcast_to((2,)), pg.zeros(2, "i8")
    with pg.aclnn.plan("aclnnAdd", x, y, 3, out) as plan:
        plan.rebind(out=x)
        plan.launch()
        plan.rebind(out=out)
        plan.launch()
    assert (x.numpy().tolist(), out.numpy().tolist()) == ([31, 32], [61, 62])


def test_only_an_elementwise_operator_runs_in_place_and_only_exactly():
    x = pg.asarray([[-1, 2], [-3, -4]])
    pg.aclnn.call("aclnnAbs", x.T, x.T)
    assert x.numpy().tolist() == [[1, 2], [3, 4]]
    for arguments in [
        ("aclnnAbs", x, x.T),
        ("aclnnAdd", x[:1], x, 1, x),
        ("aclnnTake", x, pg.zeros((2, 2), "i8"), x),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match="out overlaps self"):
            pg.aclnn.call(*arguments)


@pytest.mark.release_9
@pytest.mark.dav_3510
def test_gather_v3_is_never_replayed_with_another_dim():
    table = np.arange(4).reshape(2, 2)
    x, index, out = pg.asarray(table), pg.asarray([1, 0]), pg.zeros((2, 2), "i8")
    for dim in (0, 1, 0):
        pg.aclnn.call("aclnnGatherV3", x, dim, index, 0, 1, out)
        assert out.numpy().tolist() == np.take(table, [1, 0], dim).tolist()


@pytest.mark.emulator
def test_a_plan_that_is_dropped_unlaunched_leaves_nothing(arrays):
    before = live_objects()
    plan_for(arrays)
    assert live_objects() == before


@pytest.mark.emulator
@pytest.mark.parametrize("soc", ["Ascend950PR_9579", "Ascend310P3"])
@pytest.mark.parametrize("padding", [0, 3], ids=["same storage", "another offset"])
def test_rebinding_affects_only_later_launches(arrays, padding, stream):
    other_x, other_out = pg.asarray([0] * padding + [1, 2, 3])[padding:], pg.zeros(4, "i8")[:2]
    with plan_for(arrays) as plan, paused(stream):
        plan.launch(stream)
        plan.rebind(self=other_x, out=other_out)
        plan.launch(stream)
    assert (arrays[2].numpy().tolist(), other_out.numpy().tolist()) == ([7, 5], [3, 1])


@pytest.mark.two_devices
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x: {"x": x}, "no tensor 'x'; name self, index, out"),
        (lambda x: {"dim": 1}, "no tensor 'dim'"),
        (lambda x: {"self": pg.zeros(3, "i4")}, r"int32\[3\].*made for int64\[3\]"),
        (lambda x: {"self": pg.zeros(4, "i8")}, r"int64\[4\]"),
        (lambda x: {"self": pg.zeros(6, "i8")[::2]}, r"strides \(16,\)"),
        (lambda x: {"self": pg.zeros(3, "i8", device=1)}, "device 1"),
        (lambda x: {"self": np.zeros(3, "i8")}, "pass a DeviceArray"),
        (lambda x: {"out": x[:2]}, "out overlaps self"),
    ],
)
def test_a_refused_rebind_changes_nothing(arrays, change, message):
    with plan_for(arrays) as plan:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            plan.rebind(**change(arrays[0]))
        plan.launch()
    assert arrays[2].numpy().tolist() == [7, 5]


@pytest.mark.emulator
@pytest.mark.parametrize("function", ["aclSetAclOpExecutorRepeatable", "aclSetTensorAddr"])
def test_a_plan_stays_right_when_acl_refuses_a_shortcut(arrays, function):
    fail_next(function, 561000)
    with plan_for(arrays) as plan:
        assert plan.reusable == (function == "aclSetTensorAddr")
        plan.rebind(self=pg.asarray([1, 2, 3]))
        plan.launch()
    assert arrays[2].numpy().tolist() == [3, 1]


@pytest.mark.emulator
def test_a_plan_survives_a_failed_launch(arrays):
    with plan_for(arrays) as plan:
        fail_next("aclnnGather", 361001)
        with pytest.raises(pg.AclError, match="361001"):
            plan.launch()
        plan.launch()
    assert arrays[2].numpy().tolist() == [7, 5]


@pytest.mark.emulator
def test_a_launch_keeps_the_workspace_that_it_was_given(arrays, stream):
    with plan_for(arrays) as plan, paused(stream):
        with pg.DeviceBuffer(plan.workspace_size) as workspace:
            used = pg.memory_stats().used_bytes
            plan.launch(stream, workspace=workspace)
        pg.empty_cache()
        assert pg.memory_stats().used_bytes == used
    assert arrays[2].numpy().tolist() == [7, 5]


@pytest.mark.two_devices
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda size: pg.DeviceBuffer(size - 1), "bytes, but the plan needs"),
        (lambda size: pg.DeviceBuffer(0), "has 0 bytes"),
        (lambda size: pg.DeviceBuffer(size, device=1), "workspace is on device 1"),
        (lambda size: pg.empty(size + 1, "u1")[1:], "aligned"),
        (lambda size: bytearray(size), "pass a DeviceBuffer"),
    ],
)
def test_a_bad_workspace_is_refused_and_the_plan_lives_on(arrays, make, message):
    with plan_for(arrays) as plan:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            plan.launch(workspace=make(plan.workspace_size))
        plan.launch()
    assert arrays[2].numpy().tolist() == [7, 5]


def test_an_empty_plan_needs_no_workspace():
    with plan_for((pg.zeros(3), pg.zeros(0, "i8"), pg.zeros(0))) as plan:
        plan.launch()
        assert (plan.workspace_size, pg.memory_stats().used_bytes) == (0, 3 * 512)


@pytest.mark.emulator
@pytest.mark.parametrize("enter", [pg.aclnn.plan, pg.aclnn.call])
@pytest.mark.parametrize(
    ("arrange", "code", "message"),
    [
        (lambda x, index, out: ("aclnnGather", x, 0, index, None), 161001, "out is None"),
        (lambda x, index, out: ("aclnnGather", x, 1, index, out), 161002, r"dim=1, index=int64\[2"),
        (lambda x, index, out: ("aclnnGather", [1], 0, index, out), 161002, "self is a list"),
        (lambda x, index, out: ("aclnnGather", x, index, out), 100000, "takes 4 arguments"),
        (lambda x, index, out: ("aclnnGathr", x, 0, index, out), 207000, "mean aclnnGather"),
    ],
)
def test_bad_arguments_are_named(arrays, enter, arrange, code, message):
    before = live_objects()
    with pytest.raises(pg.AclError, match=message) as caught:
        enter(*arrange(*arrays))
    assert (caught.value.code, live_objects()) == (code, before)
