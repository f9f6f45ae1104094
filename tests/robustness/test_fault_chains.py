"""Errors that follow from a fault have that fault as their cause."""

import weakref

import pytest

import pyacl_gather as pg
from pyacl_gather.emulator import fail_next, paused
from pyacl_gather.raw import ffi, lib

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator]


def bad_gather(stream, value=7):
    return pg.gather(pg.asarray([5.0], "f4"), 0, pg.asarray([value]), stream=stream)


def fault_of(function, *args):
    with pytest.raises(pg.DeviceFault) as caught:
        function(*args)
    return caught.value


def test_each_use_of_a_marked_array(stream):
    marked, out = bad_gather(stream), pg.zeros(1)
    with pg.Stream() as other:
        with other.capture() as graph:
            marked.copy_to(out, stream=other)
        first = fault_of(stream.synchronize)
        assert first.__cause__ is None
        with pg.TilingPipeline() as pipe:
            for use in (
                marked.numpy,
                marked.__dlpack__,
                graph.launch,
                pg.aclnn.plan("aclnnAbs", marked, out).launch,
                lambda: pg.gather(marked, 0, [0]),
                lambda: pipe.abs(marked),
            ):
                assert fault_of(use).__cause__ is first


def test_a_fault_that_nobody_has_kept_is_told_again_and_holds_no_arrays(stream):
    marked = bad_gather(stream)

    def synchronize(local):
        try:
            stream.synchronize()
        except pg.DeviceFault as fault:
            return weakref.ref(local), str(fault)

    local, message = synchronize(pg.zeros(1))
    assert local() is None
    cause = fault_of(marked.numpy).__cause__
    assert (type(cause), str(cause)) == (pg.DeviceFault, message)


def test_a_fault_after_a_reported_one_stands_alone(stream):
    old = bad_gather(stream, 7)
    first = fault_of(stream.synchronize)
    new = bad_gather(stream, 8)
    second = fault_of(stream.synchronize)
    assert second.__cause__ is None
    assert [fault_of(each.numpy).__cause__ for each in (old, new)] == [first, second]


def test_each_call_in_a_dead_context(stream):
    assert lib.aclrtSetStreamFailureMode(ffi.NULL, lib.ACL_STOP_ON_FAILURE) == 0
    x = pg.asarray([1])
    with paused(stream):
        bad_gather(stream)
    first = fault_of(stream.synchronize)
    assert first.__cause__ is None
    for use in (stream.synchronize, x.numpy, pg.Stream, lambda: pg.gather(x, 0, [0])):
        assert fault_of(use).__cause__ is first


@pytest.mark.parametrize("block", [pg.Stream, pg.TilingPipeline])
def test_a_fault_on_leaving_a_block_keeps_the_error_inside_it(block):
    with pytest.raises(pg.DeviceFault) as caught, block() as entered:
        bad_gather(getattr(entered, "aicpu_stream", entered))
        raise KeyError
    assert isinstance(caught.value.__context__, KeyError)
    assert not caught.value.__suppress_context__


def test_the_core_streams_fault_after_that_of_the_tiling_stream(stream):
    with pg.TilingPipeline(stream=stream) as pipe:
        result = pipe.abs(pg.asarray([-1], "f4"))
        fail_next("aclrtSynchronizeStream", 507018)
        first = fault_of(pipe.aicpu_stream.synchronize)
        bad_gather(stream)
        assert fault_of(pipe.synchronize).__cause__ is first
        assert fault_of(result.numpy).__cause__ is first


def test_check_indices_is_advised_only_if_a_gather_was_queued(stream, increment):
    bad_gather(stream)
    assert "check_indices=True" in str(fault_of(stream.synchronize))
    increment(pg.zeros(1), pg.zeros(1), 2**20, blocks=1, stream=stream)
    fault = fault_of(stream.synchronize)
    assert (fault.code, "check_indices" in str(fault)) == (507035, False)


@pytest.mark.dav_3510
@pytest.mark.parametrize("gather", [pg.kernels.reg_gather, pg.kernels.reg_gather_datablock])
def test_check_indices_is_advised_after_the_kernels_that_take_it(gather, stream):
    gather(pg.zeros(64, "f4"), pg.asarray([2**30], "u4"), stream=stream)
    assert "check_indices=True" in str(fault_of(stream.synchronize))
