"""Hazards through GM on and between vector cores, and flags that the kernel does not set itself."""

import numpy as np
import pytest
from check_support import A2, A5, FOLDER, finds, kernel, marked_line
from numpy.testing import assert_array_equal

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator]
on_both = pytest.mark.parametrize("soc", [A2, A5])
on_a2 = pytest.mark.parametrize("soc", [A2])
FILE = "through_gm.asc"
X = np.arange(1, 129, dtype=np.int32)


def result_of(name, way, blocks=1):
    kernel(FILE, name)(x := pg.asarray(X), way, blocks=blocks)
    return x.numpy()


@on_both
def test_correct_kernels_pass():
    with pg.check():
        spilled = result_of("spill", 0)
        assert spilled[16:24].tolist() == X[:8].tolist() and spilled[32:40].tolist() == [7] * 8
        assert result_of("mix", 0)[16] == 101 + X[1]
        assert result_of("share_line", 16, blocks=2)[[0, 16]].tolist() == [100, 7]
        assert_array_equal(result_of("rotate", 0, blocks=4), np.roll(X, -64))
        result_of("with_queue", 0)


@on_both
@pytest.mark.parametrize(
    ("way", "mark", "event"), [(1, "overwrite", "MTE2_MTE3"), (2, "read back", "MTE3_MTE2")]
)
def test_the_copy_pipes_need_a_flag_for_gm(way, mark, event):
    with finds("pipe-hazard") as found:
        result_of("spill", way)
    assert found[0].line == marked_line(FILE, mark)
    assert "bytes [0, 32) of data" in found[0].message
    assert f"HardEvent::{event}" in found[0].message


@on_both
@pytest.mark.parametrize(
    ("way", "mark"),
    list(
        enumerate(
            [
                "copy the store in",
                "copy beside the store",
                "load the copy",
                "store beside the copy",
            ],
            1,
        )
    ),
)
def test_copies_go_past_the_scalar_cache(way, mark):
    with finds("cache-hazard") as found:
        result_of("mix", way)
    assert found[0].line == marked_line(FILE, mark)
    assert "bytes [0, 64) of data" in found[0].message


@on_a2
def test_a_small_copy_hides_no_part_of_a_larger_one():
    with pg.check():
        result_of("overlay", 24)
    for start in (0, 8, 16):
        with finds("pipe-hazard"):
            result_of("overlay", start)


@on_both
@pytest.mark.parametrize(
    ("way", "mark", "remedy"),
    [
        (1, "store under a copy", "MTE2_S"),
        (2, "second copy out", "PipeBarrier<PIPE_MTE3>"),
        (3, "load under a copy", "MTE3_S"),
    ],
)
def test_a_running_copy_keeps_its_gm(way, mark, remedy):
    with pg.check():
        assert result_of("beside_copies", 0)[[8, 32, 33]].tolist() == [113] * 3
    with finds("pipe-hazard") as found:
        result_of("beside_copies", way)
    assert found[0].line == marked_line(FILE, mark) and remedy in found[0].message


@pytest.mark.parametrize("soc", [A5])
@pytest.mark.parametrize(
    ("way", "rule", "mark"),
    [
        (1, "pipe-hazard", "thread"),
        (2, "cache-hazard", "thread"),
        (3, "pipe-hazard", "copy behind threads"),
    ],
)
def test_threads_need_flags_and_flushes_for_gm(way, rule, mark):
    def launch(way):
        kernel(FILE, "beside_threads")(x := pg.asarray(X), way, blocks=1, dynamic_ub=32)
        return x.numpy()

    with pg.check():
        assert launch(0)[[0, 16, 24]].tolist() == [8, 21, 26]
    with finds(rule) as found:
        launch(way)
    assert found[0].line == marked_line(FILE, mark)


@on_both
def test_a_scalar_store_spoils_another_blocks_copy_in_its_line():
    with finds("block-race") as found:
        result_of("share_line", 8, blocks=2)
    assert "block 0 stores a scalar and block 1 copies into one cache line" in found[0].message


@on_both
@pytest.mark.parametrize("way", [1, 2], ids=["before the write", "before the read"])
def test_each_of_two_meetings_is_needed(way):
    with finds("block-race") as found:
        result_of("rotate", way, blocks=4)
    assert "reads what block" in found[0].message


@on_a2
@pytest.mark.parametrize(
    ("way", "mark", "flag"), [(1, "set", "MTE2_V"), (2, "enqueue", "MTE2_V"), (3, "set", "V_MTE2")]
)
def test_a_literal_id_may_be_one_that_a_queue_holds(way, mark, flag):
    with finds("pipe-hazard") as found:
        result_of("with_queue", way)
    assert found[0].line == marked_line(FILE, mark)
    assert f"flag {flag} with id 0 is set both by the kernel and by a queue" in found[0].message


@on_a2
def test_without_auto_sync_the_kernel_must_sync():
    manual = pg.compile(FOLDER / FILE, options=["--cce-auto-sync=off"]).kernel("automatic")
    with pg.check():
        manual(x := pg.asarray(X), 0, blocks=1)
        assert x.numpy()[0] == result_of("automatic", 1)[0] == result_of("automatic", 2)[0] == 8
    for way, pipes in enumerate(["V and V", "V and S"], 1):
        with finds("pipe-hazard") as found:
            manual(x, way, blocks=1)
        assert f"orders {pipes}" in found[0].message
