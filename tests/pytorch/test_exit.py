"""Either library may be imported first and start ACL first, and the process still ends well."""

import pytest
from with_torch import run_program

IMPORTS = {
    "ours": "import pyacl_gather as pg, torch, torch_npu",
    "theirs": "import torch, torch_npu, pyacl_gather as pg",
}
STARTS = {"ours": "pg.init()", "theirs": "torch.npu.init()"}

LEAVES_ALL_TO_THE_END = """
import threading
kernel = pg.compile_source('''
    #include "kernel_operator.h"
    __global__ __vector__ void add_up(__gm__ float* x, int n) {
      float sum = 0;
      for (int i = 0; i < n; ++i) sum += x[i % 8];
      AscendC::printf("%d\\\\n", int(sum));
    }''').kernel("add_up")
x = torch.ones(8).npu()
kept = [pg.from_dlpack(x), torch.from_dlpack(pg.ones(9)[1:]), pg.Stream()]
kept.append(pg.aclnn.plan("aclnnNeg", x, x + 1))
kept.append(pg.gather(x, 0, torch.tensor([1]).npu(), stream=kept[2]))
thread = threading.Thread(target=lambda: kernel(x + 1, 4_000_000, blocks=1))
thread.start()
thread.join()
"""

# Tells, at torch_npu's own shutdown, whether ACL is still initialised and whether we have closed.
SPY = """
def spy(*args, shut_down=torch_npu._C._npu_shutdown):
    print(kept[2].is_closed, pg.raw.lib.aclInit(pg.raw.ffi.NULL))
    shut_down(*args)
torch_npu._C._npu_shutdown = spy
"""


@pytest.mark.parametrize("first_started", STARTS)
@pytest.mark.parametrize("first_imported", IMPORTS)
def test_queued_work_runs_and_nothing_is_said(first_imported, first_started):
    lines = [IMPORTS[first_imported], SPY, STARTS[first_started], LEAVES_ALL_TO_THE_END]
    result = run_program("\n".join(lines), PYACL_GATHER_SOC="950")
    assert (result.stdout, result.stderr) == ("8000000\nTrue 100002\n", "")


BAD_INDEX = """
x, out = torch.ones(8).npu(), torch.empty(1).npu()
pg.index_select(x, 0, torch.tensor([8]).npu(), out=out)  # The 950 gives a zero.
"""


@pytest.mark.parametrize("first_imported", IMPORTS)
def test_a_bad_index_that_no_wait_of_ours_has_raised_fails_the_process(first_imported):
    result = run_program(IMPORTS[first_imported] + BAD_INDEX, status=1, PYACL_GATHER_SOC="950")
    assert "index[0] is 8" in result.stderr


def test_a_loop_that_waits_only_through_torch_learns_of_a_bad_index():
    loop = """
good = torch.tensor([0]).npu()
try:
    for _ in range(300):
        pg.gather(x, 0, good, out=out).item()
except pg.DeviceFault as fault:
    print(fault)
"""
    result = run_program(IMPORTS["theirs"] + BAD_INDEX + loop, status=None, PYACL_GATHER_SOC="950")
    assert "index[0] is 8" in result.stdout


def test_ctrl_c_ends_a_process_in_which_torch_npu_waits_for_abandoned_work():
    stuck = """
import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt(synchronize=torch_npu._C._npu_shutdown_synchronize):
    os.kill(os.getpid(), signal.SIGINT)
    synchronize()
torch_npu._C._npu_shutdown_synchronize = interrupt
x, paused = torch.ones(8).npu(), pg.emulator.paused(torch.npu.current_stream())
paused.__enter__()
pg.aclnn.call("aclnnNeg", x, x)
sys.last_value = KeyboardInterrupt()  # Shortens the wait at exit.
"""
    result = run_program(f"import sys; {IMPORTS['ours']}{stuck}", status=-2)
    assert "abandoned" in result.stderr
