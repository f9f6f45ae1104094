"""Pipes, UB buffers and copies under the checker."""

import numpy as np
import pytest
from check_support import A2, A5, finds, kernel, marked_line
from numpy.testing import assert_array_equal

import pyacl_gather as pg

pytestmark = [
    pytest.mark.usefixtures("runtime"),
    pytest.mark.parametrize("soc", [A2, A5]),
    pytest.mark.emulator,
]
FILE = "simd_bugs.asc"
VALUES = np.arange(-64, 64, dtype=np.float32)


def launch(name, *arguments, blocks=1):
    kernel(FILE, name)(*arguments, blocks=blocks)


def result_of(name, *arguments):
    y = pg.zeros(128)
    launch(name, pg.asarray(VALUES), y, *arguments)
    return y.numpy()


def test_correct_kernels_pass_and_compute_as_ever():
    with pg.check():
        assert_array_equal(result_of("flags", 0), 2 * abs(VALUES))
        assert_array_equal(result_of("relay", 0), VALUES)
        assert_array_equal(result_of("scalars", 0)[8:16], VALUES[0] + VALUES[:8])
        assert_array_equal(result_of("same_pipe", 0)[:64], 2 * abs(VALUES[:64]))
        launch("neighbours", 0)
        launch("unpaired", 1, 1)


@pytest.mark.parametrize(
    ("way", "event"), [(1, "MTE2_V"), (2, "V_MTE2"), (3, "V_MTE3"), (4, "MTE3_V")]
)
def test_each_missing_flag_is_named(way, event):
    with pytest.raises(pg.CheckError) as caught, pg.check():
        result_of("flags", way)
    assert {finding.rule for finding in caught.value.findings} == {"pipe-hazard"}
    assert f"HardEvent::{event} between them" in str(caught.value)


def test_a_hazard_names_both_accesses():
    with finds("pipe-hazard") as found:
        result_of("flags", 1)
    copy, compute = marked_line(FILE, "copy in"), marked_line(FILE, "abs")
    assert f"MTE2 write by DataCopy: kernel flags at {FILE}:{copy}, block 0" in found[0].message
    assert f"V read by Abs: kernel flags at {FILE}:{compute}, block 0" in found[0].message
    assert "bytes [0, 256) of a UB tensor" in found[0].message
    assert (found[0].line, found[0].count) == (compute, 2)


def test_a_queue_orders_only_its_own_pipes():
    with finds("pipe-hazard", "pipe-hazard"):
        result_of("relay", 1)


def test_the_compiler_does_not_order_a_raw_scalar():
    with finds("pipe-hazard") as found:
        result_of("scalars", 1)
    assert "S read by a raw pointer" in found[0].message


@pytest.mark.parametrize("way", [1, 2])
def test_one_pipe_needs_a_barrier_in_the_c_api(way):
    with finds("pipe-hazard"):
        result_of("same_pipe", way)


@pytest.mark.parametrize(
    ("sets", "waits", "text"),
    [(1, 0, "is left set"), (2, 1, "is set again"), (0, 1, "is awaited, but was not set")],
)
def test_flags_come_in_pairs(sets, waits, text):
    with finds("pipe-hazard") as found:
        launch("unpaired", sets, waits)
    assert f"flag V_MTE3 with id 1 {text}" in found[0].message
    assert found[0].line == marked_line(FILE, "unpaired set") + (sets == 0)


@pytest.mark.parametrize(
    ("way", "span"),
    list(enumerate(["[0, 68)", "[64, 68)", "[64, 96)", "[64, 96)", "[64, 68)", "[64, 96)"], 1)),
)
def test_the_next_ub_buffer_is_out_of_bounds(way, span):
    with finds("out-of-bounds") as found:
        launch("neighbours", way)
    assert f"bytes {span} of a UB buffer of 64 bytes" in found[0].message


def test_an_offset_that_leaves_ub_is_a_finding_as_well_as_a_fault():
    with finds("out-of-bounds") as found:
        launch("neighbours", 7)
    assert f"SetValue writes bytes [{4 * (2**32 - 1) - 64}, " in found[0].message


def test_a_tensor_without_memory_is_only_a_fault():
    with pytest.raises(pg.DeviceFault, match="SetValue needs an address in UB"), pg.check():
        launch("neighbours", 8)


def test_a_scalar_may_use_the_rounding_of_a_buffer_only_after_asking_for_its_size():
    with pg.check():
        launch("rounded", 0)
        launch("rounded", 1)
    with finds("out-of-bounds") as found:
        launch("rounded", 2)
    assert "SetValue writes bytes [40, 44) of a UB buffer of 40 bytes" in found[0].message


def test_a_copy_past_the_array_is_out_of_bounds():
    with finds("out-of-bounds") as found:
        launch("one_tile_each", pg.empty(15), 8, blocks=2)
    assert "writes bytes [32, 64) of y, an array of 60 bytes" in found[0].message


def test_a_scalar_load_of_unwritten_ub_is_found():
    with finds("uninitialized-read"):
        result_of("scalars", 2)


@pytest.mark.parametrize("way", [0, 1, 2, 3])
def test_operations_pass_definedness_on(way):
    with pg.check():
        result_of("whole_tile", 24, 24, way)
        launch("whole_tile", pg.asarray(VALUES), pg.empty(64), 24, 64, way)
    with finds("uninitialized-read") as found:
        result_of("whole_tile", 24, 64, way)
    assert "40 of 128 never written, first at 24" in found[0].message
    assert found[0].kernel == "whole_tile"


def test_a_truncated_copy_is_found_with_what_it_leaves_unwritten():
    with finds("truncated-copy", "uninitialized-read") as found:
        result_of("whole_tile", 10, 16, 0)
    assert "DataCopy of 40 bytes" in found[0].message
    assert "drops bytes [32, 40)" in found[0].message


@pytest.mark.parametrize("way", [0, 1])
def test_scalars_of_two_blocks_need_separate_cache_lines(way):
    with pg.check():
        launch("one_scalar_each", pg.empty(64), 16, way, blocks=4)
    with finds("block-race") as found:
        launch("one_scalar_each", pg.empty(64), 15, way, blocks=4)
    assert "blocks 0 and 1 store scalars into one cache line, bytes [0, 64)" in found[0].message


def test_copies_may_share_a_cache_line_but_no_byte():
    with pg.check():
        launch("one_tile_each", pg.empty(64), 8, blocks=8)
    with finds("block-race") as found:
        launch("one_tile_each", pg.empty(64), 7, blocks=8)
    assert "blocks 0 and 1 both write bytes [28, 32)" in found[0].message
