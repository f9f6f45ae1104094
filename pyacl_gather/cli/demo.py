"""``pyacl-gather demo``."""

from __future__ import annotations

import statistics
import time
from collections.abc import Sequence

import numpy as np

from .. import aclnn
from ..array.creation import asarray, empty
from ..runtime.device import backend
from ..runtime.streams import Stream
from .parsing import CommandParser

SUMMARY = "Gather rows of a table with aclnnGather, and compare with NumPy."

_TABLE_ROWS, _WIDTH, _PICKED_ROWS = 100_000, 128, 12_288
_LAUNCHES = 21


def run(arguments: Sequence[str]) -> int:
    """Run both stages. Fail if the result differs from NumPy's."""
    CommandParser("demo", SUMMARY, "pyacl-gather demo").parse_args(arguments)
    active = backend()
    rng = np.random.default_rng(0)
    table = rng.standard_normal((_TABLE_ROWS, _WIDTH), np.float32)
    rows = rng.integers(_TABLE_ROWS, size=_PICKED_ROWS)

    index = asarray(rows[:, None]).broadcast_to((_PICKED_ROWS, _WIDTH))
    out = empty(index.shape, table.dtype)
    seconds = []
    with Stream() as stream, aclnn.plan("aclnnGather", asarray(table), 0, index, out) as plan:
        workspace_size = plan.workspace_size
        for _ in range(_LAUNCHES):
            start = time.perf_counter()
            plan.launch(stream)
            stream.synchronize()
            seconds.append(time.perf_counter() - start)
    matches = np.array_equal(out.numpy(), table[rows])

    print(f"aclnnGather: {_PICKED_ROWS} rows of a {_TABLE_ROWS} x {_WIDTH} float32 table")
    print(f"backend:     {active.name} ({active.soc}, CANN {active.version})")
    print(f"workspace:   {workspace_size} bytes")
    print(
        f"time:        {statistics.median(seconds) * 1e3:.3f} ms on the {active.name} backend "
        f"(launch and wait, median of {_LAUNCHES})"
    )
    print(f"result:      {'matches' if matches else 'DIFFERS FROM'} NumPy")
    return 0 if matches else 1
