"""One-shot and repeatable executors, the executor cache, and workspaces."""

import threading
from pathlib import Path

import numpy as np
import pytest
from acl_calls import (
    A2,
    A950,
    GATHERED,
    INDEX,
    NULL,
    P310,
    TABLE,
    Gather,
    error_text,
    host,
    in_background,
    new,
    ok,
    on_new_thread,
    paused,
    read,
)
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather.raw import lib

pytestmark = pytest.mark.emulator

FAULT = 507035


@pytest.fixture
def gather(acl):
    # Bytes on A2 need a small workspace, which keeps these tests quick.
    return Gather(acl, TABLE.astype(np.int8))


@pytest.fixture
def soc():
    return A2


def live_executors():
    return pg.emulator.live_objects()["executors"]


def test_stage_one_needs_both_result_pointers(gather):
    arguments = gather.x, 0, gather.index, gather.out
    assert lib.aclnnGatherGetWorkspaceSize(*arguments, NULL, new("aclOpExecutor*")) == 161001
    assert lib.aclnnGatherGetWorkspaceSize(*arguments, new("uint64_t"), NULL) == 161001


def test_a_failed_stage_one_hands_out_no_executor(acl, gather):
    assert acl.stage_one(gather.x, 5, gather.index, gather.out) == (161002, 0, NULL)


def test_stage_two_only_enqueues(acl, gather):
    stream = acl.stream()
    with paused(stream):
        ok(gather.launch(gather.plan(), stream))
        assert not gather.result().any()
    ok(lib.aclrtSynchronizeStream(stream))
    assert_array_equal(gather.result(), GATHERED)


def test_stage_two_frees_a_one_shot_executor(gather):
    executor = gather.plan()
    ok(gather.run(executor))
    assert gather.launch(executor) == 161002
    assert "Stage two frees a one-shot executor" in error_text()
    assert lib.aclDestroyAclOpExecutor(executor) == 161002


def test_an_unlaunched_executor_lives_until_destroyed(gather):
    executor = gather.plan()
    assert live_executors() == 1
    ok(lib.aclDestroyAclOpExecutor(executor))
    assert live_executors() == 0


def foreign_stream(acl):
    stream = acl.stream()
    acl.context()
    return stream


BAD_LAUNCHES = {
    "null workspace": (161001, lambda g, e: [NULL, g.size, e, NULL]),
    "small workspace": (161002, lambda g, e: [g.workspace, g.size - 1, e, NULL]),
    "misaligned workspace": (161002, lambda g, e: [g.workspace + 8, g.size, e, NULL]),
    "no stream": (361001, lambda g, e: [g.workspace, g.size, e, g.objects.event()]),
    "foreign stream": (361001, lambda g, e: [g.workspace, g.size, e, foreign_stream(g.objects)]),
}


@pytest.mark.parametrize("repeatable", [False, True])
@pytest.mark.parametrize("case", BAD_LAUNCHES)
def test_a_failed_launch_spares_only_a_repeatable_with_a_workspace(gather, case, repeatable):
    status, arguments = BAD_LAUNCHES[case]
    executor = gather.repeatable() if repeatable else gather.plan()
    assert lib.aclnnGather(*arguments(gather, executor)) == status
    assert live_executors() == (repeatable and case != "null workspace")


def test_a_null_executor_is_refused(gather):
    assert lib.aclnnGather(NULL, 0, NULL, NULL) == 161001
    assert lib.aclSetAclOpExecutorRepeatable(NULL) == 561103
    assert lib.aclSetTensorAddr(NULL, 0, gather.x, gather.x_data) == 561103


def test_a_repeatable_executor_runs_until_destroyed(gather):
    executor = gather.repeatable()
    for value in (5, 6):
        ok(lib.aclrtMemset(gather.x_data, 9, value, 9))
        ok(gather.run(executor))
        assert_array_equal(gather.result(), value)
    ok(lib.aclDestroyAclOpExecutor(executor))
    assert gather.launch(executor) == 161002


def test_queued_work_needs_neither_executor_nor_descriptors(acl, gather):
    stream, executor = acl.stream(), gather.repeatable()
    with paused(stream):
        ok(gather.launch(executor, stream))
        ok(lib.aclDestroyAclOpExecutor(executor))
        for tensor in (gather.x, gather.index, gather.out):
            ok(lib.aclDestroyTensor(tensor))
    ok(lib.aclrtSynchronizeStream(stream))
    assert_array_equal(gather.result(), GATHERED)


def test_descriptors_must_live_until_stage_two(gather):
    executor = gather.plan()
    ok(lib.aclDestroyTensor(gather.index))
    assert gather.launch(executor) == 561103
    assert "descriptor of index was destroyed" in error_text()


