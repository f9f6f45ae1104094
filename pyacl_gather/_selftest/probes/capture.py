"""The rules of graph capture."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import pyacl_gather as pg

from ...raw import ffi, lib
from ..cases import Log, needs_graphs
from .calls import Abs, ask, create, describe, must, pointer


def _begin(stream: Any) -> None:
    must("aclmdlRICaptureBegin", stream, lib.ACL_MODEL_RI_CAPTURE_MODE_GLOBAL)


def _after_refusal(log: Log, call: Callable[[Any, Any], int]) -> None:
    needs_graphs()
    with pg.Device():
        x, stream, graph = pg.zeros(64), create("aclrtCreateStream"), ffi.new("void**")
        _begin(stream)
        must("aclrtMemsetAsync", pointer(x.ptr), 64, 1, 64, stream)
        log.answer("the call", call(stream, pointer(x.ptr)))
        log.answer("the end of the capture", status := lib.aclmdlRICaptureEnd(stream, graph))
        if not status:
            must("aclmdlRIDestroy", graph[0])


def refused_wait(log: Log) -> None:
    """Whether a refused synchronisation spoils a capture."""
    _after_refusal(log, lambda stream, _: lib.aclrtSynchronizeStream(stream))


def refused_fill(log: Log) -> None:
    """Whether a refused aclrtMemset spoils a capture."""
    _after_refusal(log, lambda _, memory: lib.aclrtMemset(memory, 64, 1, 64))


def captured_event(log: Log) -> None:
    """Querying an event whose last record was captured, during the capture and after it."""
    needs_graphs()
    with pg.Device():
        for when in ("after", "during"):
            stream, graph = create("aclrtCreateStream"), ffi.new("void**")
            event = create("aclrtCreateEventExWithFlag", lib.ACL_EVENT_SYNC)
            _begin(stream)
            must("aclrtRecordEvent", event, stream)
            if when == "after":
                must("aclmdlRICaptureEnd", stream, graph)
            log.answer(when, ask("aclrtEventRecordedStatus", lib.aclrtQueryEventStatus, event))
            if when == "during":
                lib.aclmdlRICaptureEnd(stream, graph)


def task_groups(log: Log) -> None:
    """Replacing a captured operator through its task group."""
    needs_graphs()
    with pg.Device():
        first, second = (pg.asarray(np.full(64, value, np.float32)) for value in (-1, -2))
        out, stream = pg.zeros(64, np.float32), create("aclrtCreateStream")
        group, graph = ffi.new("void**"), ffi.new("void**")
        captured, later = (Abs([describe(x), describe(out)]) for x in (first, second))
        log.answer("a group outside a capture", lib.aclmdlRICaptureTaskGrpBegin(stream))
        _begin(stream)
        must("aclmdlRICaptureTaskGrpBegin", stream)
        captured.launch(stream)
        must("aclmdlRICaptureTaskGrpEnd", stream, group)
        must("aclmdlRICaptureEnd", stream, graph)
        must("aclmdlRICaptureTaskUpdateBegin", stream, group[0])
        later.launch(stream)
        must("aclmdlRICaptureTaskUpdateEnd", stream)
        must("aclrtSynchronizeStream", stream)
        log.answer("the output after the update", float(out.numpy()[0]))
        must("aclmdlRIExecuteAsync", graph[0], stream)
        must("aclrtSynchronizeStream", stream)
        log.answer("the output after a launch", float(out.numpy()[0]))
        must("aclmdlRIDestroy", graph[0])


CASES = (refused_wait, refused_fill, captured_event, task_groups)
