"""Kernel files as projects write them: their names, headers, macros, launches and options."""

import ctypes
import re

import numpy as np
import pytest
from simd_support import A2, A5, both_chips, compile_errors

import pyacl_gather as pg

pytestmark = [pytest.mark.emulator, pytest.mark.usefixtures("runtime")]

MACROS = ["__NPU_ARCH__", "__CCE_AICORE__", "__DAV_VEC__", "__DAV_C220_VEC__", "__DAV_C310__"]
MACROS += ["__NPU_DEVICE__", "__NPU_HOST__", "__DAV_CUBE__", "__DAV_C220_CUBE__"]
REPORT = "".join(f"#ifdef {name}\n out[{i}] = {name};\n#endif\n" for i, name in enumerate(MACROS))
BOTH_SIDES = f"""
#include "kernel_operator.h"
void unmarked(__gm__ int* out) {{\n{REPORT}}}
extern "C" void on_host(int* out) {{\n{REPORT}}}
extern "C" __global__ __vector__ void on_device(__gm__ int* out) {{ unmarked(out); }}
extern "C" int last_line() {{ return __builtin_LINE(); }}"""


def build(folder, name, text, **options):
    (folder / name).write_text(text)
    return pg.compiler.build_library(folder / name, **options)


@pytest.mark.parametrize(
    ("soc", "seen"), [(A2, [2201, 220, 1, 1, 0, 1]), (A5, [3510, 310, 1, 0, 1, 1])]
)
def test_kernels_and_host_code_each_see_their_own_macros(soc, seen, tmp_path):
    launcher = 'extern "C" void run(int* out, void* s) { on_device<<<1, 0, s>>>(out); }'
    path = build(tmp_path, "sides.asc", f"{BOTH_SIDES}\n{launcher}")
    pg.load(path, "void run(int* out, void* stream);").run(out := pg.zeros(9, "i4"), None)
    assert out.numpy().tolist() == [*seen, 0, 0, 0]

    library, host = ctypes.CDLL(str(path)), (ctypes.c_int * 9)()
    library.on_host(host)
    assert list(host) == [0, 0, 0, 0, 0, 0, 1, 0, 0]
    assert library.last_line() == len(BOTH_SIDES.splitlines())


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "#if __NPU_ARCH__\nint n = 1;\n#else\nint n = 2;\n#endif\nint f() { return n; }",
            "n",
        ),
        ("#ifndef __CCE_AICORE__\nvoid run() { k<<<1>>>(); }\n#endif", "run"),
        ("#ifdef __NPU_HOST__\nint main() {}\n#endif", "main"),
    ],
)
def test_a_declaration_that_host_code_would_lose_is_refused(text, name):
    errors = compile_errors(f"__global__ __vector__ void k() {{}}\n{text}")
    assert f"see different declarations of {name}," in errors


def test_a_file_that_only_the_device_can_read_warns(capsys):
    pg.compile_source("#if !__NPU_ARCH__\n#error no\n#endif\n__global__ __vector__ void k() {}")
    assert "cannot be read without the device's macros" in capsys.readouterr().err


def test_only_an_option_that_may_change_results_warns(capsys):
    known = ["--cce-simd-vf-fusion=false", "-mllvm", "-cce-aicore-stack-size=0x8000"]
    options = [*known, "-mllvm", "-cce-aicore-fp-ceiling=2"]
    pg.compile_source("__global__ __vector__ void k() {}", options=options)
    warned = re.findall("does not model (.*),", capsys.readouterr().err)
    assert warned == ["-mllvm -cce-aicore-fp-ceiling=2"]


STUBS = """
#include "kernel_operator.h"
template <class T> __global__ __aicore__ void put(GM_ADDR out, GM_ADDR unused, T value) {
  *(__gm__ T*)out = value;
}
extern "C" uint32_t run(uint32_t blocks, void* out, void* stream) {
  void* l2ctrl = out;
  return put<<<blocks, l2ctrl, stream>>>(out, 0, 42);
}
"""


def test_a_launch_in_a_cpp_file_is_the_call_of_a_stub(tmp_path):
    path = build(tmp_path, "put.cpp", STUBS)
    run = ctypes.CDLL(str(path)).run
    out = pg.zeros(1, "i4")
    pg.Device().synchronize()
    assert run(0, ctypes.c_void_p(out.ptr), None) == pg.raw.lib.aclrtGetLastError(0) != 0
    assert run(1, ctypes.c_void_p(out.ptr), None) == 0
    pg.Device().synchronize()
    assert out.numpy() == 42
    assert "error" in compile_errors(STUBS)


@both_chips
def test_a_cc_file_with_secondary_headers_finds_templates_by_their_arguments(soc, tmp_path):
    (path := tmp_path / "total.cc").write_text("""
        #include "kernel_tpipe_impl.h"
        #include "basic_api/kernel_vec_intf.h"
        #include "lib/matmul_intf.h"
        using namespace matmul;
        namespace own {
        struct Pair { int a, b; };
        template <int n> __aicore__ int pick(Pair pair) { return n ? pair.b : pair.a; }
        }
        __global__ __aicore__ void total(__gm__ float* out) {
          AscendC::LocalMemAllocator<> ub;
          auto x = ub.Alloc<float, 64>();
          const int Max = 2, Min = 0;
          Duplicate<float>(x, pick<1>(own::Pair{5, 7}) + (Min < Max > (0)), 64);
          AscendC::PipeBarrier<PIPE_ALL>();
          *out = x.GetValue(63);
        }
    """)
    pg.compile(path).kernel("total")(out := pg.zeros(1, np.float32), blocks=1)
    assert out.numpy() == 8


def test_a_mixed_kernel_whose_cube_part_would_be_dropped_is_refused():
    body = "\n#ifdef __DAV_CUBE__\n*out = 1;\n#endif\n"
    errors = compile_errors(f"__global__ __mix__(1, 2) void k(__gm__ int* out) {{{body}}}")
    assert "the emulator has no Cube unit" in errors


@pytest.mark.parametrize("defines", [{}, {"DT_FLOAT16": 1}])
def test_an_if_on_a_data_type_that_nothing_defines_warns(defines, capsys):
    test = "#if ORIG_DTYPE_X == DT_FLOAT16\n#endif\n"
    pg.compile_source(test + "__global__ __vector__ void k() {}", defines=defines)
    assert ("takes DT_FLOAT16 for 0" in capsys.readouterr().err) == (not defines)
