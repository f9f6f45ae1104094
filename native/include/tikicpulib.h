// The older toolchain's cpu mode: ICPU_RUN_KF and GmAlloc.
#error "The emulator does not have tikicpulib. Build in npu mode, which it runs on the CPU too."
