"""The emulator's compile step: every form of launch, in whole programs, and odd sources."""

import shutil
import struct
import sys

import pytest
from rewrite_support import build, compile_file, reports
from support import ROOT, run

from pyacl_gather._toolchain.emulator import BuildError
from pyacl_gather._toolkit import find_install

pytestmark = pytest.mark.emulator

SIMT = r"""
#include "harness.h"
#include "pyacl_emulator.h"
#include "simt_api/asc_simt.h"

template <class T> struct Box { T value; };
namespace outer { namespace {
template <class T, int Scale = 1>
__global__ void add(T* out, T amount = 1) { asc_atomic_add(out, amount * Scale); }
} }
template <class B> __global__ void unbox(int* out, B box) { *out = box.value.value; }
__global__ void overloaded(int* out, float) { *out = 1; }
__global__ void overloaded(int* out, const char* unused) { *out = 2; (void)sizeof unused; }
__global__ void index(int* out, int at) { out[at] = 1; }
__global__ void mutate(int* out, int own) { own += 1; asc_atomic_add(out, own); }
__global__ __launch_bounds__(2048) void bounded(int* out);
__global__ void bounded(int* out) { *out = blockDim.x; }
__global__ void nothing() {}
#define LAUNCH(kernel, ...) kernel<<<1, 7, 0, stream>>>(__VA_ARGS__)

struct Sink {};
template <class T> Sink operator<<(Sink sink, T) { return sink; }

int main() {
  start();
  using outer::add;
  add<<<2, 3, 0, stream>>>(memory, 10); report("deduced");
  ::outer::add<int, (4 >> 1)>
      <<<dim3(2, 2),  // a comment with >>> and <<<
         dim3{1, 2, 3}, nullptr,
         stream>>>
      (memory); report("spread");
  if (memory) add<<<8 >> 1, 2>>>(memory); else add<<<1, 1>>>(memory); report("two slots");
  unbox<Box<Box<int>>><<<1, 1, 64>>>(memory, {{5}}); report("braces");
  overloaded<<<1, 1, 0, 0>>>(memory, nullptr); report("overload");
  void (*table[])(int*, int) = {add<int>, mutate};
  table[0]<<<1, 2>>>(memory, 3), (*table[1])<<<1, 4>>>(memory, 9); report("pointers");
  LAUNCH(add, memory); report("macro");
  memory ? nothing<<<1, 1>>>() : add<<<1, 1>>>(memory); report("conditional");
  add<<<1, 2>>>(memory, (add<<<1, 5>>>(memory), 10)); report("nested");
  bounded<<<1, 2048>>>(memory); report("declared bound");
  operator<<<int>(Sink{}, 1); report(R"(k<<<1, 1>>>())");

  add<<<1, dim3(33, 32)>>>(memory); report("default bound");
  bounded<<<1, 2049>>>(memory); report("most threads");
  add<<<1, 0>>>(memory); report("no threads");
  add<<<0, 1>>>(memory); report("no blocks");
  add<<<dim3(65536, 65536, 2), 1>>>(memory); report("many blocks");
  add<<<1, 1, 216 * 1024 + 1>>>(memory); report("much UB");
  add<<<1, 1, 0, (aclrtStream)8>>>(memory); report("bad stream");
  int on_host = 0;
  add<<<1, 1>>>(&on_host); report("host pointer");
  index<<<1, 1>>>(memory, 1026); report("past the end");
  int* doomed;
  aclrtMalloc((void**)&doomed, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  pyaclEmuPauseStream(stream);
  add<<<1, 1, 0, stream>>>(doomed);
  aclrtFree(doomed);
  pyaclEmuResumeStream(stream); report("freed while queued");
  add<<<1, 1>>>(doomed); report("freed before");
}
"""

