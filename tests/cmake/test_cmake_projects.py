"""Projects that were written for CANN, built after ``eval "$(pyacl-gather env)"``.

Set CMAKE to try another release of CMake.
"""

import os
import shutil
import sys
import sysconfig

import pytest
from cmake_support import MISSING_LINE, SOURCES, abs_output, execute
from support import ROOT, run

pytestmark = pytest.mark.emulator

# Where the test extra puts CMake and Ninja.
PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
CMAKE = shutil.which(os.environ.get("CMAKE", "cmake"), path=PATH)
MAKE, NINJA = "Unix Makefiles", "Ninja"

START = """
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
find_package(AICPU REQUIRED)
"""

LIBRARY_BEFORE_PROJECT = """
cmake_minimum_required(VERSION 3.16)
set(CANN $ENV{ASCEND_HOME_PATH})
set(CMAKE_PREFIX_PATH ${CANN}/compiler/tikcpp/ascendc_kernel_cmake)
find_package(ASC REQUIRED)
find_package(AICPU REQUIRED)
add_library(kernels SHARED abs.asc tiler.aicpu)
project(p LANGUAGES ASC AICPU CXX)
set_target_properties(kernels PROPERTIES LINKER_LANGUAGE CXX)
set(CPU ${CANN}/${CMAKE_SYSTEM_PROCESSOR}-linux)
target_include_directories(kernels PUBLIC ${CANN}/include ${CPU}/include ${CPU}/include/acl)
target_link_directories(kernels PUBLIC ${CPU}/lib64)
target_link_libraries(kernels PRIVATE ascendc_runtime runtime profapi unified_dlog mmpa ascend_dump
                      c_sec error_manager ascendcl tiling_api platform ascendalog pthread m dl)
target_compile_options(kernels PRIVATE -Wall -Werror
                       $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-2201 -std=c++17>)
add_executable(main main.cpp)
target_link_libraries(main kernels ${CANN}/lib64/libascendcl.so)
set_target_properties(main PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS main kernels DESTINATION ${PROJECT_SOURCE_DIR}/installed)
"""

SIMT = r"""
#include "acl/acl.h"
#include "utils/debug/asc_printf.h"
__global__ void last() { if (threadIdx.x == blockDim.x - 1) printf("thread %u\n", threadIdx.x); }
int main() {
  aclInit(nullptr), aclrtSetDevice(0);
  last<<<1, 64, 0, nullptr>>>();
  return aclrtSynchronizeDevice();
}
"""
SAY_CHIP = r"""
#include <stdio.h>
#include "acl/acl.h"
int main() { return aclInit(nullptr) || printf("%s", aclrtGetSocName()) < 0; }
"""


class Project:
    def __init__(self, folder, cache, exports):
        self.folder, self.cache, self._exports = folder, cache, exports

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)

    def cmake(self, *arguments, succeeds=True):
        command = ["sh", "-c", 'eval "$0" && exec "$@"', self._exports, CMAKE, *arguments]
        result = run(command, status=None, cwd=self.folder, PATH=PATH)
        output = result.stdout + result.stderr
        assert (result.returncode == 0) == succeeds, output
        assert "Warning" not in output
        return output

    def configure(self, *options, generator=MAKE, **expected):
        return self.cmake("-S.", "-Bbuild", "-G", generator, *options, **expected)

    def build(self, **expected):
        return self.cmake("--build", "build", **expected)

    def output(self, program="build/main"):
        return execute(self.folder / program).stdout


@pytest.fixture
def project(tmp_path):
    cache = tmp_path / "the user's 缓存"
    exports = run([sys.executable, "-m", "pyacl_gather", "env"], PYACL_GATHER_CACHE=cache).stdout
    return Project(shutil.copytree(SOURCES, tmp_path / "my project"), cache, exports)


