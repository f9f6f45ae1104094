"""Calls that come again skip Python, and then stage one. Nothing else about them may change."""

import inspect
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from chosen_setting import marked
from dlpack_peer import Producer
from support import assert_same_bits, random_bits, run_python

import pyacl_gather as pg
from pyacl_gather._toolkit import active_toolkit
from pyacl_gather._toolkit.extension import decode, ffi, lib
from pyacl_gather.emulator import fail_next, live_objects, paused

pytestmark = pytest.mark.usefixtures("runtime")

#: Enough for a call to get an executor of its own.
OFTEN = 20
TABLE = np.arange(1, 9, dtype="f4").reshape(4, 2)
INDEX = np.array([[3, 0], [1, 1], [0, 2], [2, 3]])
EXPECTED = np.take_along_axis(TABLE, INDEX, 0)


def kept_executors():
    """What `live_objects` would count if it did not empty the cache first."""
    report = ffi.new("const char**")
    assert active_toolkit().control("LiveObjects", "const char**")(report) == 0
    return int(dict(map(str.split, decode(report[0]).splitlines()))["executors"])


def python_calls(function):
    """The names of the package's Python functions that `function` enters."""
    codes = []
    sys.setprofile(lambda frame, event, _: event == "call" and codes.append(frame.f_code))
    try:
        function()
    finally:
        sys.setprofile(None)
    return [code.co_name for code in codes if "/pyacl_gather/" in code.co_filename]


@pytest.fixture
def hot(stream):
    """Arrays that have been gathered often, with and without out."""
    x, index, out = pg.asarray(TABLE), pg.asarray(INDEX), pg.empty((4, 2))
    for _ in range(OFTEN):
        pg.gather(x, 0, index, out=out, stream=stream)
        pg.gather(x, 0, index, stream=stream)
    stream.synchronize()
    assert kept_executors() == 2
    return x, index, out


def by_name(name, *attributes):
    def call(x, index, *, out, stream):
        out = pg.empty((2, 2, 3)) if out is None else out
        pg.aclnn.call(name, x, 0, index, *attributes, out, stream=stream)
        return out

    return call


CALLS = {
    "gather": (lambda x, i, **k: pg.gather(x, 0, i, **k), lambda x, i: x[i, [0, 1]]),
    "index_select": (lambda x, i, **k: pg.index_select(x, 1, i[1], **k), lambda x, i: x[:, i[1]]),
    "take": (pg.take, np.take),
    "take along": (lambda x, i, **k: pg.take(x, i, 1, **k), lambda x, i: np.take(x, i, 1)),
    "embedding": (pg.embedding, lambda x, i: x[i]),
    "gather_nd": (pg.gather_nd, lambda x, i: x[i[:, 0], i[:, 1]]),
    "aclnnGatherV2": (by_name("aclnnGatherV2"), lambda x, i: x[i]),
    "aclnnGatherV3": (by_name("aclnnGatherV3", 0, 1), lambda x, i: x[i]),
}


@pytest.mark.emulator
@pytest.mark.parametrize("name", marked(CALLS, release_9=["aclnnGatherV3"]))
@pytest.mark.parametrize("has_out", [False, True])
def test_each_repeat_gets_its_own_arrays(name, has_out, stream):
    ours, oracle = CALLS[name]
    pairs = []
    with paused(stream):
        for seed in range(OFTEN):
            x, index = random_bits((3, 3), "f4", seed), random_bits((2, 2), "u1", seed) % 3
            expected = oracle(x, index)
            out = pg.empty(expected.shape) if has_out else None
            result = ours(pg.asarray(x), pg.asarray(index, "i8"), out=out, stream=stream)
            assert result is out or not has_out
            pairs.append((result, expected))
    # The gather functions check each new index with two operators, and `aclnn.call` does not.
    assert kept_executors() == (1 if name.startswith("aclnn") else 3)
    for result, expected in pairs:
        assert_same_bits(result.numpy(), expected)


