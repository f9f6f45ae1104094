"""A sweep never calls a wrong point good, nor a right one wrong."""

import functools
import threading

import fake_cann
import numpy as np
import pytest
from dlpack_peer import Producer
from support import run_python

import pyacl_gather as pg
from pyacl_gather.experiments import snapshots

ONCE = {"repeat": 1, "warmup": 0}
TABLE = np.arange(1, 65, dtype=np.float32)
REJECTED = "verify rejected the result"
#: How many elements each point writes. All 64 are wanted.
COUNTS = [32, 64, 32, 0, 64]


@pytest.fixture
def write(runtime):
    """Queues work that copies the first `count` of TABLE to `y`, and returns `y`."""
    x, index = pg.asarray(TABLE), pg.asarray(np.arange(64))

    def launch(y, count, stream=None):
        if count:
            pg.gather(x, 0, index[:count], out=y[:count], stream=stream)
        return y

    return launch


def is_right(y):
    return y.numpy() == TABLE


def good(fn, verify=is_right, **grid):
    result = pg.sweep(fn, verify=verify, **{**ONCE, **(grid or {"count": COUNTS})})
    return [row["error"] is None for row in result.rows]


def errors(fn, verify=is_right, **grid):
    return [row["error"] for row in pg.sweep(fn, verify=verify, **ONCE, **grid).rows]


WHOLE = [count == 64 for count in COUNTS]


@pytest.mark.parametrize(
    "make", [pg.empty, pg.zeros, lambda _: pg.asarray(TABLE)], ids=["empty", "zeros", "right"]
)
def test_a_shared_output_passes_no_point_on_an_earlier_answer(write, make):
    y = make(64)
    assert good(lambda count: write(y, count)) == WHOLE
    assert_array = np.testing.assert_array_equal
    assert good(lambda count: write(y, count), lambda y: assert_array(y.numpy(), TABLE)) == WHOLE


def test_an_output_need_not_be_returned_and_verify_may_clear_it(write):
    y = pg.zeros(64)

    def verify(_):
        verdict = is_right(y)
        y.copy_from(np.zeros(64, "f4"))
        return verdict

    assert good(lambda count: [write(y, count), None][1], verify) == WHOLE


def test_the_buffers_of_graphs_are_restored(write, stream):
    between, y, graphs = pg.zeros(64), pg.zeros(64), {}
    for count in set(COUNTS):
        with stream.capture() as graphs[count]:
            write(between, count, stream).copy_to(y, stream=stream)
    assert good(lambda count: graphs[count].launch(stream), lambda _: is_right(y)) == WHOLE


def test_pinned_and_imported_memory_is_restored(write, stream):
    owner, pinned = pg.zeros(80), pg.pinned_empty(64)
    pinned[:] = 0
    producer = Producer(owner.ptr + 4, (64,))
    imported = pg.from_dlpack(producer)
    assert good(lambda count: write(imported, count)) == WHOLE

    def download(count):
        write(pg.zeros(64), 64, stream)[:count].copy_to(pinned[:count], stream=stream)

    assert good(download, lambda _: pinned == TABLE) == WHOLE
    imported.close()


@pytest.mark.parametrize("is_lazy", [False, True])
def test_work_in_place_starts_from_the_same_values(runtime, is_lazy):
    x, total = pg.asarray(TABLE), functools.cache(lambda: pg.zeros(64))
    if not is_lazy:
        total()

    def add(times):
        pg.aclnn.call("aclnnAdd", total(), x, times, total())
        return total()

    assert good(add, times=[1, 2, 1, 1], repeat=3) == [True, False, True, True]


@pytest.mark.parametrize("counts", [COUNTS, [64, 32, 64], [0, 64, 0, 32]])
@pytest.mark.parametrize("read", ["by verify", "by fn", "through pinned memory"])
def test_an_output_that_fn_makes_and_keeps(write, stream, counts, read):
    output, pinned = functools.cache(lambda: pg.empty(64)), pg.pinned_empty(64)

    def fn(count):
        y = write(output(), count, stream)
        if read == "through pinned memory":
            y.copy_to(pinned, stream=stream)
            return pinned
        return y.numpy() if read == "by fn" else y

    verify = is_right if read == "by verify" else lambda y: y == TABLE
    assert good(fn, verify, count=counts) == [count == 64 for count in counts]


