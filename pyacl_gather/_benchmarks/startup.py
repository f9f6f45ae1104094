"""What a new process pays before its first result."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from .harness import Bench, Row

_PROGRAMS = {
    "import numpy": "import numpy",
    "import pyacl_gather": "import pyacl_gather",
    "that, and a first gather": (
        "import pyacl_gather as pg; assert pg.gather([5, 6, 7], 0, [2, 0]).tolist() == [7, 5]"
    ),
}
_TIMED = "from time import perf_counter as now; start = now(); {}; print(now() - start)"


def imports(bench: Bench) -> Iterator[Row]:
    """Import the package in a new process, with cached bytecode, against importing NumPy."""
    samples: dict[str, list[float]] = {name: [] for name in _PROGRAMS}
    with tempfile.TemporaryDirectory() as bytecode:
        variables = {**os.environ, "PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        for _ in range(1 + 3 * bench.rounds):  # The first round writes the bytecode.
            for name, program in _PROGRAMS.items():
                command = [sys.executable, "-c", _TIMED.format(program)]
                output = subprocess.check_output(command, env=variables, cwd=bytecode)
                samples[name].append(float(output))
    numpy, *ours = (statistics.median(each[1:]) * 1e3 for each in samples.values())
    for name, each in zip(list(_PROGRAMS)[1:], ours, strict=True):
        yield {"work": name, "ours_ms": each, "numpy_ms": numpy, "times_numpy": each / numpy}


SECTIONS = [imports]
