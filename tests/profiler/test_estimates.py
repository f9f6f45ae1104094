"""What the estimate must show, whatever the costs have been fitted to."""

import numpy as np
import pytest
from calibration.fitting import START, fit, ordered_pairs
from calibration.measuring import Amounts
from profile_support import profiled

import pyacl_gather as pg

pytestmark = [pytest.mark.emulator, pytest.mark.no_acl_check]
on_both = pytest.mark.parametrize("soc", ["Ascend910B1", "Ascend950PR_9579"])

SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void tiles(__gm__ float* data, uint8_t buffers, int32_t count, int32_t extra,
                                 bool meets, bool shares, bool bypasses) {
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer(data + (shares ? 0 : GetBlockIdx() * count * 8192));
  if (bypasses) gm.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  pipe.InitBuffer(queue, buffers, 8192 * 4);
  for (int32_t round = 0; round < 2; ++round) {
    for (int32_t i = 0; i < count * (1 + extra * (GetBlockIdx() == round)); ++i) {
      LocalTensor<float> tile = queue.AllocTensor<float>();
      DataCopy(tile, gm[i % count * 8192], 8192);
      queue.EnQue(tile);
      tile = queue.DeQue<float>();
      for (int32_t k = 0; k < 4 * !shares; ++k) Abs(tile, tile, 8192);
      queue.FreeTensor(tile);
    }
    if (meets) SyncAll();
  }
}
"""


def estimate(blocks=1, buffers=1, count=32, extra=0, meets=False, shares=False, bypasses=False):
    tiles, data = pg.compile_source(SOURCE).kernel("tiles"), pg.zeros(blocks * count * 8192)
    arguments = data, buffers, count, extra, meets, shares, bypasses
    return profiled(lambda: tiles(*arguments, blocks=blocks))


@on_both
def test_two_buffers_hide_the_shorter_pipe(runtime):
    single, double = estimate(buffers=1), estimate(buffers=2)
    vector, copies = (single.estimated_times[f"aiv_{pipe}_time"] for pipe in ("vec", "mte2"))
    assert single.estimate_us == pytest.approx(vector + copies, rel=0.15)
    assert double.estimate_us < single.estimate_us - 0.8 * min(vector, copies)


@on_both
def test_the_slowest_block_counts_and_a_meeting_waits_for_it(runtime):
    even, uneven, met = (estimate(4, extra=n, meets=m) for n, m in [(0, 0), (4, 0), (4, 1)])
    assert uneven.estimate_us / even.estimate_us == pytest.approx(3, rel=0.15)
    assert met.estimate_us / even.estimate_us == pytest.approx(5, rel=0.15)


@on_both
def test_a_block_more_than_there_are_cores_takes_a_second_wave(runtime):
    cores = pg.Device().vector_cores
    one, two = (estimate(blocks, count=16).estimate_us for blocks in (cores, cores + 1))
    assert two > 1.6 * one


@on_both
def test_blocks_share_what_l2_holds(runtime):
    cached, bypassed = (estimate(40, 2, shares=True, bypasses=each) for each in (False, True))
    assert cached.roofline["gm_bytes"] == 32 * 8192 * 4
    assert bypassed.roofline["gm_bytes"] == 2 * 40 * 32 * 8192 * 4
    assert bypassed.estimate_us > 2 * cached.estimate_us


def test_the_fit_finds_the_costs_that_made_the_times():
    random = np.random.default_rng(0)
    costs = START * random.uniform(0.4, 2.5, START.size)
    samples = []
    for number in range(200):
        limits = random.random((2, START.size)) ** 8 / START
        amounts = Amounts(np.zeros(START.size), limits, {})
        row = {"series": number, "task_us": max(limits @ costs) / 1000, "msprof": {}}
        samples.append((row, amounts))
    np.testing.assert_allclose(fit(samples), costs, rtol=0.15)


def test_only_pairs_of_one_experiment_that_differ_are_judged():
    times = [("a", 10, 5), ("a", 12, 4), ("a", 20, 5), ("b", 90, 1)]
    results = [({"series": name, "chip": "", "task_us": us}, guess) for name, us, guess in times]
    assert [is_right for *_, is_right in ordered_pairs(results)] == [False, True]