@pytest.mark.emulator
def test_hot_calls_enter_one_python_function(hot, stream):
    x, index, out = hot
    plan = pg.aclnn.plan("aclnnGather", x, 0, index, out)
    with stream.capture() as graph:
        plan.launch(stream)
    for name, call in [
        ("gather", lambda: pg.gather(x, 0, index, stream=stream)),
        ("gather", lambda: pg.gather(x, 0, index, out=out)),
        ("call", lambda: pg.aclnn.call("aclnnAdd", x, x, 0.5, out)),
        ("launch", lambda: plan.launch(stream)),
        ("launch", lambda: graph.launch(stream)),
    ]:
        pg.Device(0).synchronize()
        call()
        assert python_calls(call) == [name]
    assert list(inspect.signature(pg.gather).parameters)[:4] == ["x", "dim", "index", "out"]


def test_whatever_differs_is_another_call():
    values = np.arange(24).reshape(2, 3, 4) % 3
    base, other_dtype = pg.asarray(values), pg.asarray(values, "i4")
    picks = np.array([[2, 0, 1]] * 3)
    index = pg.asarray(picks)
    views = [
        lambda a: a[0, :, :3],
        lambda a: a[1, :, 1:],
        lambda a: a[0, :, :3].T,
        lambda a: a[0],
    ]
    for _ in range(OFTEN):
        for array, view, dim in [
            (a, v, d) for a in (base, other_dtype) for v in views for d in (0, 1)
        ]:
            expected = np.take_along_axis(view(values)[:, :3], picks, dim).astype(array.dtype)
            assert_same_bits(pg.gather(view(array), dim, index).numpy(), expected)


def test_scalars_are_told_apart_and_a_call_may_be_in_place():
    x, y, out = pg.asarray([1.0, 2.0]), pg.asarray([10.0, 20.0]), pg.zeros(2, "f8")
    for count in range(1, OFTEN):
        for alpha in (1, 2, 0.5, 5e-324):  # The last has the bits of the first.
            pg.aclnn.call("aclnnAdd", x, y, alpha, out)
            assert out.numpy().tolist() == [count + 10 * alpha, 2 * count + 20 * alpha]
        pg.aclnn.call("aclnnAdd", x, y, 0.1, x)
    assert x.numpy().tolist() == [OFTEN, 2 * OFTEN]


@pytest.mark.emulator
def test_mistakes_are_still_explained(hot, stream):
    x, index, out = hot
    closed_array, closed_stream = pg.asarray(TABLE), pg.Stream()
    closed_array.close()
    closed_stream.close()
    for change, error, words in [
        ({"out": x}, pg.InvalidArgumentError, "out overlaps self"),
        ({"x": closed_array}, pg.ClosedError, "DeviceArray is closed"),
        ({"stream": closed_stream}, pg.ClosedError, "Stream is closed"),
        ({"stream": pg.Stream(device=1)}, pg.InvalidArgumentError, "stream is on device 1"),
        ({"out": pg.empty((4, 2), device=1)}, pg.InvalidArgumentError, "out is on device 1"),
        ({"stream": 7}, TypeError, "stream is 7"),
        ({"dim": False}, TypeError, "dim is False"),
        ({"dim": 0.0}, TypeError, "dim is 0.0"),
        ({"dim": 2**64}, pg.InvalidArgumentError, "64 bits"),
        ({"index": pg.asarray(INDEX + 1), "check_indices": True}, IndexError, "is 4"),
    ]:
        usual = {"x": x, "dim": 0, "index": index, "out": out, "stream": stream}
        pg.gather(**usual)
        pg.gather(**usual, check_indices=True)
        with pytest.raises(error, match=words):
            pg.gather(**usual | change)


