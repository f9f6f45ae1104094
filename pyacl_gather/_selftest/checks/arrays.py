"""Copies, the array functions, streams, events and DLPack."""

from __future__ import annotations

import importlib
import importlib.util
import itertools
import os
from collections.abc import Callable
from typing import Any

import numpy as np

import pyacl_gather as pg

from ..._toolkit.discovery import EMULATOR_HOME_PREFIX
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


def expressions(log: Log) -> None:
    """Arithmetic, comparisons and reductions, also where integers wrap and on NaN."""
    with_nan = values((40, 33))
    with_nan[3, 5] = np.nan
    cases = {dtype: values((40, 33), dtype) for dtype in ("float32", "int8", "int64", "uint32")}
    functions: dict[str, Callable[[Any, Any], Any]] = {
        "x * x - 7": lambda _, x: x * x - 7,
        "x / 2.5": lambda _, x: x / 2.5,
        "where": lambda lib, x: lib.where(x[:, 0] <= x.T, x.T, 0),
        "sum": lambda _, x: x.sum(0),
        "max": lambda _, x: x.max(1),
        "argmax": lambda _, x: x.argmax(1),
    }
    for (dtype, host), (name, function) in itertools.product(cases.items(), functions.items()):
        with log.step(f"{name} of {dtype}"):
            expect(function(pg, pg.asarray(host)), function(np, host))
    with log.step("NaN"):
        x = pg.asarray(with_nan)
        expect(x.argmax(1), with_nan.argmax(1))
        require(np.isnan(x.min().item()), "the minimum has passed over NaN")
        require(pg.topk(x[3], 1)[1].item() == 5, "topk does not take NaN for the largest")
    with log.step("arange and concat"):
        expect(pg.concat([pg.arange(70), pg.arange(9, 0, -2)]), np.r_[:70, 9:0:-2])


def scatters(log: Log) -> None:
    """Sorts, scatters with repeated indices, assignment by an index, and padding."""
    host, source, rows = values((50, 16)), values((200, 16)), positions(50, 200)
    x, src, index = map(pg.asarray, (host, source, rows))
    added = host.copy()
    np.add.at(added, rows, source)
    with log.step("index_add"):
        expect(pg.index_add(x, 0, index, src), added)
    with log.step("scatter_add"):
        expect(pg.scatter_add(x, 0, index[:, None].broadcast_to(src.shape), src), added)
    with log.step("argsort and scatter"):
        order = pg.argsort(x)
        expect(ordered := pg.gather(x, 1, order), np.sort(host))
        expect(pg.scatter(pg.zeros_like(x), 1, order, ordered), host)
    with log.step("topk"):
        expect(pg.topk(x, 3)[0], np.sort(host)[:, :-4:-1])
    with log.step("fill_value"):
        expect(pg.take(x, pg.asarray([0, -1]), fill_value=0), np.array([host[0, 0], 0], host.dtype))
    with log.step("x[index] = values"):
        x[pg.asarray([-1, 7])], host[[-1, 7]] = src[:2], source[:2]
        expect(x, host)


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
    """Beside torch_npu, which starts first: its tensors and its stream, and DLPack."""
    if not importlib.util.find_spec("torch_npu"):
        raise Skip("it needs torch_npu")
    if chosen_install().is_emulator and EMULATOR_HOME_PREFIX not in os.environ.get(
        "LD_LIBRARY_PATH", ""
    ):
        raise Skip('on the emulator, torch_npu needs eval "$(pyacl-gather env)"')
    torch = importlib.import_module("torch")
    importlib.import_module("torch_npu")
    host = values((20, 13))
    tensor = torch.from_numpy(host).npu()
    with log.step("from torch, on its stream"):
        rows, stream = pg.asarray([7, 2]), torch.npu.current_stream()
        expect(pg.index_select(pg.from_dlpack(tensor), 0, rows, stream=stream), host[[7, 2]])
    with log.step("tensors as arguments, on another stream"), pg.Stream() as other:
        out = torch.empty(2, 13, dtype=tensor.dtype, device="npu")
        pg.index_select(tensor.neg(), 0, rows, out=out, stream=other)
        expect(out.cpu().numpy(), -host[[7, 2]])
    with log.step("to torch"):
        expect(torch.from_dlpack(pg.asarray(host)).cpu().numpy(), host)
    with log.step("to torch, at an unaligned address"):
        expect(torch.from_dlpack(pg.asarray(host)[1:, 2:]).neg().cpu().numpy(), -host[1:, 2:])


CASES = (copies, expressions, scatters, streams, dlpack, torch_npu)
