import inspect
import pickle

import pytest

import pyacl_gather as pg
from pyacl_gather.emulator import fail_next, live_objects, paused
from pyacl_gather.raw import ffi, lib

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator]


def good(**options):
    return pg.gather(pg.asarray([5, 6]), 0, pg.asarray([1, 0]), **options)


def bad(value=2, **options):
    return pg.gather(pg.asarray([5, 6]), 0, pg.asarray([1, value]), **options)


def test_a_fault_names_the_launch_the_index_and_the_remedy(stream):
    x, index = pg.zeros((2, 4)), pg.asarray([[0, 1], [4, 9]])
    line = inspect.currentframe().f_lineno + 1
    pg.gather(x, 1, index, stream=stream)
    with pytest.raises(pg.DeviceFault) as caught:
        stream.synchronize()
    fault = caught.value
    assert (fault.code, fault.call) == (507035, "aclrtSynchronizeStream")
    assert "index[1, 0] is 4, but axis 1 has size 4" in fault.text
    for part in (fault.text, f"aclnnGather, queued at test_faults.py:{line}", "check_indices=True"):
        assert part in str(fault)


def test_the_first_fault_is_raised_once_and_the_stream_works_again(stream):
    bad(7, stream=stream)
    bad(8, stream=stream)
    with pytest.raises(pg.DeviceFault, match=r"(?s)is 7.*2 times"):
        stream.synchronize()
    stream.synchronize()
    assert good(stream=stream).numpy().tolist() == [6, 5]


@pytest.mark.parametrize(
    "synchronise",
    [
        lambda stream, result: result.numpy(),
        lambda stream, result: result.copy_from([1, 2]),
        lambda stream, result: stream.close(),
        lambda stream, result: stream.record_event().synchronize(),
        lambda stream, result: stream.device.synchronize(),
    ],
)
def test_every_kind_of_synchronisation_raises_the_fault(synchronise):
    with pg.Stream() as stream:
        result = bad(stream=stream)
        with pytest.raises(pg.DeviceFault):
            synchronise(stream, result)
    assert live_objects()["streams"] == 0


def test_a_query_does_not_swallow_the_fault(stream):
    result = bad(stream=stream)
    while not stream.query():
        pg.memory_stats()
    with pytest.raises(pg.DeviceFault):
        result.numpy()


def test_a_fault_marks_what_the_stream_wrote_since_it_was_last_clean(stream):
    earlier = good(stream=stream)
    stream.synchronize()
    elsewhere, before = good(), good(stream=stream)
    only_read = pg.asarray([1, 0])
    culprit, after = bad(stream=stream), pg.gather(only_read, 0, only_read, stream=stream)
    with pytest.raises(pg.DeviceFault):
        stream.synchronize()
    for marked in (before, culprit, after, after[1:]):
        with pytest.raises(pg.DeviceFault, match="Overwrite all of it"):
            marked.numpy()
        with pytest.raises(pg.DeviceFault):
            pg.gather(marked, 0, [0])
    assert [array.numpy().tolist() for array in (earlier, elsewhere, only_read)] == [
        [6, 5],
        [6, 5],
        [1, 0],
    ]


@pytest.mark.parametrize(
    "overwrite",
    [
        lambda out, stream: out.copy_from([6, 5]),
        lambda out, stream: out.copy_from([6, 5], stream=stream),
        lambda out, stream: out.copy_from(good()),
        lambda out, stream: good(out=out, stream=stream),
    ],
)
@pytest.mark.parametrize("key", [slice(0, 2), slice(1, None, 2)], ids=["dense", "strided"])
def test_only_overwriting_all_of_an_array_lifts_its_mark(key, overwrite, stream):
    base = pg.asarray([1, 2, 3, 4, 5])
    out = base[key]
    with pytest.raises(pg.DeviceFault):
        bad(out=out, stream=stream).numpy()
    assert base[4].numpy() == 5
    out[:1].copy_from([0])
    with pytest.raises(pg.DeviceFault):
        out.numpy()
    overwrite(out, stream)
    assert out.numpy().tolist() == [6, 5]


def test_marks_are_exact_for_interleaved_views(stream):
    base = pg.asarray([[1, 2, 3], [4, 5, 6]])
    with pytest.raises(pg.DeviceFault):
        pg.gather([[5, 6]], 0, pg.asarray([[1, 1]] * 2), out=base[:, ::2], stream=stream).numpy()
    assert base[:, 1].numpy().tolist() == [2, 5]
    base[:, 0].copy_from([7, 8])
    assert base[:, :2].numpy().tolist() == [[7, 2], [8, 5]]
    with pytest.raises(pg.DeviceFault):
        base[1, 2].numpy()


