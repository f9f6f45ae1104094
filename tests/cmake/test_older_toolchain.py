"""``ascendc_library()``, the ``bisheng`` command, and the host APIs that need the compile step."""

import json
import os
import platform
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from cmake_support import SOURCES, abs_output, execute
from support import run

pytestmark = pytest.mark.emulator

HERE = Path(__file__).parent
# Where pyacl-gather is, and where the test extra puts CMake and Ninja.
PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])

CORE = r"""
#include "acl/acl.h"
#include "utils/debug/asc_printf.h"
__global__ __aicore__ void say() { printf("%d %s", __CCE_AICORE__, WORD); }
int say_it() { say<<<1, nullptr, nullptr>>>(); return aclrtSynchronizeDevice(); }
"""
MAIN = """
#include "acl/acl.h"
int say_it();
int main() { return aclInit(nullptr) || aclrtSetDevice(0) || say_it(); }
"""
WITH_BISHENG = """
cmake_minimum_required(VERSION 3.16)
set(CMAKE_C_COMPILER bisheng)
set(CMAKE_CXX_COMPILER $ENV{ASCEND_HOME_PATH}/CPU-linux/ccec_compiler/bin/bisheng)
project(p)
add_library(core SHARED core.cpp)
target_compile_options(core PRIVATE -xcce --cce-aicore-arch=dav-c220-vec -Xhost-start -Xhost-end
                       "SHELL:-mllvm -cce-aicore-stack-size=0x8000" "SHELL:-include word.h")
target_include_directories(core PRIVATE .)
target_link_options(core PRIVATE --cce-fatobj-link)
add_executable(main main.cpp)
target_link_libraries(main core runtime ascendcl)
""".replace("CPU", platform.machine())


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    cache = tmp_path_factory.mktemp("the user's cache")
    return run([sys.executable, "-m", "pyacl_gather", "env"], PYACL_GATHER_CACHE=cache, PATH=PATH)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "my project").mkdir()
    (folder / "core.cpp").write_text(CORE)
    (folder / "main.cpp").write_text(MAIN)
    return folder


@pytest.fixture
def shell(exports, folder):
    def call(script, *arguments, status=0):
        command = ["sh", "-ec", f'eval "$0"; {script}', exports.stdout, *arguments]
        result = run(command, status=status, cwd=folder)
        return result.stdout + result.stderr

    return call


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "generator"), [("SHARED", "Unix Makefiles"), ("STATIC", "Ninja")])
def test_a_library_has_each_kind_of_launch_function_and_is_rebuilt(shell, folder, kind, generator):
    shutil.copytree(HERE / "older", folder, dirs_exist_ok=True)
    build = 'cmake -Bbuild "$@"; cmake --build build; cmake --install build'
    assert "warning" not in shell(build, "-G", generator, f"-DTYPE={kind}", "-DFACTOR=3").lower()
    assert execute(folder / "out/bin/main").stdout == "3 6 9 104 1 "
    assert (folder / "out/include/kernels/aclrtlaunch_scale.h").is_file()
    assert "Building" not in shell("cmake --build build")

    shell(build, "-DFACTOR=5")
    assert execute(folder / "build/main").stdout == "5 10 15 104 1 "
    (folder / "include/scale_tiling.h").touch()
    assert "kernels_0_kernels.o" in shell("cmake --build build --target kernels")


@pytest.mark.slow
def test_bisheng_serves_as_the_compiler_of_a_cmake_project(shell, folder):
    (folder / "CMakeLists.txt").write_text(WITH_BISHENG)
    for word in ("one", "two"):
        (folder / "word.h").write_text(f'#define WORD "{word}"')
        shell("cmake -Bbuild; cmake --build build")
        assert execute(folder / "build/main").stdout == f"220 {word}"


@pytest.mark.slow
def test_bisheng_builds_programs_and_archives_by_hand(shell, folder):
    shell(
        "bisheng -lib -x asc core.cpp -o libcore.a --npu-soc=Ascend950PR_9599 -D 'WORD=\"$(x)\"';"
        "ccec -c main.cpp; bisheng main.o -L. -lcore"
    )
    assert execute(folder / "a.out").stdout == "310 $(x)"
    sources = [SOURCES / name for name in ("main.cpp", "abs.asc", "tiler.aicpu")]
    shell('bisheng "$@" -o abs --npu-arch=dav-2201', *sources)
    assert execute(folder / "abs").stdout == abs_output("Ascend910B1")


def test_bisheng_keeps_a_shared_library_that_is_named_before_the_sources(shell, folder):
    (folder / "seven.c").write_text("int seven(void) { return 7; }")
    (folder / "uses.c").write_text("int seven(void); int main(void) { return seven() - 7; }")
    shell(
        "bisheng -shared -fPIC seven.c -o libseven.so;"
        'bisheng -L. -lseven uses.c -Wl,-rpath,"$PWD" -o uses; ./uses'
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "give --npu-arch=dav-2201 or"),
        ("--cce-aicore-arch=dav-c220-cube", "the Cube unit; the emulator has none"),
        ("--npu-soc=Ascend310P3", "--npu-soc is 'Ascend310P3'; the emulator runs"),
        ("-o core.cpp", "is both an input and the output"),
    ],
)
def test_bisheng_names_what_it_cannot_build(shell, options, message):
    assert message in shell(f"bisheng -xcce -c core.cpp {options}", status=1)


def test_the_older_cpu_mode_is_refused_with_the_mode_to_use(shell, folder):
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nfind_package(tikicpulib REQUIRED)"
    )
    assert "-DRUN_MODE=npu" in shell("cmake -Bbuild", status=1)


def test_aclrtc_compiles_kernels_for_each_launch_by_handle(shell, folder):
    shell('bisheng "$1" -lacl_rtc', HERE / "hosts/handles.cpp")
    result = run([folder / "a.out"], cwd=folder, PATH=PATH, PYACL_GATHER_SOC=None)
    assert result.stdout == "11 12 11 13 14 -7 "
    assert "kernel fill" in [t["name"] for t in json.loads((folder / "graph.json").read_text())]
    lost = run([folder / "a.out"], status=2, PATH=folder)
    assert lost.stdout.startswith("576000 aclrtc cannot find the compile step")


def test_securec_reports_its_errors_and_profiling_ranges_pair_up(shell):
    script = '. "$ASCEND_HOME_PATH/bin/setenv.bash"; bisheng -Wall -Wextra "$1"; ./a.out'
    output = shell(script, HERE / "hosts/helpers.c")
    assert output == "aclprofInit: the emulator writes no profiling data\n"