@pytest.mark.emulator
def test_the_cache_keeps_no_memory_and_is_bounded(stream):
    before, row, index = pg.memory_stats().used_bytes, pg.zeros((1, 2)), pg.zeros((1, 2), "i8")
    counts = []
    for rows in range(1, 601):
        x = row.broadcast_to((rows, 2))
        for _ in range(OFTEN if rows % 8 == 0 else 1):
            pg.gather(x, 0, index, stream=stream)
        counts += [kept_executors()] * (rows % 8 == 0)
    assert 0 < counts[-1] < max(counts) <= 512 // 8
    del x, row, index
    stream.synchronize()
    assert pg.memory_stats().used_bytes == before
    pg.empty_cache()
    assert kept_executors() == 0


@pytest.mark.emulator
def test_a_new_array_is_like_any_other(hot, stream):
    x, index, _ = hot
    before = pg.memory_stats().used_bytes
    result = pg.gather(x, 0, index, stream=stream)
    assert (result.shape, result.strides, result.device) == ((4, 2), (8, 4), x.device)
    shared = pg.from_dlpack(result.T)
    result.close()
    assert_same_bits(shared.numpy(), EXPECTED.T)
    del shared
    assert pg.memory_stats().used_bytes == before


@pytest.mark.emulator
def test_borrowed_memory_goes_back_although_the_call_is_remembered(hot, stream):
    producer = Producer(hot[0].ptr, (4, 2))
    x = pg.from_dlpack(producer)
    results = [pg.gather(x, 0, hot[1], stream=stream) for _ in range(OFTEN)]
    del x
    stream.synchronize()
    assert (producer.deleted, kept_executors()) == (1, 2)
    assert_same_bits(results[-1].numpy(), EXPECTED)


@pytest.mark.emulator
def test_the_checker_sees_hot_calls_and_takes_no_executor_for_a_leak(hot, stream):
    x, index, out = hot
    with pg.check():
        for _ in range(OFTEN):
            pg.take(x, index, stream=stream)
    assert kept_executors() == 3
    with pytest.raises(pg.CheckError) as caught, pg.check(), pg.Stream(ordered=False) as other:
        for each in (stream, other):
            pg.gather(x, 0, index, out=out, stream=each)
    [finding] = caught.value.findings
    assert (finding.rule, "test_repeated_calls.py" in finding.message) == ("stream-race", True)


@pytest.mark.emulator
def test_a_hot_call_forwards_what_a_kernel_has_printed(hot, stream, capsys):
    source = """
        #include "utils/debug/asc_printf.h"
        __global__ __vector__ void talk() { printf("hello"); }
    """
    handle = ffi.cast("void*", stream.handle)
    with paused(stream):
        pg.compile_source(source).kernel("talk")(blocks=1, stream=stream)
    assert lib.aclrtSynchronizeStream(handle) == 0
    before = capsys.readouterr().out
    pg.gather(hot[0], 0, hot[1], stream=stream)
    assert (before, capsys.readouterr().out) == ("", "hello")


@pytest.mark.emulator
def test_a_fault_names_each_line_and_marks_the_result(hot, stream):
    x, index, _ = hot
    bad = pg.asarray(INDEX + 9)
    line = inspect.currentframe().f_lineno
    pg.gather(x, 0, index, stream=stream)
    spoiled = pg.gather(x, 0, bad, stream=stream)
    with pytest.raises(pg.DeviceFault) as caught:
        stream.synchronize()
    for each in (line + 1, line + 2):
        assert f"aclnnGather, queued at test_repeated_calls.py:{each}\n" in f"{caught.value}\n"
    with pytest.raises(pg.DeviceFault, match="Overwrite all of it"):
        pg.gather(spoiled, 0, index, stream=stream)


@pytest.mark.emulator
@pytest.mark.parametrize("name", ["aclCreateTensor", "aclnnGatherGetWorkspaceSize", "aclnnGather"])
def test_an_ordered_failure_reaches_a_hot_call(hot, name):
    x, index, _ = hot
    fail_next(name, 561000)
    with pytest.raises(pg.AclError, match=name):
        pg.gather(x, 0, index)
    assert_same_bits(pg.gather(x, 0, index).numpy(), EXPECTED)