def test_a_mark_does_not_follow_memory_into_its_next_array(stream):
    with pytest.raises(pg.DeviceFault):
        bad(stream=stream).numpy()
    assert pg.empty(2, "i8").numpy().shape == (2,)


def test_the_fault_of_a_dropped_stream_is_a_warning_and_still_marks():
    stream = pg.Stream()
    result = bad(stream=stream)
    while not stream.query():
        pass
    del stream
    with pytest.warns(RuntimeWarning, match="507035"):
        live_objects()
    with pytest.raises(pg.DeviceFault):
        result.numpy()


def test_under_stop_on_failure_later_calls_raise_the_first_fault(stream):
    assert lib.aclrtSetStreamFailureMode(ffi.NULL, lib.ACL_STOP_ON_FAILURE) == 0
    other, event = pg.Stream(), pg.Event()
    with paused(stream):
        bad(7, stream=stream)
        other.wait_stream(stream)
    for use in (other.synchronize, stream.synchronize, good, pg.Stream, event.record):
        with pytest.raises(pg.DeviceFault, match=r"(?s)is 7.*queued at.*context .* is dead"):
            use()
    assert pg.gather(pg.asarray([4], device=1), 0, [0]).numpy() == 4


@pytest.mark.parametrize(
    ("function", "code", "error"),
    [
        ("aclrtCreateStream", 207008, pg.AclError),
        ("aclrtMalloc", 207001, pg.OutOfMemoryError),
        ("aclrtMallocHost", 207001, pg.OutOfMemoryError),
        ("aclrtMemcpyAsync", 107000, pg.InvalidArgumentError),
        ("aclrtMemcpy", 507899, pg.AclError),
        ("aclCreateTensor", 561103, pg.AclError),
        ("aclnnGatherGetWorkspaceSize", 561003, pg.UnsupportedError),
        ("aclnnGather", 361001, pg.AclError),
        ("aclrtCreateEventExWithFlag", 207007, pg.AclError),
        ("aclrtRecordEvent", 507000, pg.AclError),
        ("aclrtStreamQuery", 507000, pg.AclError),
        ("aclrtSynchronizeStream", 507015, pg.DeviceFault),
    ],
)
def test_a_failing_call_raises_its_error_and_leaks_nothing(function, code, error):
    def scenario():
        with pg.Stream() as stream:
            result = pg.gather(pg.asarray([5, 6], stream=stream), 0, [1], stream=stream)
            stream.record_event()
            return result.numpy().tolist()

    before = live_objects()
    fail_next(function, code)
    with pytest.raises(error, match="fail_next") as caught:
        scenario()
    assert (type(caught.value), caught.value.code, caught.value.call) == (error, code, function)
    del caught
    pg.empty_cache()
    assert live_objects() == before
    assert scenario() == [6]


@pytest.mark.parametrize(
    ("function", "code", "message"),
    [("aclrtMaloc", 1, "such as 'aclrtMalloc'"), ("aclrtMalloc", 0, "code is 0")],
)
def test_fail_next_refuses_what_could_never_fire(function, code, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        fail_next(function, code)


@pytest.mark.parametrize(
    ("error", "builtin"),
    [
        (pg.InvalidArgumentError, ValueError),
        (pg.OutOfMemoryError, MemoryError),
        (pg.SyncTimeout, TimeoutError),
        (pg.DeviceFault, pg.AclError),
    ],
)
def test_errors_are_builtins_too_and_cross_process_borders(error, builtin):
    copy = pickle.loads(pickle.dumps(error("what", code=5, call="f", text="why")))
    assert isinstance(copy, builtin)
    assert (type(copy), str(copy), copy.code, copy.call, copy.text) == (
        error,
        "what",
        5,
        "f",
        "why",
    )


def test_advice_on_indices_depends_on_the_work_and_not_on_its_name(stream):
    source = "__global__ __vector__ void aclnnGatherLike() { __builtin_trap(); }"
    pg.compile_source(source).kernel("aclnnGatherLike")(blocks=1, stream=stream)
    with pytest.raises(pg.DeviceFault, match="507035") as caught:
        stream.synchronize()
    assert "check_indices" not in str(caught.value)