SIMD = r"""
#include "harness.h"
#include "arguments.h"

template <class T> extern __global__ __aicpu__ int32_t tile(T* arguments);
template extern __global__ __aicpu__ int32_t tile<Arguments>(Arguments*);
extern __global__ __aicpu__ uint32_t untyped(void* arguments);

extern "C" __global__ __aicore__ __attribute__((aiv)) void count(GM_ADDR out) {
  if (block_idx == block_num - 1) *(__gm__ int*)out = block_num;
}
__global__ __vector__ void greet() { printf("greeting|0|0|%d|\n", block_num); }

struct Hidden { __gm__ volatile int* flag; };
__global__ __vector__ void wait_for(Hidden hidden) { for (hidden.flag[1] = 1; !hidden.flag[0];) {} }

int main() {
  start();
  count<<<3, nullptr, stream>>>((uint8_t*)memory); report("nullptr");
  count<<<65535>>>((uint8_t*)memory); report("one slot");
  count<<<65536, 0>>>((uint8_t*)memory); report("too many");
  greet<<<1>>>(); report("greeted");

  int *flag, seen[2] = {};
  aclrtMalloc((void**)&flag, 8, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(flag, 8, 0, 8);
  wait_for<<<1, 0, stream>>>({flag});
  while (!seen[1] && aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL) == 0) {
    aclrtMemcpy(seen, 8, flag, 8, ACL_MEMCPY_DEVICE_TO_HOST);
  }
  aclrtFree(flag); report("freed while running");

  aclrtStream cpu;
  aclrtCreateStream(&cpu);
  Arguments arguments{memory, 0};
  tile<Arguments><<<4, nullptr, cpu>>>(&arguments, sizeof arguments);
  arguments.how = 1; report("copied");
  const char* names[] = {"status", "crash", "abort", "exception", "assertion", "asleep"};
  for (const char* name : names) {
    if (arguments.how == 6) aclrtSetOpExecuteTimeOutWithMs(1);
    untyped<<<1, nullptr, cpu>>>(&arguments, sizeof arguments); report(name);
    ++arguments.how;
  }
}
"""

AICPU = r"""
#include <stdlib.h>
#include <unistd.h>
#include <stdexcept>
#include "aicpu_api.h"
#include "arguments.h"

template <class T> __global__ __aicpu__ int32_t tile(T* arguments) {
  *arguments->out += 42 + arguments->how;
  AscendC::DataStoreBarrier();
  return 0;
}
template __global__ __aicpu__ int32_t tile<Arguments>(Arguments*);

__global__ __aicpu__ uint32_t untyped(void* pointer) {
  const int how = static_cast<Arguments*>(pointer)->how;
  if (how == 2) *(volatile int*)intptr_t(how) = 1;
  if (how == 3) abort();
  if (how == 4) throw std::runtime_error("no tiling");
  assert(how != 5);
  while (how == 6) sleep(100);
  return 7;
}
"""


@pytest.fixture(scope="module")
def simt_program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("simt"), {"main.asc": SIMT}, simt=True, options=["-g"])


@pytest.fixture(scope="module")
def simd_program(tmp_path_factory):
    header = "struct Arguments { int* out; int how; };"
    sources = {"main.asc": SIMD, "tiler.aicpu": AICPU, "arguments.h": header}
    return build(tmp_path_factory.mktemp("simd"), sources, arch="dav-2201")


@pytest.fixture(scope="module")
def outcomes(simt_program, simd_program):
    return reports(simt_program) | reports(simd_program)


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("deduced", 60),
        ("spread", 48),
        ("two slots", 8),
        ("braces", 5),
        ("overload", 2),
        ("pointers", 46),
        ("macro", 7),
        ("conditional", 0),
        ("nested", 25),
        ("declared bound", 2048),
        ("k<<<1, 1>>>()", 0),
        ("nullptr", 3),
        ("one slot", 65535),
        ("copied", 42),
    ],
)
def test_each_form_of_launch_runs(outcomes, name, result):
    assert outcomes[name] == (0, 0, result, "")


