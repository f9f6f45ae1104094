"""Each ACL call of a program fails in turn. Running the program tells which calls there are."""

import contextlib
import itertools

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather._toolkit import active_toolkit
from pyacl_gather._toolkit.loader import ACL_FUNCTIONS
from pyacl_gather.emulator import live_objects, paused
from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.emulator

X = np.arange(-12, 12, dtype="f4").reshape(6, 4)
ROWS = np.array([5, 0, 3], "i4")
INDEX = np.repeat(ROWS[:, None], 4, 1)

FUNCTIONS = sorted(ACL_FUNCTIONS | {"aclrtLaunchKernel"})
NEVER = 2**60
# Failures of these must be raised. Others may be made up for, if the results are right.
ESSENTIAL = ("aclnn", "aclrtMemcpy", "aclrtMemset", "aclrtLaunch", "aclrtStreamWait", "aclmdlRIExe")
# Each kind of error takes its own way through the binding.
ERRORS = {
    507899: pg.AclError,
    107000: pg.InvalidArgumentError,
    207001: pg.OutOfMemoryError,
    507015: pg.DeviceFault,
}
RELEASES = ("Destroy", "Free", "Context", "ResetDevice")


def fail_call(function, number, code):
    order = active_toolkit().control("FailCall", "const char*, uint64_t, int")
    assert order(function.encode(), number, code) == 0


def cancel_failure(function):
    """Return how many calls were still to come, so 0 if the failure has happened."""
    left = ffi.new("uint64_t*")
    cancel = active_toolkit().control("CancelFailure", "const char*, uint64_t*")
    assert cancel(function.encode(), left) == 0
    return left[0]


def count_calls(program):
    for function in FUNCTIONS:
        fail_call(function, NEVER, 1)
    try:
        program()
    finally:
        counts = {function: NEVER - cancel_failure(function) for function in FUNCTIONS}
    return {function: count for function, count in counts.items() if count}


def gather(_):
    assert_array_equal(pg.gather(X, 0, INDEX), X[ROWS])
    with pg.Stream() as stream:
        x, out = pg.asarray(X, stream=stream), pg.zeros((4, 6), stream=stream)
        pg.gather(x, 0, pg.asarray(INDEX), out=out.T[::2], stream=stream, check_indices=True)
        assert_array_equal(out[:, ::2].numpy(), X[ROWS].T)


def repeated_gather(_):
    x, index = pg.asarray(X), pg.asarray(INDEX[:1])
    results = [pg.gather(x, 0, index) for _ in range(20)]
    assert_array_equal(results[-1].numpy(), X[5:])


def plan(_):
    x, out, other = pg.asarray(X), pg.zeros(X.shape), pg.zeros(X.shape)
    with pg.Stream() as stream, pg.aclnn.plan("aclnnAdd", x, x, 2.0, out) as made:
        made.launch(stream)
        made.rebind(out=other)
        made.launch(stream)
        made.rebind(other=pg.asarray(-X), out=out)
        made.launch(stream)
        assert_array_equal([out.numpy(), other.numpy()], [-X, 3 * X])


def kernel(increment):
    x, out, host = pg.asarray(X), pg.zeros(X.shape), pg.pinned_empty(X.shape)
    with pg.Stream() as first, pg.Stream() as second:
        increment(out, x, X.size, blocks=1, stream=first)
        second.wait_stream(first)
        pg.kernels.gather_rows(out, ROWS, stream=second).copy_to(host[:3], stream=second)
        second.record_event().synchronize()
    assert_array_equal(host[:3], X[ROWS] + 1)


def pipeline(_, tiling="aicpu"):
    with pg.Stream() as stream, pg.TilingPipeline(tiling, depth=1, stream=stream) as pipe:
        x, index, count = pg.asarray(X), pg.asarray(ROWS), pg.asarray([3])
        result = pipe.gather_rows(pipe.abs(x), index, count)
        assert pipe.last_tiling().tobytes().strip(b"\0")
        assert_array_equal(result.numpy(), abs(X)[ROWS])


def host_pipeline(_):
    pipeline(_, "host")


def capture(increment):
    x, index, out = pg.asarray(X), pg.asarray(INDEX), pg.zeros(INDEX.shape)
    with pg.Stream() as stream, pg.Stream() as side, pg.TilingPipeline(stream=stream) as pipe:
        with stream.capture() as graph:
            rows = pg.gather(pipe.abs(x), 0, index, stream=stream)
            side.wait_stream(stream)
            increment(out, rows, out.size, blocks=1, stream=side)
            stream.wait_stream(side)
        with graph:
            with paused(stream):
                graph.launch(stream)
                graph.launch(side)
            assert_array_equal(out.numpy(), abs(X)[ROWS] + 1)


