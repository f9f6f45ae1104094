"""Races between the warps of a SIMT block, and reads of what another block writes."""

import numpy as np
import pytest
from check_support import finds, kernel, marked_line
from numpy.testing import assert_array_equal
from support import run_python

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.dav_3510, pytest.mark.emulator]
FILE = "warps.asc"
X = np.arange(1, 129, dtype=np.int32)


def result_of(name, *way, blocks=1, threads=128):
    y = pg.zeros(128, np.int32)
    kernel(FILE, name)(pg.asarray(X), y, *way, blocks=blocks, threads=threads)
    return y.numpy()


def test_barriers_and_atomics_order_warps():
    with pg.check():
        assert_array_equal(result_of("mirror", 0), X[::-1] + 1)
        assert result_of("total", 0)[0] == X.sum()
        assert_array_equal(result_of("histogram", 0)[:4], np.bincount(X % 4))
        assert result_of("locked_add")[0] == X[::32].sum()


@pytest.mark.parametrize("way", [1, 2, 3], ids=["after the write", "a fence", "after the read"])
def test_a_missing_barrier_names_both_lines(way):
    with finds("thread-race") as found:
        result_of("mirror", way)
    write, read = marked_line(FILE, "fill the tile"), marked_line(FILE, "read the tile")
    assert found[0].line == read
    assert f"write: kernel mirror at {FILE}:{write}, block 0, thread" in found[0].message
    assert "of tile, a __ubuf__ array" in found[0].message


@pytest.mark.parametrize(("way", "mark"), [(1, "plain add"), (2, "plain store")])
def test_warps_that_write_one_place_race(way, mark):
    with finds("thread-race") as found:
        result_of("total", way)
    assert found[0].line == marked_line(FILE, mark)
    assert "bytes [0, 4) of sum" in found[0].message
    assert "asc_atomic_add" in found[0].message


@pytest.mark.parametrize(("way", "mark"), [(3, "wide store"), (4, "narrow load")])
def test_each_byte_counts(way, mark):
    with finds("thread-race") as found:
        result_of("total", way)
    assert found[0].line == marked_line(FILE, mark)


@pytest.mark.parametrize("way", [1, 2], ids=["zeroing", "reading out"])
def test_an_atomic_races_with_a_plain_access(way):
    with pytest.raises(pg.CheckError) as caught, pg.check():
        result_of("histogram", way)
    races = [each for each in caught.value.findings if each.rule == "thread-race"]
    assert len(races) == 1 and "atomic: kernel histogram" in races[0].message


@pytest.mark.parametrize("way", [0, 3], ids=["flag", "counter"])
def test_a_warp_may_wait_for_another(way):
    with pg.check():
        kernel(FILE, "pass_on")(y := pg.zeros(128, np.int32), way, blocks=1, threads=128)
    assert_array_equal(y.numpy(), np.roll(X - 1, -32))


@pytest.mark.parametrize("way", [1, 2], ids=["nobody waits", "data after the flag"])
def test_a_flag_orders_only_what_is_before_it_for_who_waits(way):
    with finds("thread-race"):
        kernel(FILE, "pass_on")(pg.zeros(128, np.int32), way, blocks=1, threads=128)


def test_a_load_ahead_of_a_waiting_loop_is_a_poll():
    with pg.check():
        assert result_of("broadcast", blocks=2)[:8].tolist() == [6, 0, 6, 6, 6, 6, 6, 6]


def test_equal_stores_neighbouring_bytes_and_peeks_are_no_races():
    with pg.check():
        assert result_of("harmless")[:3].tolist() == [7, X.max() + 7, 0]


def test_blocks_that_work_in_place_must_keep_to_their_part():
    with pg.check():
        assert_array_equal(result_of("shift", blocks=4, threads=32), np.roll(X, -32))
    x = pg.asarray(X)
    with finds("block-race") as found:
        kernel(FILE, "shift")(x, x, blocks=4, threads=32)
    assert found[0].line == marked_line(FILE, "read the neighbour")
    assert "block 3 reads what block 0 writes, bytes [0, 128)" in found[0].message


@pytest.mark.parametrize("count", [64, 3000, 200_000])
def test_a_race_in_gm_is_found_after_many_other_accesses(count):
    source = """
        __global__ void shift(const int32_t* x, int32_t* y, int32_t count, int32_t by) {
          int32_t sum = y[(threadIdx.x + by) % 64];
          for (int32_t i = threadIdx.x; i < count; i += 64) sum += x[i];
          if (threadIdx.x >= 32) y[threadIdx.x] = sum;
        }
    """
    shift, x = pg.compile_source(source).kernel("shift"), pg.ones(count, np.int32)
    with pg.check():
        shift(x, pg.zeros(64, np.int32), count, 0, blocks=1, threads=64)
    with finds("thread-race"):
        shift(x, pg.zeros(64, np.int32), count, 1, blocks=1, threads=64)


def test_only_counting_makes_a_block_the_last():
    def add_up(way):
        y = pg.zeros(2, np.int32)
        kernel(FILE, "last_adds")(pg.zeros(8, np.int32), y, way, blocks=8, threads=1)
        return y.numpy()[0]

    with pg.check():
        assert add_up(0) == 36
    with finds("block-race"):
        add_up(1)


COUNTS = """
__global__ void count(int32_t* y) {
  int32_t seen[SIZE];
  for (int32_t i = 0; i < SIZE; ++i) seen[i] = i;
  y[threadIdx.x] = seen[SIZE - 1 - threadIdx.x];
}
"""


def test_a_local_array_must_fit_the_stack(tmp_path):
    def last_of(size):
        count = pg.compile_source(COUNTS, defines={"SIZE": size}).kernel("count")
        count(y := pg.empty(64, np.int32), blocks=1, threads=64)
        return y.numpy()[0]

    with pg.check():
        assert last_of(256) == 255
    with finds("stack-overflow") as found:
        last_of(320)
    assert found[0].line == 3 and "1152 bytes" in found[0].message

    (config := tmp_path / "acl.json").write_text('{"StackSize": {"simt_stack_size": 1280}}')
    code = f"""
        import pyacl_gather as pg
        with pg.init(config={str(config)!r}), pg.check():
            count = pg.compile_source({COUNTS!r}, defines={{"SIZE": 320}}).kernel("count")
            count(pg.empty(64, "i4"), blocks=1, threads=64)
    """
    run_python(code)