@pytest.mark.parametrize(
    ("name", "at_launch", "at_sync", "text"),
    [
        ("default bound", 107000, 0, "Declare it with __launch_bounds__(1056)"),
        ("most threads", 107000, 0, "2049 threads per block; there must be 1 to 2048"),
        ("no threads", 107000, 0, "0 threads"),
        ("no blocks", 107000, 0, "0 blocks"),
        ("many blocks", 107000, 0, "(65536, 65536, 2) blocks"),
        ("too many", 107000, 0, "65536 blocks"),
        ("much UB", 107000, 0, "221185 bytes of dynamic UB"),
        ("bad stream", 107017, 0, "not a live stream"),
        ("host pointer", 0, 507035, "kernel add: its argument out"),
        ("past the end", 0, 507035, "bytes past the end of the allocation"),
        ("freed while queued", 0, 507035, "was freed while it was queued"),
        ("freed before", 0, 507035, "which was freed"),
        ("freed while running", 0, 507035, "kernel wait_for, block 0: it accessed unmapped"),
        ("status", 0, 507018, "kernel untyped, on the AI CPU: it returned 7"),
        ("crash", 0, 507018, "unmapped memory at 0x2"),
        ("abort", 0, 507018, "abort"),
        ("exception", 0, 507018, "no tiling"),
        ("assertion", 0, 507018, "`how != 5` failed"),
        ("asleep", 0, 507017, "watchdog"),
    ],
)
def test_a_bad_launch_is_refused_or_faults(outcomes, name, at_launch, at_sync, text):
    assert outcomes[name][:3] == (at_launch, at_sync, 0)
    assert text in outcomes[name][3]


def test_a_programs_stdout_has_kernel_output_by_the_synchronisation(outcomes):
    names = list(outcomes)
    assert names[names.index("greeted") - 1] == "greeting"


def test_a_program_picks_a_chip_of_its_architecture_and_is_refused_on_others(
    outcomes, simt_program
):
    assert outcomes["soc"] == "Ascend910B1"
    status, _, _, text = reports(simt_program, "Ascend910B3")["deduced"]
    assert status == 207000
    assert "built for dav-3510, but the device is Ascend910B3, which is dav-2201" in text


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
@pytest.mark.dav_3510
def test_gdb_stops_on_a_line_of_a_kernel_and_shows_its_variables(tmp_path):
    source = """#include "harness.h"
        __global__ void stop_here(int* out, int factor) {
          const int product = threadIdx.x * factor;
          if (threadIdx.x == 3)
            *out = product;
        }
        int main() { start(); stop_here<<<1, 8>>>(memory, 14); report("done"); }"""
    program = build(tmp_path, {"main.asc": source}, simt=True, options=["-g"])
    commands = ["break main.asc:5", "run", "print product", "print factor", "print threadIdx.x"]
    options = [part for command in commands for part in ("-ex", command)]
    result = run(["gdb", "-batch", "-nx", *options, program], status=None, DEBUGINFOD_URLS="")
    if "ptrace" in result.stderr:
        pytest.skip("gdb may not trace programs here")
    assert "$1 = 42\n$2 = 14\n$3 = 3\n" in result.stdout, result.stdout + result.stderr


ODD = '// 注释 誠\n#include "头 文件.h"\n__global__ __vector__ void k() {\n  missing(kKnown);\n}\n'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_errors_point_at_the_users_line_in_any_encoding_and_path(tmp_path, encoding):
    folder = tmp_path / '我的 "kernels" $(x)'
    folder.mkdir()
    header = "// 常量\r\nconstexpr int kKnown = 1;\r\n"
    (folder / "头 文件.h").write_bytes(header.encode(encoding.replace("utf-16", "utf-8")))
    source = folder / "核 函数.asc"
    # The second byte of 誠 in GBK is a backslash. A file name in the text stays UTF-8.
    content = ODD.replace("\n", "\r\n").encode(encoding)
    source.write_bytes(content.replace("头 文件".encode("gbk"), "头 文件".encode()))
    with pytest.raises(BuildError) as error:
        compile_file(source)
    (line,) = [line for line in str(error.value).splitlines() if "error:" in line]
    assert line.startswith(f"{source}:4:")
    assert "missing" in line


