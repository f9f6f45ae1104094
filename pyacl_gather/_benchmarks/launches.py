"""The host's time to queue a kernel or a pipeline, against the launch of a plan."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

import pyacl_gather as pg

from .harness import Bench, Row
from .host import INDEX, TABLE, loop_of, microseconds

SOURCE = """
#include "kernel_operator.h"

struct Job { __gm__ const float* x; __gm__ float* y; uint32_t n; };

__global__ __vector__ void copy(__gm__ const float* x, __gm__ float* y, uint32_t n) {
  for (uint32_t i = 0; i < n; ++i) y[i] = x[i];
}
__global__ __vector__ void copy_job(Job job) {
  for (uint32_t i = 0; i < job.n; ++i) job.y[i] = job.x[i];
}
template <class T>
__global__ __vector__ void copy_any(__gm__ const T* x, __gm__ T* y, uint32_t n) {
  for (uint32_t i = 0; i < n; ++i) y[i] = x[i];
}
"""
PEER = "plan.launch(s)"


def calls(bench: Bench) -> Iterator[Row]:
    """Queue kernels and pipelines on 4 x 2 values. The peer is plan.launch of such a gather."""
    table, rows = TABLE - 4.5, INDEX[:, 0]
    # For each statement: its result, and how many of the peer's launches it should cost at most.
    statements = {
        PEER: (np.take_along_axis(table, INDEX, 0), None),
        "kernel(x, y, 8, blocks=1, stream=s)": (table, 2.0),
        "template(x, y, 8, blocks=1, stream=s)": (table, None),
        "of_struct({'x': x, 'y': y, 'n': 8}, blocks=1, stream=s)": (table, None),
        "pg.kernels.gather_rows(x, rows, out=y, stream=s)": (table[rows], 2.5),
        "pipe.abs(x, out=y)": (abs(table), 6.0),
    }
    for stream in bench.streams():
        module = pg.compile_source(SOURCE)
        x, y = pg.asarray(table), pg.empty(table.shape)
        with pg.TilingPipeline(stream=stream) as pipe:
            names = {
                "plan": pg.aclnn.plan("aclnnGather", x, 0, pg.asarray(INDEX), y),
                "kernel": module.kernel("copy"),
                "template": module.kernel("copy_any"),
                "of_struct": module.kernel("copy_job"),
                "pipe": pipe,
                "rows": pg.asarray(rows),
            }
            loops = {each: loop_of(each, x=x, y=y, s=stream, **names) for each in statements}
            times = microseconds(bench, loops, stream)
            for call, (expected, limit) in statements.items():
                y.copy_from(np.zeros_like(table))
                loops[call](1)
                np.testing.assert_array_equal(y.numpy(), expected, call)
                if call != PEER:
                    ours, peer = times[call], times[PEER]
                    row = {"ours_us": ours, "plan_us": peer, "ratio": ours / peer, "limit": limit}
                    yield {"call": call, **row}


SECTIONS = [calls]
