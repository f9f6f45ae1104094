"""Ctrl-C between the two kernels of a launch."""

from support import run_python

# A host tiler runs in the middle of a launch. This one lets another thread take the core stream,
# which then keeps it, inside a launcher.
TILER = """
#include <unistd.h>
#include "aicpu_api.h"
#include "plan.h"
__global__ __aicpu__ int32_t hand_over(Args* args) {
  char byte = 0;
  return write(args->tell, &byte, 1) + read(args->hear, &byte, 1) - 2;
}
"""
KERNELS = """
#include <unistd.h>
#include "kernel_operator.h"
#include "plan.h"
__global__ __vector__ void idle(GM_ADDR plan) {}
extern "C" void hold(int tell, int hear, void* stream) {
  char byte = 0;
  if (write(tell, &byte, 1) + read(hear, &byte, 1) != 2) _exit(1);
}
"""
PLAN = "struct Plan { int value; };\nstruct Args { Plan* plan; int tell, hear; };\n"


def test_ctrl_c_ends_the_wait_for_a_stream_that_another_thread_holds(tmp_path):
    for name, text in [("tiler.aicpu", TILER), ("kernels.asc", KERNELS), ("plan.h", PLAN)]:
        (tmp_path / name).write_text(text)
    code = """
        import os, threading
        from pyacl_gather.compiler import build_library
        module = pg.compile("tiler.aicpu", "kernels.asc")
        holder = pg.load(build_library("kernels.asc"), "void hold(int, int, aclrtStream);")
        tiling, holding, release = os.pipe(), os.pipe(), os.pipe()
        stream = pg.Stream()
        pipe = pg.TilingPipeline("host", stream=stream)

        def hold():
            os.read(tiling[0], 1)
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            holder.hold(holding[1], release[0], stream)

        tiler, kernel = module.kernel("hand_over"), module.kernel("idle")
        plan = module.struct("Plan")
        thread = threading.Thread(target=hold)
        thread.start()
        try:
            args = {"plan": pg.TILING, "tell": tiling[1], "hear": holding[0]}
            pipe.submit(tiler, args, kernel, pg.TILING, struct=plan, blocks=1)
        except KeyboardInterrupt:
            print("interrupted")
        os.write(release[1], b"x")
        thread.join()
        print(pipe.abs(np.float32([-1, 2])))
    """
    assert run_python(code, cwd=tmp_path).stdout == "interrupted\n[1. 2.]\n"