MISTAKES = [
    ("__simt_vf__ inline void vf() {}", "dav-2201 has no SIMT"),
    ("__global__ void a() { (void)threadIdx.x; }", "threadIdx"),
    ("void b() { a<<<1, 32, 0, nullptr>>>(); }", "needs SIMT, which dav-2201 lacks"),
    ("__global__ int c() { return 0; }", "must return void"),
    ("__global__ void d() { __ubuf__ int x[2] = {1, 2}; }", "cannot have an initial value"),
    ("__global__ __aicpu__ unsigned e(void*) { return 0; }", "in an .aicpu file"),
    ("__global__ __launch_bounds__(8) __maxnreg__(16) void f() {}", "cannot be used together"),
    ("using Cell = __ubuf__ int;", "Cell: only a pointer alias"),
    ("typedef __ubuf__ int *Cells, Tile[64];", "Tile: only a pointer alias"),
    ("class G { public: __ubuf__ int *p, row[8]; };", "row: a member cannot be in UB"),
]


def test_what_the_device_compiler_refuses_is_an_error_on_its_line(tmp_path):
    source = tmp_path / "k.asc"
    source.write_text("\n".join(code for code, _ in MISTAKES))
    with pytest.raises(BuildError) as error:
        compile_file(source, arch="dav-2201")
    lines = str(error.value).splitlines()
    for number, (_, text) in enumerate(MISTAKES, 1):
        assert any(f"k.asc:{number}:" in line and text in line for line in lines), text
    with pytest.raises(BuildError, match="dav-2201 has no SIMT"):
        compile_file(source, arch="dav-2201", simt=True)


def test_kernels_in_system_headers_are_rewritten_and_every_file_is_listed(tmp_path):
    (tmp_path / "lib").mkdir()
    header, source = tmp_path / "lib" / "k.h", tmp_path / "k.asc"
    header.write_text("__global__ __vector__ void k() { __ubuf__ int a[8]; a[0] = 1; }\n")
    source.write_text("#include <k.h>\nvoid launch() { k<<<1>>>(); }\n")
    files = compile_file(source, options=["-isystem", str(header.parent)])
    assert {source, header} < set(files)
    assert "prelude.h" in {path.name for path in files}


def test_macros_follow_the_prelude_and_options_for_the_device_are_dropped(tmp_path):
    header, source = tmp_path / "first.h", tmp_path / "k.asc"
    header.write_text("T value = TWICE(Body);\n")
    source.write_text("static_assert(sizeof value == 2 && Body == 1); int Site;")
    macros = ["-DT=half", "-D", "Body", "-DTWICE(x)=2 * x", "-DSite=1", "-USite"]
    device = ["-x", "asc", "-xaicpu", "--cce-no-dcache-flush"]
    files = compile_file(source, options=[*macros, *device, "-include", str(header)])
    assert all(path.exists() for path in files)


def test_the_step_runs_as_a_script_without_the_package(tmp_path):
    (tmp_path / "k.asc").write_text("__global__ void k(int* p) { *p = threadIdx.x + N; }")
    script = ROOT / "pyacl_gather" / "_toolchain" / "emulator"
    command = [sys.executable, "-S", script, "--include", find_install().include_dirs[0]]
    run([*command, "--enable-simt", "k.asc", "-o", "k.o", "--", "-DN=1"], cwd=tmp_path)
    assert (tmp_path / "k.o").read_bytes().startswith(b"\x7fELF")


def test_the_emulator_takes_little_of_the_loaders_thread_local_reserve():
    elf = find_install().runtime.read_bytes()
    (table,), (size, count) = struct.unpack_from("Q", elf, 32), struct.unpack_from("2H", elf, 54)
    segments = [struct.unpack_from("2I6Q", elf, table + size * at) for at in range(count)]
    (thread_local_bytes,) = [segment[6] for segment in segments if segment[0] == 7]
    assert thread_local_bytes <= 512
