"""Raw pointers, barriers and blocks under the checker."""

import ctypes

import numpy as np
import pytest
from check_support import finds, kernel, marked_line
from numpy.testing import assert_allclose, assert_array_equal

import pyacl_gather as pg
from pyacl_gather.raw import ffi, lib

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.dav_3510, pytest.mark.emulator]
FILE = "simt_bugs.asc"


def launch(name, *arguments, blocks=1, threads=1, **options):
    kernel(FILE, name)(*arguments, blocks=blocks, threads=threads, **options)


def ints(count):
    return pg.empty(count, np.int32)


def test_a_finding_names_every_part_also_for_an_array_and_a_module_from_before():
    out = ints(63)
    launch("iota", out, 0)
    with finds("out-of-bounds") as found:
        launch("iota", out, 0, blocks=2, threads=32)
    (finding,) = found
    line = marked_line(FILE, "iota")
    assert (finding.kernel, finding.line, finding.block, finding.thread) == ("iota", line, 1, 31)
    assert finding.file.endswith(FILE)
    assert "writes bytes [252, 256) of out, an array of 252 bytes" in finding.message
    assert f"kernel iota at {FILE}:{line}, block 1, thread 31, queued at" in finding.message
    assert "remedy: " in finding.message


@pytest.mark.parametrize("offset", [-1, 128, 5000, 1 << 34, 1 << 50, -(1 << 44)])
def test_a_stray_access_is_found_whether_or_not_it_faults(offset):
    with finds("out-of-bounds") as found:
        launch("copy", pg.zeros(128, np.int32), ints(1), offset)
    assert found[0].line == marked_line(FILE, "copy's load")


def test_a_fault_inside_the_block_becomes_the_cause():
    with pytest.raises(pg.CheckError) as caught, pg.check():
        launch("iota", ints(128), 1 << 20)
        pg.Device().synchronize()
    assert isinstance(caught.value.__cause__, pg.DeviceFault)


