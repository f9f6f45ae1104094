"""Kernels that break the rules, never end or print: the stream fails, and the process lives on."""

import re
import signal

import numpy as np
import pytest
from support import run_python

import pyacl_gather as pg

pytestmark = pytest.mark.emulator

SIMT = r"""
#include "simt_api/asc_simt.h"
#include <cassert>

__aicore__ int recurse(int n) {
  volatile int frame[64] = {n};
  return n < 0 ? 0 : recurse(n + 1) + frame[n % 64];
}
__aicore__ __attribute__((noinline)) int huge_frame(int n) {
  volatile char frame[64 << 20];
  return frame[n] = 1;
}
__aicore__ inline void more_ub() { __ubuf__ char spare[220 * 1024]; spare[0] = 1; }

__global__ void misbehave(int* out, int how, int zero) {
  extern __ubuf__ int dynamic[];
  __ubuf__ int64_t wide[4];
  if (blockIdx.x >= 2 && threadIdx.x == 37) {
    printf("before %d\n", blockIdx.x);
    switch (how) {
      case 2: *(int*)int64_t(zero) = 1; break;
      case 3: out[0] = 1 / zero;  // division
      case 4: assert(zero > 0);  // assertion
      case 5: out[0] = recurse(0); break;
      case 6: out[0] = huge_frame(zero); break;
      case 7: return;
      case 8: asc_atomic_add(wide, 1); break;
      case 9: more_ub(); break;
      case 10: ((volatile int64_t*)wide)[zero + 4] = 1; break;
      case 11: asc_shfl(1, 0, 3); break;
      case 12: dynamic[8] = 1; break;
      case 13: out[int64_t(1) << 52] = 1; break;
    }
  }
  asc_syncthreads();  // barrier
  out[threadIdx.x] = 5;
}

__global__ void spin(volatile int* flags, int how) {
  if (blockIdx.x == 0 && threadIdx.x == 0) printf("spinning\n");
  for (flags[1] = 1; !flags[0];) {
    if (how == 1) asc_syncthreads();
    if (how == 2) printf(".");
  }
}

__global__ void spin_without_volatile(int* flags, int) { while (flags[0] == 0) {} }

__global__ void stray(int* out) { if (threadIdx.x == 5) out[1 << 28] = 1; }

__global__ void say(int count) {
  for (int i = 0; i < count; ++i) printf("%d.%d ", blockIdx.x, threadIdx.x);
}

__global__ void formats() {
  printf("%d %d %d %ld %u|", int8_t(-3), -(int64_t(1) << 40), ~uint64_t(0), 7, -1);
  printf("%x %llx %#06x %c %5s|%-4d|%*d|", -1, uint64_t(1) << 36, 255, 'z', "ab", 1, 3, 2);
  printf("%f %.1f %.2f 100%% %p %d", 1.5f, half(2.5f), bfloat16_t(-0.25f), (void*)16);
}

__global__ void big_array(int* out) {
  __ubuf__ int array[200 * 256];
  out[0] = array[0];
}
"""

HYBRID = r"""
__simt_vf__ inline void idle() {}
__global__ __vector__ void misbehave(int threads, int claim) {
  pyacl::claim_ub(claim, "a buffer");
  if (threads < 0) idle();
  asc_vf_call<idle>(dim3(threads));
}
"""


def line_of(comment):
    return SIMT[: SIMT.index(f"// {comment}")].count("\n") + 1


@pytest.fixture
def module(runtime):
    return pg.compile_source(SIMT)


@pytest.fixture
def flags(runtime):
    """What ends `spin`, and what it sets once it runs."""
    return pg.zeros(2, "i4")


def wait_until_spinning(flags):
    seen = pg.raw.ffi.new("int[2]")
    while not seen[1]:
        pg.raw.lib.aclrtMemcpy(seen, 8, pointer(flags.ptr), 8, pg.raw.lib.ACL_MEMCPY_DEVICE_TO_HOST)


def pointer(address):
    return pg.raw.ffi.cast("void*", address)