def test_each_of_two_kept_outputs_must_be_written(write):
    outputs = functools.cache(lambda: [pg.empty(64), pg.empty(64)])
    fn = lambda count: [write(outputs()[0], 64), write(outputs()[1], count)]  # noqa: E731
    assert good(fn, lambda both: list(map(is_right, both)), count=[64, 0, 64]) == [1, 0, 1]


def test_inputs_that_fn_makes_and_keeps_stay_whole(write):
    inputs = functools.cache(lambda: (write(pg.empty(64), 64), pg.asarray([5, 63, 2])))

    def fn(count):
        x, index = inputs()
        return x, index, pg.take(x, index[:count])

    def verify(arrays):
        x, index, y = (each.numpy() for each in arrays)
        return np.array_equal(y, x[index]) and y.tolist() == [6, 64, 3]

    assert good(fn, verify, count=[3, 2, 3]) == [True, False, True]
    assert is_right(inputs()[0]).all()


def test_a_verdict_that_owes_nothing_to_the_call_is_an_error(runtime):
    y = pg.asarray(TABLE)
    assert "changes nothing that verify reads" in errors(lambda: y)[0]
    assert is_right(y).all()


def test_verify_may_read_the_inputs_at_no_further_call(write, stream):
    x, y, pinned, calls = pg.asarray(TABLE), pg.zeros(64), pg.pinned_empty(64), []
    pinned[:] = 0
    with stream.capture() as graph:
        x.copy_to(pinned, stream=stream)
    ways = [
        lambda: write(y, 64).numpy(),
        lambda: write(pg.empty(64), 64).numpy(),
        lambda: (graph.launch(stream), pinned)[1],
    ]
    fn = lambda way: (calls.append(way), ways[way]())[1]  # noqa: E731
    assert good(fn, lambda values: values == x.numpy(), way=range(3)) == [True] * 3
    each = 2 if pg.backend().name == "cann" else 3  # Checked, timed, and profiled.
    assert calls == [way for way in range(3) for _ in range(each)]


def test_arrays_may_be_closed_on_the_way(write):
    y, doomed = pg.zeros(64), [pg.asarray(TABLE) for _ in range(12)]
    kept = []

    def fn(count):
        doomed and doomed.pop().close()
        kept[:] = [write(pg.zeros(64), count)]  # Each call drops the last one's.
        return kept[0], write(y, count)

    assert good(fn, lambda both: list(map(is_right, both))) == WHOLE


@pytest.mark.emulator
def test_a_fault_spoils_no_later_point_and_older_marks_stay(write, launch_fault):
    y, x, bad = pg.zeros(64), pg.asarray(TABLE), pg.asarray(np.full(64, 99))
    spoiled = launch_fault()
    with pytest.raises(pg.DeviceFault):  # A fault from before is not the first point's.
        pg.sweep(lambda: None, verify=lambda _: True)

    def fn(kind):
        return pg.gather(x, 0, bad, out=y) if kind == "faults" else write(y, kind)

    found = errors(fn, kind=["faults", 32, 64])
    assert [error and error.partition(":")[0] for error in found] == ["DeviceFault", REJECTED, None]
    with pytest.raises(pg.DeviceFault):
        spoiled.numpy()


@pytest.mark.emulator
def test_a_fault_on_a_stream_that_is_not_timed_is_the_points_own(write, launch_fault, stream):
    calls = []

    def fn(faults):
        calls.append(faults)
        if faults and len(calls) > 1:
            launch_fault(other)
        return write(pg.zeros(64), 64, stream)

    with pg.Stream() as other:
        assert good(fn, stream=stream, faults=[True, False]) == [False, True]


