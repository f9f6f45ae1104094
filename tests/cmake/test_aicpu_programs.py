"""AI CPU kernels in C++ programs that ``pyacl-gather cc`` builds."""

import shutil
from pathlib import Path

import pytest
from cmake_support import MISSING_LINE, SOURCES, abs_output, execute

from pyacl_gather.cli import main

pytestmark = pytest.mark.emulator

TILERS = r"""
#include "aicpu_api.h"
struct Arguments { int32_t value; };
template <typename T> __global__ __aicpu__ uint32_t untyped(void* arguments) {
  AscendC::printf("untyped %d\n", int(sizeof(T)) * static_cast<Arguments*>(arguments)->value);
  return 0;
}
template __global__ __aicpu__ uint32_t untyped<int16_t>(void*);
template <typename T> __global__ __aicpu__ int32_t deduced(T* given) { return given->value; }
template __global__ __aicpu__ int32_t deduced<Arguments>(Arguments*);
extern "C" __global__ __aicpu__ uint32_t plain(void*) { return 0; }
"""
DECLARATIONS = r"""
#include <stdio.h>
#include "acl/acl.h"
struct Arguments { int32_t value; };
template <typename T> extern __global__ __aicpu__ uint32_t untyped(void*);
extern template __global__ __aicpu__ uint32_t untyped<int16_t>(void*);
template <typename T> extern __global__ __aicpu__ int32_t deduced(T*);
template extern __global__ __aicpu__ int32_t deduced<Arguments>(Arguments*);
extern "C" __global__ __aicpu__ uint32_t plain(void*);
"""
LAUNCHES = r"""
__global__ __vector__ void core() { printf("core\n"); }

void report(const char* name) {
  const int launched = aclrtGetLastError(ACL_RT_THREAD_LEVEL), ran = aclrtSynchronizeDevice();
  aclrtGetLastError(ACL_RT_THREAD_LEVEL);
  printf("%s %d %d\n", name, launched, ran);
  if (launched) fprintf(stderr, "%s\n", aclGetRecentErrMsg());
}

int main() {
  aclrtStream first, second;
  aclInit(nullptr), aclrtSetDevice(0), aclrtCreateStream(&first), aclrtCreateStream(&second);
  const Arguments good{21}, bad{-1};
  untyped<int16_t><<<1, nullptr, first>>>(&good, sizeof good); report("void");
  deduced<<<1, nullptr, first>>>(&bad, sizeof bad); report("negative");
  plain<<<1, nullptr, first>>>(nullptr, 0); report("nothing");
  void* on_device;
  aclrtMalloc(&on_device, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  plain<<<1, nullptr, first>>>(on_device, 4); report("device");

  core<<<1, nullptr, first>>>(); report("core second");
  core<<<1, nullptr, second>>>(); report("own stream");
  plain<<<1, nullptr, second>>>(&good, sizeof good); report("aicpu second");
  aclrtDestroyStream(second), aclrtCreateStream(&second);
  plain<<<1, nullptr, second>>>(&good, sizeof good); report("new stream");
}
"""


@pytest.fixture(autouse=True)
def scratch_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(shutil.copytree(SOURCES, tmp_path / "sources"))
    monkeypatch.setenv("PYACL_GATHER_BACKEND", "emulator")
    Path("t.aicpu").write_text(TILERS)


def cc(arguments, status=0):
    assert main(["cc", "-O0", *arguments.split()]) == status


def test_each_form_of_launch_and_the_rule_of_one_kind_for_each_stream():
    Path("main.asc").write_text(DECLARATIONS + LAUNCHES)
    cc("main.asc t.aicpu --npu-arch=dav-3510 -Wall -Wextra -Werror -o main")
    result = execute("main")
    assert result.stdout.splitlines() == [
        *("untyped 42", "void 0 0", "negative 0 507018", "nothing 0 0", "device 107000 0"),
        *("core second 107000 0", "core", "own stream 0 0", "aicpu second 107000 0"),
        "new stream 0 0",
    ]
    assert "must be in host memory" in result.stderr
    assert result.stderr.count("AI CPU and AI core launches may not share a stream") == 2


def test_a_missing_instance_gives_the_line_that_mends_a_careless_but_legal_program(capfd):
    cc("-c abs.asc --npu-arch=dav-2201 -o abs.o")
    cc("-c tiler.aicpu --npu-arch=dav-2201 -DFORGET_INSTANCE -o tiler.o")
    cc("-shared tiler.o -s -o libtiler.so")
    for inputs in ("-shared abs.o tiler.o --npu-arch=dav-2201", "main.cpp abs.o -L. -ltiler"):
        cc(f"{inputs} -o main", status=1)
        message, line = capfd.readouterr().err.splitlines()
        assert (message.partition(":")[0], line) == ("tiler.aicpu", MISSING_LINE)

    Path("tiler.aicpu").write_text(Path("tiler.aicpu").read_text() + line)
    cc("main.cpp abs.o tiler.aicpu --npu-arch=dav-2201 -DFORGET_INSTANCE -lascendalog -o main")
    assert execute("main").stdout == abs_output("Ascend910B1")


def test_the_errors_name_types_as_the_user_would(capfd):
    Path("main.asc").write_text("""
        template <typename T> extern __global__ __aicpu__ uint32_t untyped(void*);
        struct Arguments { int32_t value; };
        template <typename T> extern __global__ __aicpu__ uint32_t deduced(T*);
        void start(Arguments a) { untyped<half><<<1>>>(&a, 4); deduced<<<1>>>(&a, 4); }
    """)
    cc("-shared main.asc t.aicpu --npu-arch=dav-2201 -o main.so", status=1)
    errors = capfd.readouterr().err
    assert "\ntemplate __global__ __aicpu__ uint32_t untyped<half>(void*);\n" in errors
    assert "returns int32_t here, but is launched as uint32_t deduced<Arguments>(" in errors


def test_a_kernel_without_a_status_is_refused(capfd):
    Path("t.aicpu").write_text("\n__global__ __aicpu__ void tile(void*) {}")
    cc("-c t.aicpu --npu-arch=dav-2201 -o t.o", status=1)
    assert "tile: an AI CPU kernel must return a status" in capfd.readouterr().err