@pytest.mark.dav_3510
@pytest.mark.parametrize(
    ("how", "reason"),
    [
        (2, "unmapped memory at 0x0"),
        (3, rf"division by zero at .*\.asc:{line_of('division')}"),
        (4, rf"assertion `zero > 0` failed at .*\.asc:{line_of('assertion')}"),
        (5, "stack overflowed"),
        (6, "stack overflowed"),
        (7, rf"without reaching the barrier at .*\.asc:{line_of('barrier')}, where 63 of"),
        (8, "64-bit integers in GM only"),
        (9, "spare: UB overflows"),
        (10, "outside UB"),
        (11, "width is 3"),
        (13, "accessed (an invalid address|unmapped memory at 0x[1-9a-f])"),
    ],
)
def test_a_fault_names_the_kernel_block_and_thread(module, stream, capsys, how, reason):
    kernel, out = module.kernel("misbehave"), pg.empty(64, "i4")
    kernel(out, how, 0, blocks=4, threads=64, stream=stream)
    with pytest.raises(pg.DeviceFault, match=f"misbehave, block 2, thread 37: .*{reason}") as error:
        stream.synchronize()
    assert error.value.code == 507035
    assert capsys.readouterr().out.startswith("before 2\n")

    out.copy_from(np.zeros(64, "i4"))
    kernel(out, 0, 0, blocks=4, threads=64, stream=stream)
    assert (out.numpy() == 5).all()


@pytest.mark.dav_3510
def test_a_fault_in_an_optimised_thread_loop_names_its_thread(module, stream):
    module.kernel("stray")(pg.empty(64, "i4"), blocks=1, threads=64, stream=stream)
    with pytest.raises(pg.DeviceFault, match="thread 5: "):
        stream.synchronize()


@pytest.mark.dav_3510
def test_writing_past_the_dynamic_ub_is_a_fault(module, stream):
    kernel, out = module.kernel("misbehave"), pg.empty(64, "i4")
    kernel(out, 12, 0, blocks=3, threads=64, dynamic_ub=36, stream=stream)
    stream.synchronize()
    kernel(out, 12, 0, blocks=3, threads=64, dynamic_ub=32, stream=stream)
    with pytest.raises(pg.DeviceFault, match="past the 32 bytes of dynamic UB"):
        stream.synchronize()


@pytest.mark.dav_3510
@pytest.mark.parametrize(
    ("threads", "claim", "reason"),
    [
        (1025, 0, r"allows 1024\. Declare it with __launch_bounds__\(1025\)"),
        (2049, 0, "must be 1 to 2048"),
        (0, 0, "must be 1 to 2048"),
        (-1, 0, "call it with asc_vf_call"),
        (1, 96, "must ask for the 96 bytes of dynamic UB"),
        (1, 249 * 1024, "UB overflows"),
    ],
)
def test_vector_functions_keep_the_limits(stream, threads, claim, reason):
    kernel = pg.compile_source(HYBRID).kernel("misbehave")
    kernel(1024, 64, blocks=1, dynamic_ub=64, stream=stream)
    stream.synchronize()
    kernel(threads, claim, blocks=1, dynamic_ub=64, stream=stream)
    with pytest.raises(pg.DeviceFault, match=reason):
        stream.synchronize()


@pytest.mark.dav_3510
def test_arrays_and_dynamic_ub_must_fit_together(module):
    kernel, out = module.kernel("big_array"), pg.empty(1, "i4")
    kernel(out, blocks=1, threads=1, dynamic_ub=16 * 1024)
    assert out.numpy() == -1
    with pytest.raises(pg.InvalidArgumentError, match="204800 bytes of __ubuf__ arrays and 16385"):
        kernel(out, blocks=1, threads=1, dynamic_ub=16 * 1024 + 1)


@pytest.mark.dav_3510
@pytest.mark.parametrize(
    ("name", "how"), [("spin", 0), ("spin", 1), ("spin", 2), ("spin_without_volatile", 0)]
)
def test_the_watchdog_ends_an_endless_kernel(module, stream, flags, name, how):
    kernel = module.kernel(name)
    assert pg.raw.lib.aclrtSetOpExecuteTimeOutWithMs(30) == 0
    try:
        kernel(flags, how, blocks=9, threads=64, stream=stream)
    finally:
        pg.raw.lib.aclrtSetOpExecuteTimeOut(0)
    with pytest.raises(pg.AclError, match=r"spin.*, block \d.*still running after 30 ms") as error:
        stream.synchronize()
    assert error.value.code == 507034


@pytest.mark.dav_3510
def test_an_endless_kernel_starves_nothing_and_can_be_aborted(module, stream, flags):
    module.kernel("spin")(flags, 0, blocks=300, threads=1, stream=stream)
    wait_until_spinning(flags)
    with pytest.raises(pg.SyncTimeout):
        stream.synchronize(timeout=0.05)

    out = pg.empty(64, "i4")
    module.kernel("misbehave")(out, 0, 0, blocks=2, threads=64)
    assert pg.gather(out, 0, [63]).numpy() == 5
    assert not stream.query()

    assert pg.raw.lib.aclrtStreamAbort(pointer(stream.handle)) == 0
    with pytest.raises(pg.AclError, match="aborted"):
        stream.synchronize()


