# find_package(tikicpulib): the library of the older toolchain's cpu mode.
message(FATAL_ERROR "The emulator does not have tikicpulib, which this project's cpu mode needs. "
                    "Choose its npu mode, usually with -DRUN_MODE=npu or run.sh -r npu. The "
                    "emulator runs that on the CPU too.")