@pytest.mark.emulator
@pytest.mark.parametrize("name", ["aclSetAclOpExecutorRepeatable", "aclSetTensorAddr"])
def test_calls_stay_one_shot_if_acl_refuses_a_shortcut(name):
    fail_next(name, 561000)
    tables, index = [pg.asarray(TABLE + n) for n in range(OFTEN)], pg.asarray(INDEX)
    for n, x in enumerate(tables):
        assert_same_bits(pg.gather(x, 0, index).numpy(), EXPECTED + n)
    assert kept_executors() == 0


@pytest.mark.emulator
def test_a_foreign_stream_is_asked_once_for_each_launch(hot, stream):
    class Foreign:
        reads = 0

        @property
        def npu_stream(self):
            self.reads += 1
            return stream.handle

    x, index, out = hot
    foreign, plan = Foreign(), pg.aclnn.plan("aclnnGather", x, 0, index, out)
    with paused(stream):
        for _ in range(3):
            result = pg.gather(x, 0, index, stream=foreign)
            plan.launch(foreign)
        assert (foreign.reads, stream.query()) == (6, False)
    assert_same_bits(result.numpy(), EXPECTED)


@pytest.mark.emulator
def test_a_captured_repeat_keeps_its_arrays_when_the_call_goes_on(hot, stream):
    x, index, _ = hot
    with stream.capture() as graph:
        captured = pg.gather(x, 0, index, stream=stream)
    other = pg.gather(pg.asarray(-TABLE), 0, index, stream=stream)
    live_objects()
    graph.launch(stream)
    assert_same_bits(captured.numpy(), EXPECTED)
    assert_same_bits(other.numpy(), -EXPECTED)


@pytest.mark.emulator
def test_threads_share_a_call_while_the_cache_is_emptied(hot):
    def work(number):
        x = pg.asarray(TABLE + number)
        with pg.Stream() as own:
            results = []
            for count in range(150):
                results.append(pg.gather(x, 0, hot[1], stream=own))
                if (number, count % 50) == (0, 49):
                    pg.empty_cache()
        return np.stack(results)

    with ThreadPoolExecutor(3) as pool:
        for number, results in enumerate(pool.map(work, range(3))):
            assert (results == EXPECTED + number).all()


@pytest.mark.emulator
def test_a_hot_call_meets_new_runtimes_fork_ctrl_c_and_exit():
    code = """
        import os, signal, threading, warnings
        def heat():
            x, index = pg.asarray([5, 6]), pg.asarray([1])
            assert [pg.gather(x, 0, index).numpy().item() for _ in range(20)] == [6] * 20
            return lambda stream=None: pg.gather(x, 0, index, stream=stream)
        for soc in ("Ascend310P3", "Ascend910B1"):
            with pg.init(soc=soc):
                stale = heat()
        call = heat()
        try:
            stale()
        except pg.ClosedError:
            print("closed", flush=True)
        call()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            if not os.fork():
                try:
                    call()
                except pg.ToolkitError:
                    print("forked", flush=True)
                os._exit(0)
        os.wait()
        stream = pg.Stream()
        with pg.emulator.paused(stream):
            for _ in range(1990):  # Nearly a full queue, so that the signal meets a wait.
                call(stream)
            try:
                threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
                while True:
                    call(stream)
            except KeyboardInterrupt:
                print("interrupted")
                stream.close()
        def for_ever():
            try:
                while True:
                    call()
            except pg.ClosedError:
                pass
        threading.Thread(target=for_ever, daemon=True).start()
    """
    result = run_python(code)
    assert result.stdout.split() == ["closed", "forked", "interrupted"]
    assert "abandoned" in result.stderr
