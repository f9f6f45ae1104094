"""What is found in a source before any compiler runs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyacl_gather.compiler.build import read_source
from pyacl_gather.compiler.source import Style

SIMT = "__global__ void k(float* x) { x[threadIdx.x] = 1; }"


@pytest.fixture
def read(tmp_path):
    def read(text, *options, name="k.asc"):
        (tmp_path / name).write_text(text)
        return read_source(tmp_path / name, "dav-3510", options, force_simt=False)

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
    assert {path.name for path in source.headers} == {"inner.h", "unused.h"}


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


@given(st.lists(st.sampled_from([*PIECES, "\n", *(f"\n#{each}" for each in LINES)]), max_size=40))
def test_broken_text_is_left_for_the_compiler_to_report(read, pieces):
    source = read("__global__ " + " ".join(pieces))
    assert all(each.name.isidentifier() for each in source.kernels.values())
