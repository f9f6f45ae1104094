"""AI CPU kernels: their arguments, their order with a fill, and their status."""

from __future__ import annotations

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

import pyacl_gather as pg

from ..._toolkit import active_toolkit, extension
from ...compiler import build_library
from ...raw import ffi, lib
from ..cases import SOURCES, Log, needs_kernels
from .calls import ask, must, pointer


def launcher(name: str, parameters: str) -> Any:
    """Return a function of launchers.asc, with nothing of the package in between."""
    needs_kernels()
    path = build_library(SOURCES / "launchers.asc", SOURCES / "tiler.aicpu")
    toolkit = active_toolkit()
    toolkit.share_symbols()
    address = extension.lib.pg_dlsym(toolkit.open_kernels(str(path)), name.encode())
    return ffi.cast(f"void(*)({parameters}, void*, int32_t*)", address)


def _tiler() -> pg.Kernel:
    needs_kernels()
    return pg.compile(SOURCES / "tiler.aicpu", SOURCES / "tiled.asc").kernel(
        "tile", args="TilerArgs"
    )


def arguments(log: Log) -> None:
    """Whether an AI CPU kernel gets a copy of its arguments, made at the launch."""
    launch, seen = launcher("launch_tile", "void*, void*"), ffi.new("int32_t[2]")
    with pg.Device(), pg.Stream() as stream:
        inputs, out = pg.asarray([10, 20], np.int32), pg.zeros(1, np.int32)
        launch(pointer(out.ptr), pointer(inputs.ptr), pointer(stream.handle), seen)
        log.answer("status", seen[0])
        log.answer("it reads them as they were at the launch", out.numpy().tolist() == [11])
        log.answer("its writes reach the host's", bool(seen[1]))


def after_fill(log: Log) -> None:
    """How often an AI CPU kernel misses the aclrtMemsetAsync before it, in 100 rounds."""
    tiler, missed = _tiler(), 0
    with pg.Device(), pg.Stream() as stream:
        x, out = pg.zeros(16, np.int32), pg.zeros(1, np.int32)
        fields = {"tiling": out, "input": x, "status": 0}
        tiler(fields, stream=stream)  # No compiler may be started during a queued fill.
        for value in range(1, 101):
            must("aclrtMemsetAsync", pointer(x.ptr), 64, value, 64, pointer(stream.handle))
            tiler(fields, stream=stream)
            missed += int(out.numpy()[0]) != value * 0x01010101 + 1
    log.answer("missed", missed)


def failure(log: Log) -> None:
    """Which waits report an AI CPU kernel that returns 1, and whether the stream goes on."""
    tiler = _tiler()
    with pg.Device(), pg.Stream() as stream:
        x, first, second = (pg.zeros(1, np.int32) for _ in range(3))
        tiler({"tiling": first, "input": x, "status": 1}, stream=stream)
        tiler({"tiling": second, "input": x, "status": 0}, stream=stream)
        event, raw = stream.record_event(), pointer(stream.handle)
        log.answer("waiting for the stream", lib.aclrtSynchronizeStream(raw))
        log.answer("waiting for it again", lib.aclrtSynchronizeStream(raw))
        log.answer("the next kernel has run", second.numpy().tolist() == [1])
        # Only now is it known that an event behind a failure passes at all.
        if event.query() and second.numpy()[0]:
            tiler({"tiling": first, "input": x, "status": 1}, stream=stream)
            event.record(stream)
            log.answer("waiting for an event", lib.aclrtSynchronizeEvent(pointer(event.handle)))
            log.answer("for the stream after that", lib.aclrtSynchronizeStream(raw))


def polling(log: Log) -> None:
    """Whether queries alone get past a failed kernel, and another thread can fetch its fault."""
    tiler = _tiler()
    with pg.Device(), pg.Stream() as stream:
        x, out, raw = pg.zeros(1, np.int32), pg.zeros(1, np.int32), pointer(stream.handle)
        tiler({"tiling": out, "input": x, "status": 0}, stream=stream)
        stream.synchronize()  # The first launch loads the kernel.
        tiler({"tiling": out, "input": x, "status": 1}, stream=stream)
        start = time.monotonic()
        while (state := ask("aclrtStreamStatus", lib.aclrtStreamQuery, raw)) == 1:
            if time.monotonic() > start + 5:
                break
        log.note(f"the queries took {time.monotonic() - start:.3f} s")
        log.answer("the last query", {0: "complete", 1: "not ready"}.get(state, state))

        def synchronize() -> int:
            with stream.device:
                return int(lib.aclrtSynchronizeStream(raw))

        with ThreadPoolExecutor(1) as pool:
            log.answer("waiting on another thread", pool.submit(synchronize).result())
        log.answer("waiting on this one after that", lib.aclrtSynchronizeStream(raw))


CASES = (arguments, after_fill, failure, polling)