def test_the_tiling_example_scales_and_reports_a_failed_tiler(project):
    project.cmake("-S", ROOT / "examples/tiling", "-Bbuild", "-DCMAKE_ASC_FLAGS=-O0 -Wall -Werror")
    project.build()
    assert project.output() == "Ascend910B1: scaled 9999 elements, 0 wrong\n"

    failed = run([project.folder / "build/main", 10_001], status=1)
    assert failed.stdout == "the length is 10001, but the arrays hold 10000\n"
    assert failed.stderr.startswith("error 507018")


def test_a_library_from_before_the_project_is_shared_and_runs_when_installed(project):
    project.write("CMakeLists.txt", LIBRARY_BEFORE_PROJECT)
    project.configure("-DCMAKE_BUILD_TYPE=Debug")
    project.build()
    assert project.output() == abs_output("Ascend910B1")

    project.cmake("--install", "build")
    shutil.rmtree(project.folder / "build")
    shutil.rmtree(project.cache)
    assert (project.folder / "installed/libkernels.so").exists()
    assert project.output("installed/main") == abs_output("Ascend910B1")


@pytest.mark.slow
def test_a_static_library_of_cpp_files_in_a_subfolder(project):
    (project.folder / "abs.asc").rename(project.folder / "abs.cpp")
    (project.folder / "tiler.aicpu").rename(project.folder / "tiler.cpp")
    project.write(
        "CMakeLists.txt",
        f"""{START}
        project(p LANGUAGES ASC AICPU CXX)
        add_definitions(-DFACTOR=3)
        add_subdirectory(kernels)
        add_executable(main main.cpp)
        target_link_libraries(main kernels runtime_camodel npu_drv_camodel)
        """,
    )
    project.write(
        "kernels/CMakeLists.txt",
        """
        set_source_files_properties(../abs.cpp PROPERTIES LANGUAGE ASC)
        set_source_files_properties(../tiler.cpp PROPERTIES LANGUAGE AICPU)
        add_library(kernels STATIC ../abs.cpp ../tiler.cpp)
        """,
    )
    project.configure("-DCMAKE_ASC_RUN_MODE=sim", "-DCMAKE_ASC_FLAGS=-O0", generator=NINJA)
    project.build()
    assert project.output() == abs_output("Ascend950PR_9579", factor=3)


@pytest.mark.parametrize("generator", [MAKE, NINJA])
@pytest.mark.slow
def test_a_changed_header_or_architecture_rebuilds_and_nothing_else_does(project, generator):
    project.write("CMakeLists.txt", f"{START}project(p LANGUAGES ASC)\nadd_subdirectory(sub)")
    project.write("sub/CMakeLists.txt", "add_executable(main main.asc)")
    project.write("sub/main.asc", '#include "the program.h"')
    project.write("sub/the program.h", SAY_CHIP)
    project.configure("-DCMAKE_ASC_ARCHITECTURES=dav-2201", generator=generator)
    project.build()
    assert project.output("build/sub/main") == "Ascend910B1"
    assert "Building" not in project.build()

    project.write("sub/the program.h", SAY_CHIP.replace('"%s"', '"on %s"'))
    project.build()
    assert project.output("build/sub/main") == "on Ascend910B1"

    project.configure("-DCMAKE_ASC_ARCHITECTURES=dav-3510", generator=generator)
    project.build()
    assert project.output("build/sub/main") == "on Ascend950PR_9579"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("set(CMAKE_ASC_ENABLE_SIMT ON)", ""),
        (
            "set(CMAKE_ASC_ARCHITECTURES dav-2201)",
            """
            target_compile_options(main PRIVATE --npu-arch=dav-3510 --enable-simt -std=c++14)
            target_link_options(main PRIVATE --npu-arch=dav-3510)
            """,
        ),
    ],
    ids=["project", "target"],
)
@pytest.mark.slow
def test_simt_is_enabled_for_a_project_or_a_target(project, before, after):
    project.write("main.asc", SIMT)
    middle = "project(p LANGUAGES ASC)\nadd_executable(main main.asc)"
    project.write("CMakeLists.txt", f"{START}{before}\n{middle}\n{after}")
    project.configure()
    project.build()
    assert project.output() == "thread 63\n"