def test_only_what_has_changed_is_written_back(write, monkeypatch):
    monkeypatch.setattr(snapshots, "_CHUNK_BYTES", 1024)
    monkeypatch.setattr(snapshots, "_MOST_HOST_BYTES", 2048)
    values = np.random.default_rng(0).random(5000, np.float32)
    large, unused = pg.asarray(values), pg.asarray(values)
    with pg.trace() as trace:
        assert good(lambda count: write(large[4096:4160], count), count=[64, 32]) == [True, False]
    uploads = [each for each in trace.slices if each.name == "copy to the device"]
    assert len([each for each in uploads if "20000" in str(each.details)]) == 1
    values[4096:4128] = TABLE[:32]
    np.testing.assert_array_equal(large.numpy(), values)
    assert unused.numpy()[4096] != TABLE[0]


def test_another_threads_arrays_are_left_alone(write):
    y, theirs = pg.zeros(64), pg.zeros(64)

    def elsewhere(work):
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()

    def nbytes(count):  # It runs between two calls.
        elsewhere(lambda: write(theirs, 64))
        return 1

    assert good(lambda count: write(y, count), nbytes=nbytes, count=[64, 32]) == [True, False]
    assert is_right(theirs).all()
    y.copy_from(np.zeros(64, "f4"))
    assert good(lambda count: elsewhere(lambda: write(y, count)), lambda _: is_right(y)) == WHOLE


@pytest.mark.emulator  # The host reads device memory.
@pytest.mark.emulator
def test_no_answer_is_in_the_memory_that_goes_back_to_cann(tmp_path):
    # A driver may give a block back as it was freed, so this one checks what it gets.
    install = fake_cann.install("9", tmp_path)
    install.build_runtime(aclrtFree="if (*(double*)devPtr == 1.0) abort();")
    code = """
        import os

        x, index = pg.asarray(np.arange(1.0, 1001)), pg.asarray(np.arange(1000))
        pg.gather(x, 0, index).numpy()  # An answer from before the sweep.

        def fn(count):
            y = pg.empty(1000, float)
            pg.gather(x, 0, index[:count], out=y[:count])
            return y

        def verify(y):
            return y.numpy() == x.numpy()

        result = pg.sweep(fn, verify=verify, repeat=1, warmup=0, count=[500, 1000, 500])
        assert [row["error"] is None for row in result.rows] == [False, True, False]
        os._exit(0)  # An ordinary exit frees the arrays as they are.
    """
    run_python(code, **install.environment(PYACL_GATHER_BACKEND="cann"))


@pytest.mark.emulator
def test_the_checker_is_quiet_and_still_knows_what_is_unwritten(write, stream):
    with pg.check():
        y, _never_written = pg.empty(64), pg.empty(64)
        assert good(lambda count: write(y, count, stream), count=[64, 64]) == [True, True]
    with pytest.raises(pg.CheckError, match="32 of 64 never written") as caught, pg.check():
        y = pg.empty(64)
        good(lambda count: write(y, count, stream), count=[64, 32])
    assert [(each.rule, each.count) for each in caught.value.findings] == [
        ("uninitialized-read", 1)
    ]


@pytest.mark.parametrize(
    "verdict",
    [
        *(1.0, 0.0, 1, 0, np.float32(0.5), np.ones(3), np.array([1]), np.array([True], object)),
        *({"ok": False}, {}, {False}, "False", [True, 0.5], (True, "why"), is_right),
    ],
)
def test_a_verdict_that_is_no_truth_value_is_an_error(runtime, verdict):
    [error] = errors(lambda: None, lambda _: verdict)
    assert "verify returned" in error
    assert "return True or False" in error


@pytest.mark.parametrize("truth", [True, False])
def test_truth_values_of_any_kind_count(runtime, truth):
    import pandas as pd

    both = [True, truth]
    for verdict in (truth, np.bool_(truth), np.array([both]), [None, both], pd.Series(both)):
        assert errors(lambda: None, lambda _, v=verdict: v) == [None if truth else REJECTED]
    assert errors(lambda: None, lambda _: pg.asarray(both)) == [None if truth else REJECTED]
