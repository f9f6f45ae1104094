"""What a tiler on the host writes counts as written, whatever the memory held."""

import numpy as np
import pytest

import pyacl_gather as pg

FILES = {
    "plan.h": "struct Plan { int value; };\nstruct Args { Plan* plan; int* note; int writes; };\n",
    "tiler.aicpu": """
        #include "aicpu_api.h"
        #include "plan.h"
        __global__ __aicpu__ int32_t tile(Args* args) {
          volatile int* note = args->note;
          if (args->writes) *note = *note;
          return 0;
        }
    """,
    "idle.asc": """
        #include "kernel_operator.h"
        #include "plan.h"
        __global__ __vector__ void idle(GM_ADDR plan) {}
    """,
}


@pytest.mark.emulator
@pytest.mark.parametrize("writes", [True, False])
def test_a_write_that_changes_nothing_counts(runtime, tmp_path, writes):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    module = pg.compile(tmp_path / "tiler.aicpu", tmp_path / "idle.asc")
    tiler, kernel, plan = module.kernel("tile"), module.kernel("idle"), module.struct("Plan")
    rules = []
    try:
        with pg.check(), pg.TilingPipeline("host") as pipe, pg.empty(1, np.int32) as note:
            args = {"plan": pg.TILING, "note": note, "writes": int(writes)}
            pipe.submit(tiler, args, kernel, pg.TILING, struct=plan, blocks=1)
            note.numpy()
    except pg.CheckError as error:
        rules = [finding.rule for finding in error.findings]
    assert rules == ([] if writes else ["uninitialized-read"])
