"""aclnnCast, aclnnMaxDim and aclnnMinDim as known operators: in calls, plans, graphs and checks."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather.raw import lib

pytestmark = pytest.mark.usefixtures("runtime")
both = pytest.mark.parametrize("name", ["aclnnMaxDim", "aclnnMinDim"])


def numbers(shape, seed=0, dtype="i8"):
    return np.random.default_rng(seed).integers(-(10**6), 10**6, shape).astype(dtype)


def extremes(name, x):
    return [x.max(0), x.argmax(0)] if name == "aclnnMaxDim" else [x.min(0), x.argmin(0)]


def queue_bounds(x, wide, bounds, stream=None):
    pg.aclnn.call("aclnnCast", x, lib.ACL_INT64, wide, stream=stream)
    pg.aclnn.call("aclnnMaxDim", wide, 0, False, bounds[0], bounds[1], stream=stream)
    pg.aclnn.call("aclnnMinDim", wide, 0, False, bounds[2], bounds[3], stream=stream)


def bounds_of(x):
    return extremes("aclnnMaxDim", x) + extremes("aclnnMinDim", x)


def test_repeated_calls_follow_their_strided_arrays():
    kept = []
    for seed in range(40):
        x = numbers((3, 50), seed, "i4")
        kept.append(arrays := (pg.asarray(x).T, pg.empty((50, 3), "i8"), pg.empty((4, 3), "i8")))
        queue_bounds(*arrays)
        assert_array_equal(arrays[-1].numpy(), bounds_of(x.T))


@both
def test_calls_that_differ_only_in_dim_are_told_apart(name):
    x, results = numbers((4, 4)), pg.empty((2, 4), "i8")
    on_device = pg.asarray(x)
    for dim in [0, 1] * 20:
        pg.aclnn.call(name, on_device, dim, False, results[0], results[1])
        assert_array_equal(results.numpy(), extremes(name, x.T if dim else x))


@both
def test_a_plan_rebinds_its_input_and_both_outputs(name):
    hosts = [numbers((9, 2), seed) for seed in range(2)]
    old, new = ([pg.asarray(x), pg.empty(2, "i8"), pg.empty(2, "i4")] for x in hosts)
    with pg.aclnn.plan(name, old[0], 0, False, *old[1:]) as plan:
        plan.launch()
        plan.rebind(self=new[0], out=new[1], indices=new[2])
        plan.launch()
    for x, arrays in zip(hosts, (old, new), strict=True):
        assert_array_equal([each.numpy() for each in arrays[1:]], extremes(name, x))


@pytest.mark.release_9
@pytest.mark.parametrize("rows", [5, 70_000])
def test_each_replay_of_a_graph_starts_afresh(stream, rows):
    x, wide, bounds = pg.empty((rows, 2), "i4"), pg.empty((rows, 2), "i8"), pg.empty((4, 2), "i8")
    with stream.capture() as graph:
        queue_bounds(x, wide, bounds, stream)
    with graph:
        for replay in range(20):
            x.copy_from(values := numbers(x.shape, replay, "i4") >> replay)
            graph.launch(stream)
            assert_array_equal(bounds.numpy(), bounds_of(values))


@both
def test_the_outputs_may_overlap_neither_each_other_nor_the_input(name):
    x, room = pg.asarray(numbers((3, 2))), pg.empty(3, "i8")
    for outputs, reason in [
        ((room[:2], room[:2]), "out overlaps indices"),
        ((room[:2], room[1:]), "out overlaps indices"),
        ((x[0], room[:2]), "out overlaps self"),
        ((room[:2], x[0]), "indices overlaps self"),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match=reason):
            pg.aclnn.call(name, x, 0, False, *outputs)


def test_a_cast_may_be_in_place_but_not_shifted():
    x = pg.asarray(values := numbers(6))
    pg.aclnn.call("aclnnCast", x, np.int64, x)
    assert_array_equal(x.numpy(), values)
    with pytest.raises(pg.InvalidArgumentError, match="out overlaps self"):
        pg.aclnn.call("aclnnCast", x[:5], np.int64, x[1:])


@pytest.mark.emulator
@both
def test_a_read_of_either_output_waits_but_one_of_the_input_does_not(name, stream):
    values = numbers((5, 2))
    x = pg.asarray(values)
    for which in 0, 1:
        outputs = pg.empty(2, "i8"), pg.empty(2, "i8")
        with pg.emulator.paused(stream):
            pg.aclnn.call(name, x, 0, False, *outputs, stream=stream)
            assert_array_equal(x.numpy(), values)
        with pg.check():
            pg.aclnn.call(name, x, 0, False, *outputs, stream=stream)
            assert_array_equal(outputs[which].numpy(), extremes(name, values)[which])


@pytest.mark.emulator
@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("output", range(4))
def test_the_checker_passes_definedness_on_column_by_column(step, output):
    values = numbers((100, 3), dtype="i4")
    with pytest.raises(pg.CheckError) as caught, pg.check():
        x, bounds = pg.empty((100, 3 * step), "i4")[:, ::step], pg.empty((4, 3), "i8")
        x[:, :2].copy_from(values[:, :2])
        x[:99].copy_from(values[:99])
        queue_bounds(x, pg.empty(x.shape, "i8"), bounds)
        bounds[output].numpy()
    (finding,) = caught.value.findings
    assert (
        f"uninitialized-read: 1 of 3 never written, first at {3 * output + 2}," in finding.message
    )


@pytest.mark.emulator
@pytest.mark.parametrize("step", [1, 2])
def test_the_checker_finds_nothing_in_gaps_that_are_not_read(step):
    values = numbers((100, 3), dtype="i4")
    with pg.check():
        x, wide = (pg.empty((100, 3 * step), dtype)[:, ::step] for dtype in ("i4", "i8"))
        x.copy_from(values)
        queue_bounds(x, wide, bounds := pg.empty((4, 3), "i8"))
        assert_array_equal(bounds.numpy(), bounds_of(values))
