"""Each warning names the line of its fault, and is silent once that is mended."""

import re

import pytest
from profile_support import SLOW, cores, exps, kernel, profiled, row_gather

import pyacl_gather as pg

pytestmark = [pytest.mark.emulator, pytest.mark.usefixtures("runtime")]
simt = pytest.mark.dav_3510


def marked_line(file, words):
    lines = enumerate((SLOW / file).read_text().splitlines(), 1)
    [number] = [number for number, line in lines if words in line.partition("// ")[2]]
    return f"{file}:{number}"


def assert_warns(call, file, words):
    warnings = profiled(call).warnings
    assert any(each.startswith(f"{marked_line(file, words)}: {words}") for each in warnings), (
        warnings
    )


def said(call):
    return " ".join(profiled(call).warnings)


def test_a_good_vector_kernel_is_quiet():
    assert said(exps()) == ""


def test_a_tiny_launch_is_quiet():
    assert said(exps(tiles=1, tile=64, buffers=1, blocks=1)) == ""


def test_small_copies():
    assert_warns(exps(tiles=64, tile=16), "vector.asc", "small copies")


def test_one_buffer():
    assert_warns(exps(tiles=16, buffers=1, blocks=2), "vector.asc", "one buffer")
    assert "one buffer" not in said(exps(tiles=16, buffers=2, blocks=2))


def test_idle_cores():
    assert re.search(rf"vector.asc:\d+: idle cores: 2 of {cores()} cores", said(exps(32, blocks=2)))


def test_one_block_too_many():
    assert "equal shares" in said(exps(tiles=128, tile=64, blocks=cores() + 1))


def test_scalar_loops():
    x, y = pg.zeros(4096), pg.zeros(4096)
    copy, fill = kernel("vector.asc", "one_by_one"), kernel("vector.asc", "fill_ub")
    assert_warns(lambda: copy(x, y, 1024, blocks=4), "vector.asc", "scalar loop over GM")
    assert_warns(lambda: fill(8192, blocks=1), "vector.asc", "scalar loop over UB")
    assert said(lambda: fill(8, blocks=1)) == ""


@simt
def test_uncoalesced_access():
    assert_warns(row_gather("by_row", threads=128), "threads.asc", "uncoalesced")
    assert said(row_gather("by_element")) == ""


@simt
def test_low_occupancy():
    assert_warns(row_gather("by_element", threads=32), "threads.asc", "low occupancy")


@simt
def test_atomics_on_one_address():
    total, count_up = pg.zeros(1, "i4"), kernel("threads.asc", "count_up")
    words = "atomics on one address"
    assert_warns(lambda: count_up(total, 8192, blocks=8, threads=1024), "threads.asc", words)
    assert said(lambda: count_up(total, 2, blocks=1, threads=32)) == ""


@simt
def test_bank_conflicts():
    out, columns = pg.empty(1024), kernel("threads.asc", "columns")
    assert_warns(lambda: columns(out, 64, blocks=1, threads=1024), "threads.asc", "bank conflict")
    assert "bank" not in said(lambda: columns(out, 66, blocks=1, threads=1024))


@simt
def test_divergence():
    out, first = pg.empty(1024), kernel("threads.asc", "first_lanes")
    assert_warns(lambda: first(out, 2, blocks=1, threads=1024), "threads.asc", "divergence")
    assert "divergence" not in said(lambda: first(out, 32, blocks=1, threads=1024))
