"""Strided loops that run in step, against the same kernels with their threads one by one."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather._ascendc.rewrite.in_step import TURN
from pyacl_gather._ascendc.rewrite.passes import rewrite
from pyacl_gather._ascendc.target import Target
from pyacl_gather.compiler import build_library

pytestmark = [pytest.mark.dav_3510, pytest.mark.emulator]

SOURCE = Path(__file__).with_name("in_step.asc")
STRICT = ["-Wall", "-Wextra", "-Werror", "-Wno-unused-parameter"]
X = np.random.default_rng(0).integers(-(2**31) + 1, 2**31, 40_000, "i4")


@functools.cache
def module(in_step=True):
    return pg.compile(SOURCE, options=["--enable-simt", *STRICT], debug=not in_step)


def run(kernel, n=X.size, width=7, x=X, blocks=2, threads=64):
    out = pg.asarray(X[::-1] >> 8)
    kernel(pg.asarray(x), out, n, width, blocks=blocks, threads=threads)
    return out.numpy()


def test_which_loops_run_in_step(tmp_path):
    text = re.sub(r"#(.*\\\n)?.*", "", SOURCE.read_text()).replace("__aicore__", "")
    head = r"__global__ void \1(const int* x, int* out, int n, int width)"
    text = re.sub(r"KERNEL\((\w+)\)", head, text)
    kernels = rewrite(text, Target(3510, pure_simt=True), tmp_path).split("\n\n")
    found = {m[1]: TURN in each for each in kernels if (m := re.search(r"void (\w+)\(const", each))}
    assert len(found) == text.count("__global__")
    assert found == {name: not name.startswith("alone") for name in found}
    # A failed compile would have been tried again without the rewriting.
    assert b"run_ahead" in build_library(SOURCE, options=["--enable-simt", *STRICT]).read_bytes()


@pytest.mark.parametrize(
    "name", ["plain", "with_while", "divides", "reads_first", "diverges", "reduces", "counts"]
)
def test_results_agree(name):
    for blocks, threads in [(1, 2), (3, 34), (2, 600), (1, 2048), (40, 512)]:
        for n in (0, 5, 4 * blocks * threads % X.size + 1, X.size - 3):
            shape = {"n": n, "blocks": blocks, "threads": threads}
            ours, plain = (run(module(each).kernel(name), **shape) for each in (True, False))
            assert_array_equal(ours, plain, str(shape))


@pytest.mark.parametrize("width", [1, 2, 3, 128, 65537, 2**31 - 1, -1, -5])
def test_division_is_exact(width):
    x = np.concatenate([X[:-600], np.resize(np.int32([-1, 0, 1, 2**31 - 1, width, -2]), 600)])
    ours, plain = (run(module(each).kernel("divides"), width=width, x=x) for each in (True, False))
    assert_array_equal(ours, plain)


@pytest.mark.parametrize("threads", [(1, 1), (1, 8), (40, 3)])
def test_each_row_of_a_block_runs_in_step(threads):
    own = np.arange(X.size, dtype="i4") % np.prod(threads, dtype="i4")
    assert_array_equal(run(module().kernel("in_rows"), threads=threads), X + own)


@pytest.mark.parametrize("element", [0, 77, 128 * 200, 128 * 200 + 101, X.size - 1])
def test_a_fault_names_its_thread(element):
    place = f"block {element % 128 // 64}, thread {element % 64}: it accessed unmapped"
    with pytest.raises(pg.DeviceFault, match=place):
        run(module().kernel("follows"), width=int(X[element]))


def test_a_division_by_zero_names_its_line():
    line = 1 + SOURCE.read_text().split("x[i] / width")[0].count("\n")
    with pytest.raises(pg.DeviceFault, match=rf"thread \d+: .* by zero at .*in_step.asc:{line}\b"):
        run(module().kernel("divides"), width=0)


def test_the_checker_finds_nothing():
    with pg.check():
        checked = run(module().kernel("reduces"), n=2000)
    assert_array_equal(checked, run(module().kernel("reduces"), n=2000))


def test_a_source_that_only_compiles_without_it():
    source = """
    __aicore__ inline void Bump(int& value) { ++value; }
    __global__ void bump(const int* x, int* out, int n, int width) {
      for (int i = threadIdx.x; i < n; i += blockDim.x) Bump(width), out[i] = width;
    }"""
    kernel = pg.compile_source(source, options=["--enable-simt"]).kernel("bump")
    assert_array_equal(run(kernel, blocks=1), 8 + np.arange(X.size) // 64)


COUNTING = """
struct Sums { int each[1]; __aicore__ int next() { return ++each[0]; } };
struct Pair { int& sum; int step; };
struct Packed { unsigned low : 16, high : 16; };
using Alias = int&;
constexpr int global = 1;
__aicore__ inline int Next(unsigned* state) { return ++*state; }
__global__ void count(int* out, int n, int zero, int one, Sums start) {
  PROLOGUE
  for (int i = threadIdx.x; i < n; i += blockDim.x) { ROUND }
}"""
# In each, a thread writes the number of its round.
HARD_TO_READ = {
    "member": ("Sums sums = start;", "out[i] = sums.each[0] += 1;"),
    "method": ("Sums sums = start;", "out[i] = sums.next();"),
    "alias": ("int sum = 0;", "Alias same = sum; out[i] = ++same;"),
    "designator": ("int sum = 0;", "Pair p{.sum = sum, .step = 1}; out[i] = p.sum += p.step;"),
    "shift": ("unsigned bits = 1u << 30;", "out[i] = __builtin_clz(bits); bits >>= 1;"),
    "early shift": ("int w = 128; if (n) w >>= 1;", "out[i] = i / w + 1;"),
    "kernel's name": (
        "int count = 1; if (n) count = 32; int w = count * 2;",
        "out[i] = i / w + 1;",
    ),
    "constant's name": (
        "int global = 1; if (n) global = 64; int w = global;",
        "out[i] = i / w + 1;",
    ),
    "cast": ("", "out[i] = Next((unsigned*)&zero);"),
    "typedef": (
        "typedef int T; int* own = out + threadIdx.x; int first = (T)*own;",
        "out[i] = first + i / 64 + 1;",
    ),
    "bit-field": ("", "Packed p{unsigned(i), 0}; out[i] = (p.low / one - n < 0) + i / 64;"),
}


@pytest.mark.parametrize("case", HARD_TO_READ)
def test_code_that_is_hard_to_read(case):
    source = COUNTING.replace("PROLOGUE", HARD_TO_READ[case][0])
    source = source.replace("ROUND", HARD_TO_READ[case][1])
    kernel, out = (
        pg.compile_source(source, options=["--enable-simt"]).kernel("count"),
        pg.zeros(1920, "i4"),
    )
    kernel(out, out.size, 0, 1, {"each": [0]}, blocks=1, threads=64)
    assert_array_equal(out.numpy(), 1 + np.arange(out.size) // 64)


def test_a_counter_that_is_declared_twice_does_not_compile():
    source = COUNTING.replace("PROLOGUE", "").replace("ROUND", "int i = 0; out[i] = 1;")
    with pytest.raises(pg.CompileError, match=r"rede\w+ of"):
        pg.compile_source(source, options=["--enable-simt"])


def test_a_vector_function(tmp_path):
    source = """
    __simt_vf__ inline void Twice(const int* x, int* out, int n) {
      for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = 2 * x[i];
    }
    __global__ __vector__ void twice(const int* x, int* out, int n, int width) {
      asc_vf_call<Twice>(dim3(100), x, out, n);
      asc_vf_call<Twice>(dim3(width), out, out, n);
    }"""
    (path := tmp_path / "twice.asc").write_text(source)
    assert b"run_ahead" in build_library(path).read_bytes()
    assert_array_equal(run(pg.compile(path).kernel("twice"), blocks=1, threads=None), 4 * X)
