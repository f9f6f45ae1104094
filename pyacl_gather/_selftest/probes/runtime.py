"""Starting and stopping, contexts and events."""

from __future__ import annotations

import math
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pyacl_gather as pg

from ...raw import ffi, lib
from ..cases import Log, python_command
from .calls import NULL, ask, create, must, pointer, start, stop


def restart(log: Log) -> None:
    """Initialising and finalising twice, and starting again."""
    must("aclInit", NULL)
    log.answer("a second aclInit", lib.aclInit(NULL))
    log.answer("aclFinalize", lib.aclFinalize())
    log.answer("a second aclFinalize", lib.aclFinalize())
    log.answer("aclInit after aclFinalize", status := lib.aclInit(NULL))
    if not status:
        lib.aclFinalize()


def load_path(log: Log) -> None:
    """Whether an operator runs without CANN's folders on LD_LIBRARY_PATH."""
    folders = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    others = ":".join(each for each in folders if "ascend" not in each.lower())
    code = "import pyacl_gather as pg; pg.gather([1.0, 2.0], 0, [1])"
    variables = {**os.environ, "LD_LIBRARY_PATH": others}
    done = subprocess.run(python_command(code), env=variables, capture_output=True, check=False)
    log.answer("exit status", done.returncode)
    if done.returncode:
        log.note(done.stderr.decode(errors="replace"))


def chip(log: Log) -> None:
    """The figures of the chip."""
    device = pg.Device()
    log.answer("vector cores", device.vector_cores)
    log.answer("UB bytes", device.ub_bytes)
    if hasattr(lib, "aclrtGetDeviceInfo"):
        for name in ("AICORE_CORE_NUM", "UBUF_PER_VECTOR_CORE", "NPU_ARCH"):
            what = getattr(lib, f"ACL_DEV_ATTR_{name}")
            log.answer(name, ask("int64_t", lib.aclrtGetDeviceInfo, 0, what))


def contexts(log: Log) -> None:
    """Getting and setting the default context, on a new thread too."""
    start()
    context = ffi.new("void**")
    log.answer("getting the default context", lib.aclrtGetCurrentContext(context))

    def on_new_thread() -> None:
        log.answer("the device of a new thread", ask("int32_t", lib.aclrtGetDevice))
        log.answer("setting the default context there", lib.aclrtSetCurrentContext(context[0]))
        log.answer("its device then", ask("int32_t", lib.aclrtGetDevice))

    with ThreadPoolExecutor(1) as pool:
        pool.submit(on_new_thread).result()
    stop()


def untimed_events(log: Log) -> None:
    """The time between events that have no ACL_EVENT_TIME_LINE."""
    with pg.Device(), pg.Stream() as stream:
        events = [create("aclrtCreateEventExWithFlag", lib.ACL_EVENT_SYNC) for _ in range(2)]
        for event in events:
            must("aclrtRecordEvent", event, pointer(stream.handle))
        must("aclrtSynchronizeStream", pointer(stream.handle))
        elapsed = ffi.new("float*")
        log.answer("status", lib.aclrtEventElapsedTime(elapsed, *events))
        log.answer("the time is a number", math.isfinite(elapsed[0]))


def event_reuse(log: Log) -> None:
    """Whether a second wait for an aclrtCreateEventWithFlag event passes without a reset."""
    with pg.Device(), pg.Stream() as first, pg.Stream() as second:
        recording, waiting = pointer(first.handle), pointer(second.handle)
        event = create("aclrtCreateEventWithFlag", lib.ACL_EVENT_SYNC)
        must("aclrtRecordEvent", event, recording)
        must("aclrtStreamWaitEvent", waiting, event)
        must("aclrtSynchronizeStream", waiting)
        must("aclrtStreamWaitEvent", waiting, event)
        try:
            deadline = time.monotonic() + 2
            while (state := ask("aclrtStreamStatus", lib.aclrtStreamQuery, waiting)) == 1:
                if time.monotonic() > deadline:
                    break
                time.sleep(0.01)
            log.answer("the second wait passes", state == 0)
        finally:
            must("aclrtRecordEvent", event, recording)  # Ends that wait, if it has not passed.
        must("aclrtSynchronizeStream", waiting)


CASES = (restart, load_path, chip, contexts, untimed_events, event_reuse)