@pytest.mark.dav_3510
def test_a_process_exits_under_an_endless_kernel_whose_output_was_shown(module, kernel_cache):
    result = run_python(
        """
        from test_kernel_faults import SIMT, wait_until_spinning
        stream, flags = pg.Stream(), pg.zeros(2, "i4")
        pg.compile_source(SIMT).kernel("spin")(flags, 0, blocks=1, threads=1, stream=stream)
        wait_until_spinning(flags)
        try:
            stream.synchronize(timeout=0.01)
        except pg.SyncTimeout:
            print("timed out")
        """,
        PYACL_GATHER_CACHE=kernel_cache,
        PYTHONPATH=__file__.rpartition("/")[0],
    )
    assert result.stdout == "spinning\ntimed out\n"
    assert "abandoned" in result.stderr


@pytest.mark.dav_3510
@pytest.mark.parametrize("enabled", ["before", "between", "never"])
def test_a_crash_outside_kernels_still_reaches_the_earlier_handler(module, kernel_cache, enabled):
    result = run_python(
        f"""
        import ctypes, faulthandler, resource
        from test_kernel_faults import SIMT
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        kernel = pg.compile_source(SIMT).kernel("misbehave")
        for moment in "before", "between":
            if moment == {enabled!r}:
                faulthandler.enable()
            kernel(pg.empty(64, "i4"), 2, 0, blocks=3, threads=64)
            try:
                pg.Device().synchronize()
            except pg.DeviceFault:
                print("survived", file=sys.stderr)
        ctypes.string_at(0)
        """,
        status=-signal.SIGSEGV,
        PYACL_GATHER_CACHE=kernel_cache,
        PYTHONPATH=__file__.rpartition("/")[0],
    )
    events = re.findall("survived|Fatal Python error", result.stderr)
    assert events == ["survived"] * 2 + ["Fatal Python error"] * (enabled != "never")


def query(subject):
    while not subject.query():
        pass


@pytest.mark.dav_3510
@pytest.mark.parametrize(
    "synchronise",
    [
        lambda stream: stream.synchronize(),
        lambda stream: stream.close(),
        lambda stream: stream.record_event().synchronize(),
        lambda stream: query(stream),
        lambda stream: pg.Device().synchronize(),
        lambda stream: pg.asarray([1], stream=stream).numpy(),
        lambda stream: pg.raw.lib.aclrtSynchronizeStream(pointer(stream.handle)),
    ],
)
def test_output_reaches_sys_stdout_in_block_order(module, stream, capsys, synchronise):
    with pg.emulator.paused(stream):
        module.kernel("say")(1, blocks=50, threads=2, stream=stream)
    synchronise(stream)
    assert capsys.readouterr().out.split() == [f"{b}.{t}" for b in range(50) for t in range(2)]


@pytest.mark.dav_3510
def test_printf_goes_by_the_types_of_its_values(module, capsys):
    module.kernel("formats")(blocks=1, threads=1)
    pg.Device().synchronize()
    assert capsys.readouterr().out == (
        f"-3 {-(2**40)} {2**64 - 1} 7 {2**32 - 1}|ffffffff 1000000000 0x00ff z    ab|1   |  2|"
        "1.500000 2.5 -0.25 100% 0x10 %d"
    )


def test_ascendc_dump_0_silences_kernels_among_other_options(runtime, capsys):
    source = '__global__ __vector__ void talk(__gm__ T* out) { printf("%d", *out = 3); }'
    out = pg.empty(1, "i4")
    options = ["-x", "asc", "--cce-no-dcache-flush"]
    module = pg.compile_source(source, defines={"ASCENDC_DUMP": 0, "T": "int"}, options=options)
    module.kernel("talk")(out, blocks=1)
    assert (out.numpy(), capsys.readouterr().out) == (3, "")


@pytest.mark.dav_3510
def test_output_beyond_the_print_buffer_is_dropped_with_a_note(module, capsys):
    module.kernel("say")(2**19 + 5, blocks=1, threads=1)
    pg.Device().synchronize()
    text, note, _ = capsys.readouterr().out.split("\n")
    assert len(text) == 2**21
    assert "say filled its print buffer" in note
