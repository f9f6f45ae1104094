"""What the suites share: taking turns with the peers, and a stream on each chip."""

from __future__ import annotations

import ctypes
import functools
import importlib
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import pyacl_gather as pg

from .._toolchain.host_compiler import find_compiler

Call = Callable[[], object]
#: Text and numbers by column. None stands for a peer that is absent.
Row = dict[str, str | int | float | None]
Section = Callable[["Bench"], Iterator[Row]]


class Bench:
    """The settings of one run."""

    def __init__(self, *, quick: bool) -> None:
        #: Whether to show only that everything runs, with few samples and nothing huge.
        self.quick = quick
        self.rounds = 1 if quick else 5

    @property
    def threads(self) -> int:
        """How many CPU threads the emulator works with, and so the peers too."""
        default = min(len(os.sched_getaffinity(0)), 16)
        return int(os.environ.get("PYACL_GATHER_THREADS") or default)

    @functools.cached_property
    def torch(self) -> Any:
        """The module, or None if it is not installed."""
        try:
            # The peer is the CPU. torch_npu, which torch would load, needs CANN's libraries.
            with mock.patch.dict(os.environ, TORCH_DEVICE_BACKEND_AUTOLOAD="0"):
                torch = importlib.import_module("torch")
        except ImportError:
            return None
        torch.set_num_threads(self.threads)
        return torch

    def medians(self, calls: dict[str, Call], batch: int = 1) -> dict[str, float]:
        """Return seconds per call. The contenders take turns, so that noise hits them alike."""
        samples: dict[str, list[float]] = {name: [] for name in calls}
        turn = 0.005 if self.quick else 0.1
        for _ in range(self.rounds):
            for name, call in calls.items():
                time.sleep(turn / 2)  # Lets the last contender's threads stop spinning.
                call()
                now = time.perf_counter()
                end = now + turn
                while now < end:
                    start = time.perf_counter()
                    for _ in range(batch):
                        call()
                    now = time.perf_counter()
                    samples[name].append((now - start) / batch)
        return {name: statistics.median(seconds) for name, seconds in samples.items()}

    def streams(self, *emulated_chips: str) -> Iterator[pg.Stream]:
        """Yield a stream in a fresh runtime: on each chip named, or on the one real chip."""
        with pg.init() as runtime:
            is_emulated = runtime.backend.name == "emulator"
            runtime.close()
        for soc in emulated_chips if is_emulated and emulated_chips else (None,):
            with pg.init(soc=soc), pg.Stream() as stream:
                yield stream


def compile_peer(source: str) -> ctypes.CDLL | None:
    """Build and load C++ for the host, unless this machine has no compiler."""
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "peer.so")
        options = ["-O2", "-pthread", "-shared", "-fPIC", "-xc++", "-", "-o", str(library)]
        try:
            command = [*find_compiler(is_c=False), *options]
            subprocess.run(command, input=source, text=True, capture_output=True, check=True)
        except (pg.ToolkitError, OSError, subprocess.CalledProcessError):
            return None
        return ctypes.CDLL(str(library))


def launch_and_wait(launch: Call, stream: pg.Stream) -> None:
    """Run queued work to its end."""
    launch()
    stream.synchronize()


def columns(seconds: dict[str, float], unit: str, scale: float) -> Row:
    """Return each library's time."""
    return {
        f"{name}_{unit}": seconds[name] * scale if name in seconds else None
        for name in ("ours", "torch", "numpy")
    }


def resident_kib() -> int:
    """Return this process's resident memory."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") // 1024


def settled_kib() -> int:
    """Return the resident memory, without what malloc only keeps for later."""
    getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
    return resident_kib()
