"""What is found in a source before it is built."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyacl_gather._ascendc.source import Style
from pyacl_gather._toolchain.preprocessor import Preprocessor
from pyacl_gather._toolchain.reading import read_source
from pyacl_gather._toolkit import find_install

SIMT = "__global__ void k(float* x) { x[threadIdx.x] = 1; }"


@pytest.fixture
def read(tmp_path):
    def read(text, *options, name="k.asc"):
        (tmp_path / name).write_text(text)
        return read_source(tmp_path / name, Preprocessor(find_install(), "dav-3510", options))

    return read


@pytest.mark.parametrize(
    ("text", "style"),
    [
        (SIMT, Style.SIMT),
        ("__global__ void k(float* x) { *x = 1; }", Style.SIMT),
        (f"__aicore__ inline int f() {{ return 1; }}\n{SIMT}", Style.SIMT),
        (
            f'// #include "kernel_operator.h"\nauto s = "__vector__"; /* __simt_vf__ */{SIMT}',
            Style.SIMT,
        ),
        (f'#if __NPU_ARCH__ == 2201\n#include "kernel_operator.h"\n#endif\n{SIMT}', Style.SIMT),
        ('#include "kernel_operator.h"\n__global__ void k() {}', Style.SIMD),
        ("#include <c_api/asc_simd.h>\n__global__ void k() {}", Style.SIMD),
        ("#define KERNEL __global__ __vector__\nKERNEL void k() {}", Style.SIMD),
        ("__global__ __aicore__ void k(GM_ADDR x) { int threadIdx = 0; }", Style.SIMD),
        ("__attribute__((aiv)) __global__ void k() {}", Style.SIMD),
        ("extern __global__ __aicpu__ uint32_t f(void*);", Style.SIMD),
        ("__simt_vf__ inline void f() { threadIdx.x; }", Style.HYBRID),
        ("__global__ void k(int* x, int block_num) { *x = block_num; }", Style.SIMT),
        ("__global__ void k(int* block_idx) { *block_idx += 1; }", Style.SIMT),
        ("struct T { int a, block_num, b; }; __global__ void k(T t) { t.block_num; }", Style.SIMT),
        ("__global__ void k(Theirs* t) { t->block_idx; }", Style.SIMT),
        ("__global__ void k(GM_ADDR x); void f() { k<<<g(1, 2), 32, 0, s>>>(0); }", Style.SIMT),
        ("__global__ void k(GM_ADDR x); void f() { k<<<g(1, 2), 0, s>>>(0); }", Style.SIMD),
        ("__global__ void k(int* x, int n) { x[n * block_idx] = 1; }", Style.SIMD),
        ("int f() { return block_num; } __global__ void k() {}", Style.SIMD),
        ("__global__ void k(__gm__ int* x) { P blockIdx{3}; *x = blockIdx.x; }", Style.SIMD),
        ("__global__ void k(__gm__ int* x, P p) { *x = p.blockDim.x; }", Style.SIMD),
        ("__global__ void k(__gm__ int* x) { *x = 2 * blockDim.x; }", Style.SIMT),
        (f'#ifdef __CCE_KT_TEST__\n#include "kernel_operator.h"\n#endif\n{SIMT}', Style.SIMT),
    ],
)
def test_style(read, text, style):
    assert read(text).style is style


def test_headers_and_defines_take_part(read, tmp_path):
    (tmp_path / "inner.h").write_text('#pragma once\n#include "inner.h"\n__vector__')
    (tmp_path / "unused.h").write_text("__simt_vf__")
    text = f'#if N * 2 > 4\n#include "inner.h"\n#elif 0\n#include "unused.h"\n#endif\n{SIMT}'
    assert read(text, "-DN=2").style is Style.SIMT
    source = read(text, "-D", "N=(3)")
    assert source.style is Style.SIMD
    assert {path.name for path in source.headers} == {"inner.h"}


@pytest.mark.parametrize(
    ("condition", "kernels"),
    [
        ("ifndef __CCE_KT_TEST__", "yes"),
        ("ifdef __CUDACC__", "no"),
        ("if __CUDA_ARCH__ >= 700", "no"),
        ("ifndef __global__", "no"),
        ("if __GNUC__ > 3", "yes"),
        ("if SIZE_MAX > 0xffffffff", "yes"),
        ('if __has_include("kernel_operator.h")', "yes"),
        ('if __has_include("absent.h")', "no"),
        ("if FLAG", "no"),
        ("if defined(LEVEL) && LEVEL > 1", "no"),
        ("if !defined(LEVEL) || LEVEL > 1", "yes"),
    ],
)
def test_conditions_on_names_that_the_file_does_not_define(read, condition, kernels):
    text = f"#{condition}\n__global__ void yes();\n#else\n__global__ void no();\n#endif"
    assert list(read(text).kernels) == kernels.split()


def test_kernels_and_their_limits_come_through_any_macro(read):
    kernels = read("""
        #include <climits>
        #define FILL(T) \\ \t
          __global__ void fill_##T(T* out) {}
        #define DECLARE FILL
        DECLARE(int)
        __global__ LAUNCH_BOUND(64) void bound() {}
        __global__ __launch_bounds__(CHAR_BIT * 4) void by_the_system() {}
        __global__ __mix__(1, 2) void mixed() {}
    """).kernels
    limits = {name: each.thread_limit for name, each in kernels.items()}
    assert limits == {"fill_int": 1024, "bound": 64, "by_the_system": 32, "mixed": 1024}


def test_a_header_of_the_toolkit_counts_when_an_option_includes_it(read):
    assert read("__global__ void k() {}", "-include", "kernel_operator.h").style is Style.SIMD


def test_headers_that_only_cann_has_hide_no_kernel(read):
    source = read(f'#include "lib/only_in_cann.h"\n#include <another.h>\n#error no\n{SIMT}')
    assert list(source.kernels) == ["k"]
    assert (source.headers, source.system_headers) == ({}, {"lib/only_in_cann.h", "another.h"})


def test_a_header_with_a_name_of_the_toolkits_is_still_the_users(read, tmp_path):
    (tmp_path / "kernel_operator.h").write_text(SIMT)
    source = read('#include "kernel_operator.h"')
    assert (list(source.kernels), source.style) == (["k"], Style.SIMT)
    assert list(source.headers) == [(tmp_path / "kernel_operator.h").resolve()]


def test_a_field_is_listed_under_its_own_struct(read):
    fields = read("""
        struct A { int a; };
        struct B final : A { int b : 3; union { int c; }; };
        typedef struct { int d; } D;
    """).fields
    assert (fields["A"], fields["B"]["b"]) == ({"a": False}, True)
    assert set(fields[""]) == set("xyzwcd")


def test_the_users_headers_are_found_wherever_a_compiler_finds_them(read, tmp_path, monkeypatch):
    own = {"acl/acl_mine.h": "", "c_api/mine.h": "", "cpath/a.h": "", "plus/b.h": ""}
    own |= {"forced.h": '#include "inner.h"', "inner.h": ""}
    unread = {"system/a.h": ""}
    for name, text in (own | unread).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "toolkit").symlink_to(find_install("emulator").include_dirs[0])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CPATH", "toolkit:cpath")
    monkeypatch.setenv("CPLUS_INCLUDE_PATH", "plus")
    names = ['"acl/acl_mine.h"', '"c_api/mine.h"', "<a.h>", "<b.h>", "<acl/acl_rt.h>"]
    text = "".join(f"#include {name}\n" for name in names) + SIMT
    source = read(text, "-isystem", "system", "-include", "forced.h")
    assert set(source.headers) == {(tmp_path / name).resolve() for name in own}
    assert source.style is Style.SIMT


def test_declarations(read):
    kernels = read("""
        namespace a::b { namespace { extern "C" {
        __launch_bounds__(512) __global__ void first(const __gm__ struct S* s, int, float v[]) {}
        }}}
        template <class T, class U = Pair<T, int>> __global__ void second(T*, Pair<T, U>);
        template <class T, class U> __global__ void second(T* x, Pair<T, U> pair) {}
        template __global__ void second<int>(int*, Pair<int, int>);
        __global__ __launch_bounds__(kThreads) void third(void) {}
    """).kernels
    assert list(kernels) == ["a::b::first", "second", "third"]
    first, second, third = kernels.values()
    assert [each.name for each in first.parameters] == ["s", "", "v"]
    assert [each.name for each in second.parameters] == ["x", "pair"]
    assert "".join(second.template[1].default) == "Pair<T,int>"
    assert (first.thread_limit, second.thread_limit, third.thread_limit) == (512, 1024, None)
    assert third.parameters == ()


PIECES = r"""__global__ void k ( ) { } < > >> , ; :: template typename struct namespace extern "C"
    = [ ] " ' /* \ ## # A F __launch_bounds__ __attribute__ 1 0 / ... defined""".split()  # noqa: SIM905
LINES = ["if", "else", "elif", "endif", "define A", "define F(", "define", "include", "undef"]


@settings(max_examples=10)  # Each runs the preprocessor.
@given(st.lists(st.sampled_from([*PIECES, "\n", *(f"\n#{each}" for each in LINES)]), max_size=40))
def test_broken_text_is_left_for_the_compiler_to_report(read, pieces):
    source = read("__global__ " + " ".join(pieces))
    assert all(each.name.isidentifier() for each in source.kernels.values())
