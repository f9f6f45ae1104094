"""What it costs to pass torch_npu's tensors in the place of device arrays."""

from __future__ import annotations

import importlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator

import numpy as np

import pyacl_gather as pg

from .._toolchain import cache
from .._toolchain.emulator_home import make_home, variables_for
from .._toolkit import torch_versions
from .._toolkit.loader import chosen_install
from .harness import Bench, Row
from .host import INDEX, TABLE, loop_of, microseconds
from .launches import SOURCE

_LIMIT_US = 5.0
_GATHERED = np.take_along_axis(TABLE, INDEX, 0)
#: For each statement: its result, and how many tensors it takes.
_STATEMENTS = {
    "pg.gather(x, 0, index, out=y)": (_GATHERED, 3),
    "pg.gather(x, 0, index)": (None, 2),
    "pg.gather(x, 0, exposed)": (None, 2),
    "pg.gather(x, 0, index, check_indices=False)": (None, 2),
    "pg.gather(x, 0, index, out=y, stream=s)": (_GATHERED, 3),
    "pg.aclnn.call('aclnnGather', x, 0, index, y)": (_GATHERED, 3),
    "kernel(x, y, 8, blocks=1)": (TABLE, 2),
    "kernel(x, y, 8, blocks=1, stream=s)": (TABLE, 2),
}


def arguments(bench: Bench) -> Iterator[Row]:
    """Queue calls on 4 x 2 values, as torch_npu's tensors and as device arrays."""
    if not torch_versions.installed()[1]:
        raise pg.UnsupportedError("torch_npu is not installed")
    # torch_npu needs its libraries on the search path from the start, and then keeps the device.
    install = chosen_install()
    variables = variables_for(make_home(install, cache.root())) if install.is_emulator else {}
    command = [sys.executable, "-m", __name__, *["--quick"] * bench.quick]
    child = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    if child.returncode:
        raise ChildProcessError(f"the process with torch_npu has failed:\n{child.stderr}")
    yield from json.loads(child.stdout.splitlines()[-1])


def _measure(bench: Bench) -> Iterator[Row]:
    importlib.import_module("torch_npu")
    torch, stream = importlib.import_module("torch"), pg.Stream()
    values = {"x": TABLE, "index": INDEX, "exposed": INDEX, "y": np.zeros_like(TABLE)}
    sides = {
        "tensors": {name: torch.from_numpy(each).npu() for name, each in values.items()},
        "arrays": {name: pg.asarray(each) for name, each in values.items()},
    }
    sides["arrays"]["exposed"].ptr  # noqa: B018 (now it is checked at each call, as a tensor is)
    kernel = pg.compile_source(SOURCE).kernel("copy")
    for call, (expected, count) in _STATEMENTS.items():
        loops = {side: loop_of(call, kernel=kernel, s=stream, **sides[side]) for side in sides}
        times = microseconds(bench, loops, pg.Device())
        for side, loop in loops.items():
            pg.zeros_like(TABLE, out=sides[side]["y"])
            loop(1)
            if expected is not None:
                np.testing.assert_array_equal(pg.asarray(sides[side]["y"]).numpy(), expected, call)
        each = (times["tensors"] - times["arrays"]) / count
        row = {f"{side}_us": times[side] for side in sides}
        yield {"call": call, **row, "each_tensor_us": each, "limit_us": _LIMIT_US}


SECTIONS = [arguments]

if __name__ == "__main__":
    print(json.dumps(list(_measure(Bench(quick="--quick" in sys.argv)))))
