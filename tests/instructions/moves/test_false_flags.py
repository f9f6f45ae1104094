"""Polling orders only what it waits for, and a kernel that polls in vain is named."""

import functools
import time
from pathlib import Path

import numpy as np
import pytest
import simd_support
from simd_support import A5

import pyacl_gather as pg

pytestmark = [
    pytest.mark.usefixtures("runtime"),
    pytest.mark.emulator,
    pytest.mark.parametrize("soc", [A5]),
]
FILE = Path(__file__).with_name("false_flags.asc")
launch = functools.partial(simd_support.launch, FILE)

WAYS = ["flushed", "past the cache", "through UB", "between atomics whose results are dropped"]


@pytest.mark.parametrize("how", range(len(WAYS)), ids=WAYS)
def test_blocks_that_read_and_then_write_one_value_race(soc, how):
    with pytest.raises(pg.CheckError, match="block-race"), pg.check():
        launch("add_up", np.zeros(64, "i4"), how, blocks=2)


def test_a_flag_orders_only_the_writes_before_it(soc):
    with pg.check():
        launch("hand_over", np.zeros(64, "i4"), False, blocks=2)
    with pytest.raises(pg.CheckError, match="block-race"), pg.check():
        launch("hand_over", np.zeros(64, "i4"), True, blocks=2)


def test_a_polling_loop_does_not_wait_for_vector_instructions(soc):
    with pytest.raises(pg.CheckError, match="orders V and MTE3"), pg.check():
        launch("poll_after_vector_work", np.zeros(16, "i4"))


@pytest.mark.slow
def test_a_kernel_that_only_polls_is_named_and_left_running(soc, capfd):
    module, flag, stream = pg.compile(FILE), pg.zeros(1, "i4"), pg.Stream()
    pg.Device().synchronize()
    module.kernel("await_flag")(flag, blocks=3, stream=stream)
    text, deadline = "", time.monotonic() + 30
    while "\n" not in text and time.monotonic() < deadline:
        time.sleep(0.1)
        text += capfd.readouterr().err
    assert pg.raw.lib.aclrtStreamAbort(pg.raw.ffi.cast("void *", stream.handle)) == 0
    with pytest.raises(pg.AclError, match="aborted"):
        stream.synchronize()
    assert "kernel await_flag may be in a deadlock" in text
    assert "1 poll, 2 wait at a meeting" in text
