"""SyncAll, and the scheduler that suspends blocks and threads for it."""

import functools
from pathlib import Path

import numpy as np
import pytest
import simd_support
from numpy.testing import assert_array_equal
from simd_support import A2, A5, both_chips, compile_errors, numbers, only_2201

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
launch = functools.partial(simd_support.launch, "sync_all.asc")

HARDWARE, IN_GM, WITH_CONFIG = range(3)
CORES = {A2: 48, A5: 56}
FORMS = [(A2, HARDWARE), (A2, IN_GM), (A5, HARDWARE), (A5, IN_GM), (A5, WITH_CONFIG)]
ROUNDS = 3


def after_rounds(rows):
    for turn in range(ROUNDS):
        rows = np.roll(rows + np.roll(rows, -1, 0), turn + 1, 0)
    return rows


def run_ring(form, blocks, used=0):
    rows = numbers((used or blocks, 8), "i4")
    flags = np.zeros((blocks, 8), "i4")
    result, _ = launch("ring", rows, flags, form, ROUNDS, used, blocks=blocks)
    assert_array_equal(result, after_rounds(rows))


@pytest.mark.parametrize(("soc", "form"), FORMS)
def test_blocks_see_what_others_wrote_before_a_meeting(soc, form):
    for blocks in (1, 5, CORES[soc]):
        run_ring(form, blocks)


@pytest.mark.emulator
@pytest.mark.parametrize(("soc", "form"), FORMS)
def test_a_meeting_orders_writes_for_the_checker(soc, form):
    with pg.check():
        run_ring(form, CORES[soc])


def test_used_cores_leaves_the_other_blocks_out():
    run_ring(IN_GM, 8, used=3)


@pytest.mark.emulator
def test_a_race_after_a_meeting_is_still_found():
    with pytest.raises(pg.CheckError, match="block-race"), pg.check():
        launch("race_after_meeting", np.zeros(1, "i4"), blocks=4)


def test_a_block_may_poll_for_another_after_a_meeting():
    assert launch("poll_after_meeting", np.zeros(1, "i4"), blocks=12)[0] == 1


@pytest.mark.release_9
def test_a_graph_meets_anew_in_each_launch():
    rows = numbers((7, 8), "i4")
    on_device, flags = pg.asarray(rows), pg.zeros(8, "i4")
    ring = pg.compile(Path(__file__).with_name("sync_all.asc")).kernel("ring")
    with pg.Stream() as stream:
        with stream.capture() as graph:
            ring(on_device, flags, HARDWARE, ROUNDS, 0, blocks=7, stream=stream)
        with graph:
            graph.launch(stream=stream)
            graph.launch(stream=stream)
            stream.synchronize()
    assert_array_equal(on_device.numpy(), after_rounds(after_rounds(rows)))


MISTAKES = [
    "block 1: deadlock.* Of 8 blocks, 7 wait, 1 have returned .* in SyncAll",
    "block 5: the kernel called Trap",
    "block 0: the kernel called Trap",
    "gmWorkspace has 32 bytes, but needs 32 for each of the 8 blocks",
    "ubWorkspace has 32 bytes",
    "usedCores is 9, but must be 0 to the 8 blocks",
    "block 4: .* only the blocks below 4 may call it",
]


@pytest.mark.emulator
@pytest.mark.parametrize("which", range(len(MISTAKES)), ids=MISTAKES)
def test_a_meeting_that_cannot_happen_is_a_named_fault(which):
    with pytest.raises(pg.DeviceFault, match=MISTAKES[which]):
        launch("mistake", np.zeros(64, "i4"), which, blocks=8)


@pytest.mark.emulator
def test_a_workspace_that_is_not_zero_is_a_fault():
    flags = np.zeros(64, "i4")
    flags[16] = 3
    with pytest.raises(pg.DeviceFault, match=r"gmWorkspace\[16\] is 3. Fill the workspace"):
        launch("mistake", flags, 7, blocks=8)


@pytest.mark.emulator
@both_chips
def test_more_blocks_than_the_chip_has_cores_is_a_fault(soc):
    with pytest.raises(pg.DeviceFault, match=f"the chip has {CORES[soc]} vector cores"):
        run_ring(HARDWARE, CORES[soc] + 1)


@only_2201
def test_forms_that_the_chip_lacks_fail_to_compile():
    text = compile_errors("""
        #include "kernel_operator.h"
        using namespace AscendC;
        constexpr SyncAllConfig config = {PIPE_V, PIPE_ALL};
        __global__ __vector__ void kernel() { SyncAll<true, config>(); }
    """)
    for words in ("only on dav-3510", "must be PIPE_MTE2"):
        assert words in text


# No instruction waits in a vector function yet, so this calls the scheduler itself. The threads of
# all blocks take turns, from the last to the first.
TAKE_TURNS = """
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
using namespace AscendC;

__simt_vf__ inline void take_turns_vf(__gm__ uint32_t* turn, __gm__ uint32_t* order, uint32_t block,
                                      uint32_t blocks) {
  const uint32_t thread = block * blockDim.x + threadIdx.x;
  const uint32_t own = blocks * blockDim.x - 1 - thread;
  pyacl::wait_for({turn, own, "for its turn"});
  order[__atomic_load_n(turn, __ATOMIC_RELAXED)] = thread;
  __atomic_fetch_add(turn, 1, __ATOMIC_RELEASE);
  asc_syncthreads();
}

__global__ __vector__ void take_turns(__gm__ uint32_t* turn, __gm__ uint32_t* order) {
  asc_vf_call<take_turns_vf>(dim3(70), turn, order, GetBlockIdx(), GetBlockNum());
}
"""


def take_turns(blocks):
    order = pg.zeros(70 * blocks, "u4")
    pg.compile_source(TAKE_TURNS).kernel("take_turns")(pg.zeros(1, "u4"), order, blocks=blocks)
    return order.numpy()


@pytest.mark.emulator
@pytest.mark.parametrize("soc", [A5])
def test_threads_wait_for_other_warps_and_blocks(soc):
    assert_array_equal(take_turns(5), np.arange(350)[::-1])


@pytest.mark.emulator
@pytest.mark.parametrize("soc", [A5])
def test_waiting_for_a_block_that_finds_no_core_is_a_fault(soc):
    words = "block 0, thread 0: deadlock.* find no free core.* for its turn"
    with pytest.raises(pg.DeviceFault, match=words):
        take_turns(500)