@pytest.mark.parametrize("between", ["stage one", "failed stage one", "stage two"])
def test_no_operator_call_may_precede_making_it_repeatable(acl, gather, between):
    other = Gather(acl, TABLE.astype(np.int8))
    earlier, executor = other.plan(), gather.plan()
    if between == "stage two":
        ok(other.run(earlier))
    else:
        acl.stage_one(other.x, 0, other.index, other.out if between == "stage one" else NULL)
    assert lib.aclSetAclOpExecutorRepeatable(executor) == 561000


def test_only_the_planning_thread_can_make_it_repeatable(gather):
    assert on_new_thread(lib.aclSetAclOpExecutorRepeatable, gather.plan()) == 561000


@pytest.mark.parametrize(("soc", "status"), [(P310, 561000), ("Ascend910A", 561000), (A2, 0)])
def test_older_chips_cannot_repeat_an_out_that_ends_before_its_storage(acl, gather, status):
    gather.out = acl.tensor([2, 2], "int8", storage_shape=[8], data=gather.out_data)
    assert lib.aclSetAclOpExecutorRepeatable(gather.plan()) == status


def test_stage_two_may_run_on_another_thread(gather):
    with in_background(gather.run, gather.plan()) as launch:
        ok(launch.result())
    assert_array_equal(gather.result(), GATHERED)


def test_an_executor_outlives_the_planning_thread(gather):
    def plan():
        return threading.get_native_id(), gather.plan()

    with in_background(plan) as planning:
        thread_id, executor = planning.result()
    while Path(f"/proc/self/task/{thread_id}").exists():
        pass  # Python's join can return before the thread's destructors have run.
    ok(gather.run(executor))
    assert_array_equal(gather.result(), GATHERED)


def test_a_cache_hit_stays_a_valid_one_shot(gather):
    ok(gather.run())
    ok(lib.aclrtMemset(gather.out_data, 4, 0, 4))
    executor = gather.plan()
    assert lib.aclSetAclOpExecutorRepeatable(executor) == 561000
    assert "cache" in error_text()
    ok(gather.run(executor))
    assert_array_equal(gather.result(), GATHERED)


def test_only_a_completed_one_shot_launch_fills_the_cache(gather):
    gather.plan()
    assert lib.aclnnGather(NULL, gather.size, gather.plan(), NULL) == 161001
    ok(gather.run(gather.repeatable()))
    assert not gather.is_cached()


def test_each_thread_has_its_own_cache(gather):
    ok(gather.run())
    with in_background(gather.is_cached) as cached:
        assert not cached.result()


@pytest.mark.parametrize(
    ("change", "hit"),
    [
        ({}, True),
        ({"shape": [3, 2]}, False),
        ({"strides": [1, 3]}, False),
        ({"storage_shape": [1, 999]}, False),
        ({"offset": 1}, False),
        ({"format": 0}, False),
    ],
)
def test_the_cache_key_holds_the_layout_but_no_address(acl, gather, change, hit):
    ok(gather.run())
    same = {"shape": [3, 3], "dtype": "int8", "storage_shape": gather.storage_shape}
    gather.x = acl.tensor(**same | change, data=acl.upload())
    assert gather.is_cached() == hit


def test_the_cache_key_holds_the_attributes(gather):
    ok(gather.run())
    gather.dim = 1
    assert not gather.is_cached()


def test_the_cache_key_holds_the_dtypes(acl, gather):
    ok(gather.run())
    gather.index = acl.tensor([2, 2], "int32")
    assert not gather.is_cached()


def test_the_cache_key_holds_which_arguments_share_a_descriptor(acl):
    gather = Gather(acl, INDEX % 2, 0, INDEX % 2)
    twin = acl.tensor([2, 2], "int64", storage_shape=gather.storage_shape, data=gather.x_data)
    gather.index = twin
    ok(gather.run())
    gather.index = gather.x
    assert not gather.is_cached()


@pytest.mark.parametrize(
    ("soc", "dtype", "cached"), [(A2, "f8", False), (A2, "?", False), (A950, "?", True)]
)
def test_ai_cpu_plans_are_not_cached(acl, dtype, cached):
    gather = Gather(acl, TABLE.astype(dtype))
    ok(gather.run())
    assert gather.is_cached() == cached


def test_a_cache_hit_fixes_its_addresses_at_stage_one(acl, gather):
    ok(gather.run())
    executor = gather.plan()
    ok(lib.aclSetInputTensorAddr(executor, 0, gather.x, acl.upload(-TABLE.astype(np.int8))))
    ok(gather.run(executor))
    assert_array_equal(gather.result(), GATHERED)