def test_landing_in_a_neighbour_is_out_of_bounds():
    first, second = ints(128), ints(128)
    with finds("out-of-bounds"):
        launch("iota", first, (second.ptr - first.ptr) // 4)


def test_a_view_ends_where_it_ends():
    whole = pg.zeros(64, np.int32)
    with pg.check():
        launch("iota", whole[16:32], 0, threads=16)
    with finds("out-of-bounds") as found:
        launch("iota", whole[16:32], 1, threads=16)
    assert "bytes [64, 68) of out, a view of 64 bytes" in found[0].message


def test_the_gap_between_two_views_belongs_to_neither():
    whole = pg.zeros(64, np.int32)
    with pg.check():
        launch("copy", whole[:16], whole[32:], 0, threads=16)
        launch("copy", whole[:16], whole[8:], 8, threads=16)
    with finds("out-of-bounds") as found:
        launch("copy", whole[:16], whole[32:], 1, threads=16)
    assert "reads bytes [64, 68) of src, a view of 64 bytes" in found[0].message


def test_host_memory_is_out_of_bounds():
    host = np.zeros(1, np.int32)
    with finds("out-of-bounds") as found:
        launch("through_struct", {"address": host.ctypes.data})
    assert found[0].line == marked_line(FILE, "hidden store")
    assert f"writes 4 bytes at {host.ctypes.data:#x}, which is not device memory" in str(found[0])


def test_what_the_math_library_stores_is_seen():
    with pg.check():
        out, exponents = pg.empty(3), ints(2)
        launch("split", out, exponents, 1)
        assert_allclose(out.numpy(), [np.sin(1), np.cos(1), 0], rtol=1e-6)
        assert_array_equal(exponents.numpy(), [0, 0])
    with finds("out-of-bounds", "out-of-bounds"):
        launch("split", pg.empty(2), ints(1), 1)


def test_a_refused_call_leaves_no_argument_to_the_next():
    out = ints(8)
    with pg.Device(0), finds("out-of-bounds") as found:
        start, kind = ffi.cast("char*", out.ptr), lib.ACL_MEMCPY_DEVICE_TO_DEVICE
        assert lib.aclrtMemcpy(start, 8, start + 4, 8, kind) != 0  # They overlap.
        lib.aclGetRecentErrMsg()
        launch("iota", out, 8)
    assert " of out, an array" in found[0].message


def test_repeats_are_folded_into_the_first():
    with finds("out-of-bounds") as found:
        for _ in range(3):
            launch("iota", ints(40), 0, blocks=4, threads=32)
    assert (found[0].count, found[0].block, found[0].thread) == (3 * 88, 1, 8)
    assert "seen 264 times" in found[0].message


def test_memory_behind_a_pointer_table_is_the_kernels_own_and_has_bounds():
    with pg.check():
        target = ints(8)
        table = pg.asarray(np.array([target.ptr], np.uint64))
        launch("through_table", table, threads=8)
        pg.Device().synchronize()
        assert_array_equal(target.numpy(), np.full(8, 7))
    with finds("out-of-bounds"):
        launch("through_table", table, threads=9)


def test_pointers_in_packed_structs_count():
    with pg.check():
        first, second = ints(1), ints(1)
        stored = np.array([(6, second.ptr)], "i1,u8").view("u1")
        launch("through_packed", {"value": 5, "out": first}, pg.asarray(stored))
        pg.Device().synchronize()
        assert (first.numpy(), second.numpy()) == (5, 6)


def test_a_stale_address_is_a_use_after_free():
    gone = ints(8)
    address = ctypes.c_void_p(gone.ptr)
    del gone
    with finds("use-after-free"):
        launch("iota", address, 0)


def test_a_load_of_unwritten_memory_is_found():
    with finds("uninitialized-read") as found:
        src = ints(32)
        launch("iota", src, 0, threads=20)
        launch("copy", src, ints(32), 0, threads=32)
    assert (found[0].thread, found[0].count) == (20, 12)
    assert "bytes [80, 84) of src" in found[0].message


def test_stores_of_classes_and_memcpy_count_as_writes_and_pass_definedness_on():
    values = np.arange(1, 33, dtype=np.float16)
    with finds("uninitialized-read") as found:
        doubled, moved = pg.empty(40, np.float16), pg.empty(40, np.float16)
        launch("twice", pg.asarray(values), doubled, threads=32)
        launch("move_bytes", moved, doubled, 80)
        assert_array_equal(moved[:32].numpy(), 2 * values)
        moved.numpy()
    assert "8 of 40 never written, first at 32" in found[0].message
    assert found[0].kernel == "move_bytes"


def test_the_padding_of_a_struct_is_no_finding():
    with pg.check():
        record, out = pg.empty(8, np.uint8), ints(1)
        launch("make_struct", record)
        launch("use_struct", record, out)
        assert (out.numpy()[0], record.numpy()[4]) == (6, 5)


@pytest.mark.parametrize("written", [1, 2, 4])
def test_the_rest_of_a_number_is_no_padding(written):
    with finds("uninitialized-read") as found:
        number = pg.empty(8, np.uint8)
        number[:written].copy_from(np.ones(written, np.uint8))
        launch("load_long", number, pg.empty(1, np.int64))
    assert f"loads bytes [{written}, 8)" in found[0].message


def test_an_element_behind_stores_of_two_widths_is_no_padding():
    with finds("uninitialized-read") as found:
        out = ints(12)
        launch("pairs_and_tail", out, 11)
        out.numpy()
    assert "1 of 12 never written, first at 11" in found[0].message


def test_checked_and_unchecked_launches_share_the_modules_variables():
    out = ints(1)
    launch("count_launches", out)
    first = out.numpy()[0]
    with pg.check():
        launch("count_launches", out)
    launch("count_launches", out)
    assert out.numpy()[0] == first + 2


def test_shared_arrays_have_bounds_and_start_unwritten():
    out = ints(32)
    with pg.check():
        launch("shared_arrays", out, 0, 0, threads=32)
    assert_array_equal(out.numpy(), np.full(32, 3))
    with finds("out-of-bounds", "uninitialized-read") as found:
        launch("shared_arrays", out, 1, 0, threads=32)
    assert (found[0].line, found[0].thread) == (marked_line(FILE, "shared store"), 31)
    assert "bytes [128, 132) of second, a __ubuf__ array of 128 bytes" in found[0].message
    assert found[1].thread == 0


def test_the_dynamic_area_ends_where_the_launch_says():
    out = ints(32)
    launch("dynamic_array", out, threads=32, dynamic_ub=128)
    for _ in range(2):
        with pg.check():
            launch("dynamic_array", out, threads=32, dynamic_ub=128)
    assert_array_equal(out.numpy(), np.arange(32)[::-1])
    with finds("out-of-bounds", "out-of-bounds"):
        launch("dynamic_array", out, threads=32, dynamic_ub=124)


def test_threads_must_take_the_same_barrier():
    with pg.check():
        launch("barriers", 0, blocks=2, threads=64)
    with finds("barrier-divergence") as found:
        launch("barriers", 1, blocks=2, threads=64)
    assert (found[0].line, found[0].thread) == (marked_line(FILE, "other barrier"), 1)
    assert f"waiting: kernel barriers at {FILE}:{marked_line(FILE, 'usual barrier')}" in str(
        found[0]
    )
    with finds("barrier-divergence"):
        launch("barriers", 2, threads=64)


@pytest.mark.parametrize(("way", "expected"), [(0, [4, 0, 0, 0]), (2, [1, 1, 1, 1])])
def test_blocks_may_use_atomics_or_parts_of_their_own(way, expected):
    with pg.check():
        counters = pg.zeros(4, np.int32)
        launch("count", counters, way, blocks=4)
        assert_array_equal(counters.numpy(), expected)


def test_a_store_that_follows_a_load_of_its_bytes_is_seen():
    with finds("block-race") as found:
        launch("count", pg.zeros(4, np.int32), 1, blocks=4)
    assert "blocks 0 and 1 both write bytes [0, 4) of counters" in found[0].message
    assert found[0].line == marked_line(FILE, "increase")


def test_an_atomic_races_with_a_plain_store_and_needs_written_memory():
    with finds("block-race"):
        launch("count", pg.zeros(4, np.int32), 3, blocks=4)
    with finds("uninitialized-read"):
        launch("count", ints(4), 0, blocks=4)


def test_an_atomic_whose_result_is_dropped_excuses_no_store():
    with finds("block-race"):
        launch("count", pg.zeros(4, np.int32), 4, blocks=4)


def test_a_block_may_wait_for_the_others_by_polling():
    with pg.check():
        launch("last_block_polls", pg.zeros(1, np.int32), blocks=4)


def test_the_last_block_may_collect_from_the_others():
    with pg.check():
        total = ints(1)
        launch("last_block_sums", ints(9), pg.zeros(1, np.int32), total, blocks=9)
        assert total.numpy()[0] == 45


def test_kernels_race_by_what_they_touch_not_by_their_parameters():
    with pg.Stream(ordered=False) as first, pg.Stream(ordered=False) as second:
        shared = pg.asarray(np.arange(64, dtype=np.int32))
        with pg.check():
            for stream in (first, second):
                launch("copy", shared, ints(8), 0, threads=8, stream=stream)
            launch("iota", shared, 8, threads=8, stream=first)
            launch("iota", shared, 16, threads=8, stream=second)
        with finds("stream-race") as found:
            launch("iota", shared, 8, threads=8, stream=first)
            launch("copy", shared, ints(8), 13, threads=8, stream=second)
    assert "bytes [52, 64)" in found[0].message
    assert f"write: kernel iota at {FILE}:{marked_line(FILE, 'iota')}, block 0, thread 5" in str(
        found[0]
    )
    assert (found[0].kernel, found[0].thread) == ("copy", 0)
