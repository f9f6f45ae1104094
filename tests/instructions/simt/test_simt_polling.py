"""Threads, scalar code and blocks that wait for each other by polling."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from simd_support import launch

import pyacl_gather as pg

pytestmark = [pytest.mark.dav_3510, pytest.mark.emulator]

FILE = Path(__file__).with_name("polling.asc")


def line_of(comment):
    lines = FILE.read_text().splitlines()
    return 1 + next(at for at, line in enumerate(lines) if line.endswith(f"// {comment}"))


@pytest.fixture(params=["plain", "checked"])
def run(request):
    def run(name, *arguments, **options):
        if request.param == "plain":
            return launch(FILE, name, *arguments, **options)
        with pg.check():
            return launch(FILE, name, *arguments, **options)

    return run


def test_scalar_code_and_a_vector_function_take_turns(run):
    (out,) = run("ping_pong", np.zeros((3, 32), "i4"), 32, blocks=3)
    assert_array_equal(out, np.tile(64 * np.arange(1, 33).cumsum(), (3, 1)))


@pytest.mark.parametrize("how", [0, 1])
def test_later_work_waits_for_a_function_that_was_left_running(run, how):
    (out,) = run("ordered", np.zeros(64, "i4"), how, dynamic_ub=1024)
    assert_array_equal(out, np.arange(64) + 7 + 100 * how)


def test_a_function_that_nothing_can_release_is_a_deadlock():
    with pytest.raises(pg.DeviceFault, match=rf"thread 0: deadlock.*asc:{line_of('told')} waits"):
        launch(FILE, "ordered", np.zeros(64, "i4"), 2, dynamic_ub=1024)


def test_scalar_code_may_poll_a_function_that_has_ended(run):
    assert run("await_function", np.zeros(1, "i4"), 5, True)[0] == 5


def test_scalar_code_that_polls_in_vain_is_a_deadlock():
    with pytest.raises(pg.DeviceFault, match=rf"deadlock.*asc:{line_of('awaited')} waits"):
        launch(FILE, "await_function", np.zeros(1, "i4"), 0, True)


def test_a_read_that_neither_polls_nor_waits_is_a_hazard():
    with pytest.raises(pg.CheckError, match="orders V and S"), pg.check():
        launch(FILE, "await_function", np.zeros(1, "i4"), 5, False)


def test_threads_wait_for_later_warps_and_for_blocks_that_have_not_started(run):
    _, out = run("in_reverse", np.zeros(1, "i4"), np.zeros((36, 32), "i4"), blocks=12)
    assert_array_equal(out, np.arange(36)[::-1, None].repeat(32, 1))


def test_the_lanes_of_a_polling_loop_keep_in_step(run):
    assert_array_equal(run("batches", np.zeros(2048, "i4"), 2048)[0], 1)


def test_a_fence_comes_after_the_stores_of_the_whole_warp(run):
    assert_array_equal(run("fenced", np.zeros(32, "i4"))[0], np.arange(32)[::-1])


def test_a_long_loop_keeps_its_warp_together(run):
    assert_array_equal(run("walk", np.zeros(32, "i4"))[0], 3000 * np.arange(32)[::-1])


def test_a_failed_assertion_keeps_the_output_of_other_threads_and_blocks(capfd):
    with pytest.raises(pg.DeviceFault, match="block 0, thread 1: assertion"):
        launch(FILE, "asserting", blocks=5)
    expected = [f"{block}.{thread}" for block in range(5) for thread in range(3)]
    assert capfd.readouterr().out.split() == expected