@pytest.mark.slow
def test_the_two_kernels_may_lie_in_libraries_of_their_own(project):
    project.write(
        "CMakeLists.txt",
        f"""{START}
        project(p LANGUAGES ASC AICPU CXX)
        add_library(tiler SHARED tiler.aicpu)
        add_library(core SHARED abs.asc)
        set_target_properties(core PROPERTIES LINKER_LANGUAGE ASC VERSION 1.2)
        add_executable(main main.cpp)
        target_link_libraries(main core tiler)
        """,
    )
    project.configure("-DCMAKE_ASC_FLAGS=-O0", generator=NINJA)
    project.build()
    assert project.output() == abs_output("Ascend950PR_9579")


@pytest.mark.slow
def test_a_missing_instance_fails_the_link_of_a_shared_library_with_the_line_to_add(project):
    project.write("CMakeLists.txt", LIBRARY_BEFORE_PROJECT + "add_definitions(-DFORGET_INSTANCE)")
    project.configure("-DCMAKE_ASC_FLAGS=-O0")
    assert MISSING_LINE in project.build(succeeds=False).splitlines()
    assert not (project.folder / "build/libkernels.so").exists()


@pytest.mark.parametrize(
    ("setting", "remedy"),
    [
        ("CMAKE_ASC_RUN_MODE=gpu", "is 'gpu'; set it to npu, sim or cpu"),
        ("CMAKE_ASC_ARCHITECTURES=dav-2002", "is 'dav-2002'; set it to one of dav-2201"),
        ("SOC_VERSION=Ascend310P3", "a chip that runs kernels: 910b, 910_93, 950"),
    ],
)
def test_a_bad_setting_is_named(project, setting, remedy):
    project.write("CMakeLists.txt", f"{START}project(p LANGUAGES ASC)")
    assert remedy in " ".join(project.configure(f"-D{setting}", succeeds=False).split())


@pytest.mark.parametrize(
    ("setting", "arch"),
    [
        ("CMAKE_ASC_ARCHITECTURES=910B", "dav-2201"),
        ("CMAKE_ASC_ARCHITECTURES=Ascend950PR_9599", "dav-3510"),
        ("SOC_VERSION=ascend910_93", "dav-2201"),
        ("SOC_VERSION=Ascend910B4-1", "dav-2201"),
        ("CMAKE_ASC_ARCHITECTURES=950", "dav-3510"),
    ],
)
def test_a_chip_stands_for_its_architecture(project, setting, arch):
    project.write("CMakeLists.txt", f"{START}project(p LANGUAGES ASC)\nadd_library(k abs.asc)")
    project.configure(f"-D{setting}")
    assert (
        f"--npu-arch={arch} " in (project.folder / "build/CMakeFiles/k.dir/build.make").read_text()
    )


@pytest.mark.parametrize("generator", [MAKE, NINJA])
@pytest.mark.slow
def test_a_failed_instrumented_build_or_a_changed_response_file_rebuilds(project, generator):
    mark, flags, compiler = (project.folder / name for name in ("dies", "flags", "compiler"))
    dies = f'*-fsanitize=kernel-address*) [ -e "{mark}" ] && exit 1'
    project.write("compiler", f'#!/bin/sh\ncase "$*" in {dies};; esac\nexec c++ "$@"\n')
    compiler.chmod(0o755)
    mark.touch()
    flags.write_text("-DSTATUS=1")
    project.write("main.asc", "int main() { return STATUS; }")
    target = f'add_executable(main main.asc)\ntarget_compile_options(main PRIVATE "@{flags}")'
    project.write("CMakeLists.txt", f"{START}project(p LANGUAGES ASC)\n{target}")
    project.configure(f"-DCMAKE_CXX_COMPILER={compiler}", generator=generator)
    assert "instrumented build failed" in project.build()
    mark.unlink()
    assert "Building" in project.build()
    assert "Building" not in project.build()

    flags.write_text("-DSTATUS=2")
    project.build()
    run([project.folder / "build/main"], status=2)
