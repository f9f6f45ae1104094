"""What locks, counters and the meetings of tiles order, and what they do not."""

import numpy as np
import pytest
from check_support import finds, kernel, marked_line

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.dav_3510, pytest.mark.emulator]
FILE = "atomics.asc"


def results_of(name, way, start=0, blocks=4, threads=64):
    arrays = pg.full(128, start, np.int32), pg.zeros(128, np.int32)
    kernel(FILE, name)(*arrays, way, blocks=blocks, threads=threads)
    return [each.numpy() for each in arrays]


@pytest.mark.parametrize(
    ("name", "way"),
    [("spin_lock", 1), ("spin_lock", 2), ("ticket_lock", 1)],
    ids=["a lock for each block", "after the release", "after the ticket"],
)
def test_blocks_may_store_only_under_one_lock(name, way):
    with pg.check():
        assert results_of(name, 0)[1][0] == 10
    with finds("block-race"):
        results_of(name, way)


def test_the_condition_of_a_for_loop_uses_its_atomic():
    with pg.check():
        assert results_of("last_in_a_loop", 0, start=3)[1][0] == 20


def test_a_load_may_decide_about_an_atomic_anywhere():
    with pg.check():
        assert results_of("far_peek", 0, start=1)[1][0] == 4 + 255
    with pytest.raises(pg.CheckError) as caught, pg.check():
        results_of("far_peek", 1, start=1)
    races = [each for each in caught.value.findings if each.rule == "block-race"]
    assert marked_line(FILE, "early maximum") in [each.line for each in races]


def test_a_count_of_blocks_may_be_read_but_a_sum_may_not():
    with pg.check():
        assert results_of("early_total", 0)[0].any()
    with finds("block-race") as found:
        results_of("early_total", 1)
    assert found[0].line == marked_line(FILE, "early total")


def test_a_tile_orders_only_its_own_warps():
    with pg.check():
        assert results_of("tiles", 0, blocks=1, threads=128)[0][0] == 32
    with pytest.raises(pg.CheckError) as caught, pg.check():
        results_of("tiles", 1, blocks=1, threads=128)
    races = [each.line for each in caught.value.findings if each.rule == "thread-race"]
    assert races == [marked_line(FILE, "other tile")]


def test_a_misaligned_pointer_in_a_large_table_leads_to_its_array():
    source = """
        struct [[gnu::packed]] Entry { char tag; int32_t* data; };
        __global__ void follow(const uint8_t* table) { *((const Entry*)table)->data = 7; }
    """
    follow, target = pg.compile_source(source).kernel("follow"), pg.zeros(1, np.int32)
    table = np.zeros(2 << 20, np.uint8)
    table[1:9] = np.array([target.ptr], np.uint64).view(np.uint8)
    with pg.check():
        follow(pg.asarray(table), blocks=1, threads=1)
    assert target.item() == 7
