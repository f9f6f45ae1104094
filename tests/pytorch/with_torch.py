"""What the tests beside torch_npu share."""

import contextlib
import os
import sys
import textwrap

import torch
from support import ROOT, run

import pyacl_gather as pg

#: For child processes, from which `run` would keep what `pyacl-gather env` has set.
VARIABLES = {name: value for name, value in os.environ.items() if name.startswith("ASCEND_")}


def run_program(code, **options):
    """Run code in a new process, in which nothing has been imported."""
    return run(
        [sys.executable, "-c", textwrap.dedent(code)], **{"cwd": ROOT, **VARIABLES, **options}
    )


def same(actual, expected):
    """Compare a tensor or an array, as torch itself reads it, with a tensor on the CPU."""
    is_ours = isinstance(actual, pg.DeviceArray)
    found = torch.from_numpy(actual.numpy()) if is_ours else actual.detach().cpu()
    torch.testing.assert_close(found, expected, rtol=0, atol=0)


@contextlib.contextmanager
def torch_is_held_up():
    """What torch queues in the block runs only after it, so a missing wait reads old values."""
    stream = torch.npu.current_stream()
    with pg.emulator.paused(stream):
        yield
        stream.npu_stream  # noqa: B018 (hands over what torch_npu holds on the host)