def long_queue(_):
    """Long enough for fences."""
    x, y, event = pg.asarray(X), pg.zeros(X.shape), pg.Event()
    with pg.Stream() as stream:
        with paused(stream):
            for _ in range(520):
                event.record(stream)
        x.copy_to(y, stream=stream)
    assert_array_equal(y.numpy(), X)


def second_device(_):
    with pg.Stream(device=1) as stream:
        x = pg.asarray(pg.asarray(X), device=1)
        result = pg.gather(x, 0, INDEX, stream=stream)
        result.__dlpack__(stream=0)
        x.device.synchronize()
        assert_array_equal(pg.from_dlpack(result).numpy(), X[ROWS])


def observed(_):
    start, end = pg.Event(True), pg.Event(True)
    with pg.Stream() as stream, pg.trace():
        start.record(stream)
        result = pg.gather(pg.asarray(X), 0, INDEX, stream=stream)
        end.record(stream)
    assert start.elapsed_time(end) >= 0
    assert_array_equal(result.numpy(), X[ROWS])


def left_over():
    """What is alive once all that can be released has been."""
    for device in (0, 1):
        pg.Device(device).synchronize()
    pg.empty_cache()
    return live_objects()


def current_context():
    context = ffi.new("aclrtContext*")
    assert lib.aclrtGetCurrentContext(context) == 0
    return context[0]


def run_with_failure(program, function, number, code):
    """Return whether the failure has happened, and whether it was raised."""
    fail_call(function, number, code)
    try:
        program()
    except pg.AclError as error:
        # A function that returns a pointer has no status.
        expected = 561103 if function.startswith("aclCreate") else code
        if "the trace is incomplete" not in str(error):  # One of its own events has failed.
            assert (error.code, type(error)) == (expected, ERRORS.get(expected, pg.AclError)), error
            assert "fail_next" in str(error)
        was_raised = True
    else:
        was_raised = False
    finally:
        has_failed = cancel_failure(function) == 0
    return has_failed, was_raised


def cases(function, count, is_thorough):
    """Return which of a function's calls are to fail, and with what."""
    # A release that reports a fault may have happened, so it is not tried again.
    codes = list(ERRORS)[: -1 if any(word in function for word in RELEASES) else None]
    numbers = range(1, count + 1)
    if not is_thorough:
        return [(number, codes[number % len(codes)]) for number in {1, numbers[count // 2], count}]
    return itertools.product({*numbers[:16], *numbers[-8:]}, codes)


@pytest.mark.parametrize("is_thorough", [False, pytest.param(True, marks=pytest.mark.soak)])
@pytest.mark.filterwarnings("ignore:.*dropped without:RuntimeWarning")
@pytest.mark.parametrize(
    "scenario",
    [
        *(gather, repeated_gather, plan, kernel, pipeline, host_pipeline, capture),
        *(long_queue, second_device, observed),
    ],
)
def test_each_call_fails_in_turn(scenario, is_thorough, increment, runtime):
    def program():
        scenario(increment)
        pg.empty_cache()

    program()
    baseline, context = left_over(), current_context()
    counts, failed = count_calls(program), set()
    for function, count in counts.items():
        for number, code in cases(function, count, is_thorough):
            case = f"call {number} of {function} fails with {code}"
            has_failed, was_raised = run_with_failure(program, function, number, code)
            failed |= {function} if has_failed else set()
            assert was_raised or not (has_failed and function.startswith(ESSENTIAL)), case
            assert current_context() == context, case
            assert left_over() == baseline, case
            program()
    assert failed >= {function for function in counts if function.startswith(ESSENTIAL)} != set()


@pytest.mark.filterwarnings("ignore:.*(abandoned|dropped without):RuntimeWarning")
def test_each_call_of_starting_and_closing_fails_in_turn():
    def program():
        with pg.init():
            kept = pg.Stream(device=1), pg.Event()
            assert_array_equal(pg.gather(X, 0, INDEX, stream=kept[0]), X[ROWS])

    program()
    counts = count_calls(program)
    assert counts["aclrtSetDevice"] == counts["aclrtResetDevice"] == 2
    for function, count in counts.items():
        for number in {*range(1, min(count, 4) + 1), count}:
            fail_call(function, number, 507899)
            with contextlib.suppress(pg.AclError, pg.ToolkitError):
                program()
            cancel_failure(function)
            program()
            pg.init().close()
            assert not any(live_objects().values()), f"call {number} of {function}"


def test_a_kernel_launch_can_be_made_to_fail(increment, runtime):
    x, out = pg.asarray(X), pg.zeros(X.shape)
    pg.emulator.fail_next("aclrtLaunchKernel", 207000)
    with pytest.raises(pg.UnsupportedError, match="increment"):
        increment(out, x, X.size, blocks=1)
    assert not out.numpy().any()
