"""A check that cannot see a kernel fails, and names do not blind it."""

import shlex
import shutil
import sys
from pathlib import Path

import pytest
from check_support import finds
from support import run, run_cli

import pyacl_gather as pg
from pyacl_gather._toolchain.host_compiler import find_compiler
from pyacl_gather._toolkit import find_install

pytestmark = pytest.mark.emulator

FILL = """
__global__ __vector__ void fill(__gm__ int32_t* out, int32_t count) {
  for (int32_t i = 0; i < count; ++i) out[i] = 7;
}
"""
# Its kernel stores through a function of another file.
PROGRAM = """
#include "acl/acl.h"
__aicore__ void store(__gm__ int32_t* out);
__global__ __vector__ void fill(__gm__ int32_t* out) { store(out); }
int main() {
  void* out;
  aclInit(nullptr), aclrtSetDevice(0), aclrtMalloc(&out, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  fill<<<1, 0, nullptr>>>((int32_t*)out);
  return aclrtSynchronizeDevice() || aclrtFree(out);
}
"""
STORE = "__aicore__ void store(__gm__ int32_t* out) { *out = 7; }"
# In UTF-8, 加 and à end in the byte 0xA0 and 入 has 0x85, which are spaces in Latin-1.
NAMES = """
namespace 入口 {
__gm__ int32_t 偏加 = 1;
struct 参加 { int32_t 加; };
__aicore__ int32_t 加一(int32_t 入) { static int32_t à = 0; return 入 + 偏加 + à; }
template <typename 型加>
__global__ __vector__ void 写加(__gm__ 型加* 出加, 参加 入参) {
  __ubuf__ int32_t 缓加[8];
  缓加[0] = 加一(入参.加);
  出加[入参.加] = 缓加[0];
}
}
"""


@pytest.fixture
def out_of_memory(tmp_path, monkeypatch):
    """While this file exists, the compiler dies in each instrumented build."""
    mark, compiler = tmp_path / "out-of-memory", tmp_path / "compiler"
    dies = f"*-fsanitize=kernel-address*) [ -e {shlex.quote(str(mark))} ] && kill -KILL $$"
    real = shlex.join(find_compiler(is_c=False))
    compiler.write_text(f'#!/bin/sh\ncase "$*" in {dies};; esac\nexec {real} "$@"\n')
    compiler.chmod(0o755)
    monkeypatch.setenv("CXX", str(compiler))
    monkeypatch.chdir(tmp_path)
    mark.touch()
    return mark


def test_the_kernel_runs_but_passes_no_check_and_is_not_cached(runtime, out_of_memory, capfd):
    fill, out = pg.compile_source(FILL).kernel("fill"), pg.zeros(30, "i4")
    assert "instrumented build failed" in capfd.readouterr().err
    fill(out, 30, blocks=1)
    assert (out.numpy() == 7).all()
    for _ in range(2):
        with finds("unchecked-kernel") as found:
            fill(out, 30, blocks=1)
            fill(out, 30, blocks=1)
        assert (found[0].kernel, found[0].count) == ("fill", 2)
        assert "could not instrument source.asc" in found[0].message
    with pg.check():
        pg.asarray([1]).numpy()

    out_of_memory.unlink()
    with finds("out-of-bounds"):
        pg.compile_source(FILL).kernel("fill")(out, 31, blocks=1)


@pytest.mark.release_9
def test_nor_does_a_graph_that_holds_it(stream, out_of_memory):
    fill, out = pg.compile_source(FILL).kernel("fill"), pg.zeros(1, "i4")
    with stream.capture() as graph:
        fill(out, 1, blocks=1, stream=stream)
    with graph, finds("unchecked-kernel"):
        graph.launch(stream=stream)


def test_the_plugin_fails_the_test(tmp_path, out_of_memory):
    (tmp_path / "test_mine.py").write_text(
        "import pyacl_gather as pg\ndef test_fill():\n"
        f"    pg.compile_source({FILL!r}).kernel('fill')(pg.zeros(1, 'i4'), 1, blocks=1)\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "pyacl_gather", "--acl-check"]
    report = run(command, status=1, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1).stdout
    assert "unchecked-kernel: the accesses of kernel fill cannot be checked" in report


def test_a_program_fails_even_if_only_a_callee_is_unseen(tmp_path, out_of_memory):
    (tmp_path / "main.asc").write_text(PROGRAM)
    (tmp_path / "store.asc").write_text(STORE)
    assert "store.asc: warning" in run_cli("cc", "-c", "store.asc", "-o", "store.o").stderr
    out_of_memory.unlink()
    run_cli("cc", "main.asc", "store.o", "-Wl,--gc-sections", "-s", "-o", "main")
    run(["./main"])
    report = run(["./main"], status=1, PYACL_GATHER_CHECK=1).stderr
    assert report.startswith("unchecked-kernel: ")
    assert "could not instrument store.asc" in report


@pytest.mark.parametrize("compiler", list(filter(shutil.which, ["g++", "clang++"])))
def test_names_in_any_script_are_checked(runtime, tmp_path, monkeypatch, capfd, compiler):
    monkeypatch.setenv("CXX", compiler)
    (path := tmp_path / "加 入.asc").write_text(NAMES, encoding="utf-8")
    kernel, out = pg.compile(path).kernel("写加"), pg.zeros(4, "i4")
    with pg.check():
        kernel(out, {"加": 3}, blocks=1)
    assert (list(out.numpy()), capfd.readouterr().err) == ([0, 0, 0, 4], "")
    with finds("out-of-bounds") as found:
        kernel(out, {"加": 4}, blocks=1)
    assert (found[0].kernel, found[0].file, found[0].line) == ("写加", str(path), 10)
    assert "of 出加, an array" in found[0].message


@pytest.mark.parametrize("compiler", list(filter(shutil.which, ["g++", "clang++"])))
def test_so_is_an_ai_cpu_kernel(runtime, monkeypatch, compiler):
    monkeypatch.setenv("CXX", compiler)
    text = """
        struct 参加 { int* 加; };
        __global__ __aicpu__ int 写加(参加* 入) { return 入->加[1] = 0; }
    """
    kernel = pg.compile_source(text, ".aicpu").kernel("写加")
    with finds("out-of-bounds"):
        kernel({"加": pg.zeros(1, "i4")})


@pytest.mark.skipif(not shutil.which("clang++"), reason="needs clang++")
def test_our_headers_stay_ours_in_a_template_that_is_built_after_a_chdir(
    runtime, tmp_path, monkeypatch
):
    monkeypatch.setenv("CXX", "clang++")
    monkeypatch.chdir(find_install().root)
    module = pg.compile_source("""#include "kernel_operator.h"
        template <int N> __global__ __vector__ void put() {
          AscendC::LocalMemAllocator<>().Alloc<float>(8).SetValue(N, 1.0f);
        }""")
    monkeypatch.chdir(tmp_path)
    with finds("out-of-bounds") as found:
        module.kernel("put<8>")(blocks=1)
    assert (Path(found[0].file).name, found[0].line) == ("source.asc", 3)
