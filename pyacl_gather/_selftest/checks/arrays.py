"""Copies, streams, events and DLPack."""

from __future__ import annotations

import importlib
import importlib.util

import numpy as np

import pyacl_gather as pg

from ..._toolkit.loader import chosen_install
from ..cases import Log, Skip
from .data import expect, positions, require, values


def copies(log: Log) -> None:
    """Copies and fills: plain, strided, misaligned and queued."""
    host = values((300, 70))
    with log.step("there and back"):
        expect(pg.asarray(host), host)
    with log.step("zeros"):
        expect(pg.zeros(1001, np.int8), np.zeros(1001, np.int8))
    with log.step("reading views"):
        expect(pg.asarray(host)[3::2, 5:60].T, host[3::2, 5:60].T)
    with log.step("writing a view"):
        x, expected = pg.asarray(host), host.copy()
        expected[1::3, 1:8] = 99
        x[1::3, 1:8].copy_from(expected[1::3, 1:8])
        expect(x, expected)
    for offset in (0, 3):
        with log.step(f"queued, {offset} elements off the base"), pg.Stream() as stream:
            flat = host.ravel()
            pinned = pg.pinned_empty(flat.size - offset, flat.dtype)
            first, second = pg.asarray(flat, stream=stream), pg.empty(flat.size, flat.dtype)
            second[offset:].copy_from(first[offset:], stream=stream)
            second[offset:].copy_to(pinned, stream=stream)
            stream.synchronize()
            expect(pinned, flat[offset:])


def streams(log: Log) -> None:
    """An event orders two streams, and two events time one."""
    host, index = values((4000, 256)), positions(4000, 4000)
    x, rows = pg.asarray(host), pg.asarray(index)
    with log.step("order"), pg.Stream() as first, pg.Stream() as second:
        once = pg.index_select(x, 0, rows, stream=first)
        second.wait_event(first.record_event())
        expect(pg.index_select(once, 0, rows, stream=second), host[index][index])
    with log.step("timing"), pg.Stream() as stream:
        start = stream.record_event(pg.Event(enable_timing=True))
        pg.index_select(x, 0, rows, stream=stream)
        end = stream.record_event(pg.Event(enable_timing=True))
        pg.Device().synchronize()
        milliseconds = start.elapsed_time(end)
        require(0 < milliseconds < 60_000, f"a gather of 4 MB took {milliseconds} ms")


def dlpack(log: Log) -> None:
    """DLPack shares device memory, and copies from and to the CPU."""
    host = values((20, 13))
    with log.step("a view with an offset"):
        x = pg.asarray(host)
        shared = pg.from_dlpack(x[3:])
        require(shared.ptr == x[3:].ptr, "the array was copied")
        x.copy_from(-host)
        del x
        expect(pg.index_select(shared, 0, pg.asarray([16, 0])), -host[[19, 3]])
    with log.step("queued work"), pg.Stream() as stream:
        expect(pg.from_dlpack(pg.asarray(host, stream=stream).__dlpack__()), host)
    with log.step("from the CPU"):
        expect(pg.from_dlpack(host), host)
    with log.step("to the CPU"):
        if np.lib.NumpyVersion(np.__version__) < "2.1.0":
            raise Skip("NumPy asks for the CPU from 2.1 on")
        expect(np.from_dlpack(pg.asarray(host), device="cpu"), host)


def torch_npu(log: Log) -> None:
    """Beside torch_npu, which starts first: its stream, and DLPack in both directions."""
    if chosen_install().is_emulator or not importlib.util.find_spec("torch_npu"):
        raise Skip("it needs torch_npu, on an NPU")
    torch = importlib.import_module("torch")
    importlib.import_module("torch_npu")
    host = values((20, 13))
    tensor = torch.from_numpy(host).npu()
    with log.step("from torch, on its stream"):
        rows, stream = pg.asarray([7, 2]), torch.npu.current_stream()
        expect(pg.index_select(pg.from_dlpack(tensor), 0, rows, stream=stream), host[[7, 2]])
    with log.step("to torch"):
        expect(torch.from_dlpack(pg.asarray(host)).cpu().numpy(), host)


CASES = (copies, streams, dlpack, torch_npu)