@pytest.mark.parametrize("prefix", ["acl", "Acl"])
@pytest.mark.parametrize(
    ("inputs", "outputs", "out_index"), [("Input", "Output", 0), ("", "", 2)], ids=["apart", "all"]
)
def test_rebinding_moves_the_base_and_keeps_the_offset(
    acl, gather, prefix, inputs, outputs, out_index
):
    gather.x = acl.tensor([3, 3], "int8", offset=2, storage_shape=gather.storage_shape)
    executor, out = gather.repeatable(), acl.malloc(4)
    ok(getattr(lib, f"{prefix}Set{inputs}TensorAddr")(executor, 0, gather.x, acl.upload()))
    ok(getattr(lib, f"{prefix}Set{outputs}TensorAddr")(executor, out_index, gather.out, out))
    ok(gather.run(executor))
    assert_array_equal(read(out, (2, 2)), np.add(GATHERED, 2))
    assert not gather.result().any()


def test_rebinding_does_not_reach_a_queued_launch(acl, gather):
    stream, executor = acl.stream(), gather.repeatable()
    with paused(stream):
        ok(gather.launch(executor, stream))
        ok(lib.aclSetOutputTensorAddr(executor, 0, gather.out, acl.malloc(4)))
    ok(lib.aclrtSynchronizeStream(stream))
    assert_array_equal(gather.result(), GATHERED)


def test_rebinding_a_fresh_descriptor_changes_nothing(acl, gather):
    executor = gather.repeatable()
    ok(lib.aclSetOutputTensorAddr(executor, 0, acl.tensor([2, 2], "int8"), acl.malloc(4)))
    ok(gather.run(executor))
    assert_array_equal(gather.result(), GATHERED)


@pytest.mark.parametrize(("kind", "count"), [("Input", 2), ("Output", 1), ("", 3)])
def test_rebinding_refuses_a_bad_index_or_no_tensor(gather, kind, count):
    rebind, executor = getattr(lib, f"aclSet{kind}TensorAddr"), gather.repeatable()
    assert rebind(executor, count, gather.x, gather.x_data) == 161002
    assert rebind(executor, 0, NULL, gather.x_data) == 561103


@pytest.mark.parametrize("kind", ["Input", "Output", ""])
def test_gather_has_no_list_to_rebind(acl, gather, kind):
    rebind, tensors = getattr(lib, f"aclSetDynamic{kind}TensorAddr"), lib.aclCreateTensorList([], 0)
    acl.callback(lib.aclDestroyTensorList, tensors)
    assert rebind(gather.repeatable(), 0, 0, tensors, gather.x_data) == 161002


def test_a_base_must_be_aligned_to_32_bytes(gather):
    executor = gather.repeatable()
    ok(lib.aclSetRawTensorAddr(gather.x, gather.x_data + 16))
    assert gather.launch(executor) == 161002
    assert "32 bytes" in error_text()
    ok(lib.aclSetRawTensorAddr(gather.x, gather.x_data + 32))
    ok(gather.run(executor))


def freed(acl):
    pointer = acl.upload()
    ok(lib.aclrtFree(pointer))
    return pointer


def on_other_device(acl):
    acl.context(1)
    pointer = acl.upload()
    acl.context(0)
    return pointer


PAGEABLE = np.ones(256, np.uint8)
BAD_ADDRESSES = {
    "null": lambda acl: NULL,
    "pageable": lambda acl: host(PAGEABLE) + -PAGEABLE.ctypes.data % 32,
    "pinned": lambda acl: acl.pinned(),
    "freed": freed,
    "other device": on_other_device,
}


@pytest.mark.parametrize("case", BAD_ADDRESSES)
def test_a_bad_address_faults_at_synchronisation(acl, gather, case):
    ok(lib.aclSetRawTensorAddr(gather.x, BAD_ADDRESSES[case](acl)))
    assert gather.run() == FAULT
    assert "aclnnGather: self" in error_text()
    assert not gather.result().any()


def test_a_workspace_that_is_smaller_than_claimed_faults(acl, gather):
    executor = gather.plan()
    gather.workspace = acl.malloc(32)
    assert gather.run(executor) == FAULT
    assert "workspace is out of bounds" in error_text()


@pytest.mark.parametrize("name", ["x_data", "index_data", "out_data", "workspace"])
def test_memory_must_live_until_the_stream_has_finished(acl, gather, name):
    stream = acl.stream()
    with paused(stream):
        ok(gather.launch(gather.plan(), stream))
        ok(lib.aclrtFree(getattr(gather, name)))
    assert lib.aclrtSynchronizeStream(stream) == FAULT
    assert "freed while it was queued" in error_text()
