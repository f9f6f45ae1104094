"""A pipeline of the user's own two kernels, and its faults."""

import ctypes

import numpy as np
import pytest

import pyacl_gather as pg
from pyacl_gather.emulator import paused

RETURN_THREE, ASSERT, CRASH = 1, 2, 3


@pytest.fixture
def submit(own, runtime):
    tiler, struct = own.kernel("plan", args="demo::PlanArgs"), own.struct("demo::Plan")

    def launch(pipe, count, out=None, kernel="follow", **changes):
        out = pg.zeros(8, "i4") if out is None else out
        count = pg.asarray([count], "i4") if isinstance(count, int) else count
        args = {"plan": pg.TILING, "count": count, "calls": None, "addend": 1, "mode": 0, **changes}
        pipe.submit(tiler, args, own.kernel(kernel), out, pg.TILING, struct=struct, blocks=1)
        return out

    return launch


def expected(count):
    return [200 - i if i < count else 0 for i in range(8)]


def test_each_launch_gets_a_zeroed_slot_that_is_large_enough(pipe, submit):
    pipe.abs(np.ones(9, "f4"))
    results = [submit(pipe, count) for count in range(8)]
    assert [each.numpy().tolist() for each in results] == list(map(expected, range(8)))


def test_the_tiling_and_the_tilers_writes_are_the_same_in_both_modes(pipe, submit):
    count, calls = pg.asarray([0, 3], "i4")[1:], pg.asarray([10, 20], "i4")
    for _ in range(3):
        submit(pipe, count, calls=calls[1:], addend=-4)
    tiling = pipe.last_tiling()
    assert (tiling["count"], tiling["addend"], tiling["source"]) == (3, -4, count.ptr)
    assert tiling["table"].tolist() == list(range(200))
    assert calls.numpy().tolist() == [10, 23]


def test_a_record_can_hold_the_marker(own, pipe):
    count, out = pg.asarray([2], "i4"), pg.zeros(8, "i4")
    record = np.zeros((), own.struct("demo::PlanArgs"))
    record["plan"], record["count"], record["addend"] = pg.TILING, count.ptr, 1
    tiler, struct = own.kernel("plan", args="demo::PlanArgs"), own.struct("demo::Plan")
    pipe.submit(tiler, record, own.kernel("follow"), out, pg.TILING, struct=struct, blocks=1)
    assert out.numpy().tolist() == expected(2)


def test_a_tiler_can_read_the_result_of_the_launch_before(pipe, submit):
    first = submit(pipe, 1, addend=-195)
    assert submit(pipe, first[:1]).numpy().tolist() == expected(4)


@pytest.mark.emulator
def test_an_array_that_both_kernels_only_read_keeps_the_overlap(stream, submit):
    count = pg.zeros(1, "i4")
    with pg.TilingPipeline(depth=3, stream=stream) as pipe:
        with paused(pipe.aicpu_stream), paused(stream):
            count.copy_from([2], stream=stream)
            submit(pipe, count)
        with paused(stream):
            results = [submit(pipe, count) for _ in range(2)]
            pipe.aicpu_stream.synchronize(timeout=10)
    assert [each.numpy().tolist() for each in results] == [expected(2)] * 2


@pytest.mark.emulator
@pytest.mark.parametrize("mode", [RETURN_THREE, ASSERT])
@pytest.mark.parametrize(
    "wait",
    [
        lambda pipe, out: pipe.synchronize(),
        lambda pipe, out: pipe.core_stream.synchronize(),
        lambda pipe, out: pipe.aicpu_stream.synchronize(),
        lambda pipe, out: pipe.device.synchronize(),
        lambda pipe, out: pipe.last_tiling(),
        lambda pipe, out: out.numpy(),
    ],
    ids=["pipeline", "core", "aicpu", "device", "last_tiling", "numpy"],
)
def test_a_failed_tiler_is_reported_once_and_marks_the_output(pipe, submit, wait, mode):
    earlier = submit(pipe, 3)
    pipe.synchronize()
    out = submit(pipe, 5, mode=mode)
    with pytest.raises(pg.DeviceFault, match="plan, queued at test_pipeline_submit") as caught:
        wait(pipe, out)
    assert caught.value.code == 507018
    pipe.synchronize()
    for read in (out.numpy, lambda: submit(pipe, out[:1])):
        with pytest.raises(pg.DeviceFault, match="Overwrite all of it"):
            read()
    assert earlier.numpy().tolist() == expected(3)
    assert submit(pipe, 8, out).numpy().tolist() == expected(8)


@pytest.mark.emulator
def test_the_kernel_behind_a_crashed_tiler_sees_zeros(stream, submit):
    with pg.TilingPipeline(depth=1, stream=stream) as pipe:
        submit(pipe, 8)
        out, copy = submit(pipe, 8, mode=CRASH), pg.pinned_empty(8, "i4")
        out.copy_to(copy, stream=stream)
        with pytest.raises(pg.DeviceFault, match="507018"):
            pipe.synchronize()
        assert not copy.any()


@pytest.mark.emulator
def test_the_tilers_fault_comes_before_the_one_that_follows_from_it(pipe, submit):
    submit(pipe, 5, kernel="careless", mode=RETURN_THREE)
    with pytest.raises(pg.DeviceFault, match="failed too, with 507035") as caught:
        pipe.synchronize()
    assert caught.value.code == 507018
    assert submit(pipe, 5, kernel="careless").numpy()[0] == 20


@pytest.mark.emulator
def test_a_core_kernels_own_fault_is_reported_and_closing_raises(pipe, submit):
    submit(pipe, 0, kernel="careless")
    with pytest.raises(pg.DeviceFault, match="507035"):
        pipe.synchronize()
    submit(pipe, 1, mode=RETURN_THREE)
    with pytest.raises(pg.DeviceFault, match="507018"):
        pipe.close()
    assert pipe.is_closed
    assert pipe.aicpu_stream.is_closed


@pytest.mark.two_devices
def test_mistakes_are_refused_before_anything_runs(own, pipe, submit):
    tiler, kernel = own.kernel("plan", args="demo::PlanArgs"), own.kernel("follow")
    out, calls = pg.zeros(8, "i4"), pg.zeros(1, "i4")
    args = {"plan": pg.TILING, "count": out[:1], "calls": calls, "addend": 1, "mode": 0}
    good = {"struct": own.struct("demo::Plan"), "blocks": 1}
    for arguments, changes, message in [
        ((kernel, args, kernel, out, pg.TILING), {}, "pass an AI CPU kernel"),
        ((tiler, args, tiler, out, pg.TILING), {}, "pass an AI core kernel"),
        ((tiler, args, kernel, out, out), {}, "follow: no argument is TILING"),
        (
            (tiler, {**args, "plan": None}, kernel, out, pg.TILING),
            {},
            "plan: no argument is TILING",
        ),
        ((tiler, {**args, "addend": pg.TILING}, kernel, out, pg.TILING), {}, "addend is TILING"),
        ((tiler, args, kernel, out), {}, "plan missing"),
        ((tiler, args, kernel, pg.zeros(8, "i4", device=1), pg.TILING), {}, "out is on device 1"),
        ((tiler, args, kernel, out, pg.TILING), {"struct": "Plan"}, "struct is 'Plan'"),
        ((tiler, args, kernel, out, pg.TILING), {"struct": "V9999999"}, "struct takes"),
        ((tiler, args, kernel, out, pg.TILING), {"blocks": 0}, "blocks is 0"),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            pipe.submit(*arguments, **{**good, **changes})
    assert calls.numpy() == 0


def test_host_tiling_refuses_memory_that_it_cannot_copy(submit):
    with pg.TilingPipeline("host") as pipe, pytest.raises(ValueError, match="bare pointer"):
        submit(pipe, ctypes.c_void_p(4096))


@pytest.mark.emulator
@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("*static_cast<volatile int*>(nullptr) = 1", "address 0,|at 0x0"),
        ("abort()", "it called abort"),
        ("__builtin_trap()", "trap instruction"),
        ("args->plan->value = deeper(args->plan->value)", "stack"),
    ],
)
def test_a_crash_in_a_tiler_is_named(pipe, tmp_path, statement, words):
    (tmp_path / "plan.h").write_text("struct Plan { int value; };\nstruct Args { Plan* plan; };\n")
    (tmp_path / "crash.aicpu").write_text(f"""
        #include <stdlib.h>
        #include "aicpu_api.h"
        #include "plan.h"
        static int deeper(int n) {{
          volatile int room[64] = {{n}};
          return n < 0 ? 0 : deeper(room[0]) + room[1];
        }}
        __global__ __aicpu__ int32_t crash(Args* args) {{ {statement}; return 0; }}
    """)
    (tmp_path / "idle.asc").write_text("""
        #include "kernel_operator.h"
        #include "plan.h"
        __global__ __vector__ void idle(GM_ADDR plan) {}
    """)
    module = pg.compile(tmp_path / "crash.aicpu", tmp_path / "idle.asc")
    tiler, kernel, struct = module.kernel("crash"), module.kernel("idle"), module.struct("Plan")
    for _ in range(2):
        pipe.submit(tiler, {"plan": pg.TILING}, kernel, pg.TILING, struct=struct, blocks=1)
        with pytest.raises(pg.DeviceFault, match=words) as caught:
            pipe.synchronize()
        assert caught.value.code == 507018
