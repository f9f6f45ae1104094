"""On CANN, a project goes through the toolkit's CMake functions, and has to be loaded in time."""

import os
import shutil
import sysconfig

import fake_cann
import pytest
from fake_bisheng import A2, Cann

from pyacl_gather import UnsupportedError
from pyacl_gather._selftest.cases import SOURCES
from pyacl_gather._toolchain.operator_build import Kernel, Sources, build_package
from pyacl_gather._toolkit import find_install

PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
START = """
import os
def attempt():
    try:
        op = pg.compile_operator("project")
        x = np.arange(128, dtype=np.float32).reshape(2, 64)
        print("right" if np.array_equal(op(pg.asarray(x), factor=-3.0)[0], x * -3) else "wrong")
    except (pg.ToolkitError, pg.CompileError) as error:
        print(type(error).__name__, error)
"""
GATHER = "pg.gather(pg.asarray([1.0, 2.0]), 0, [1])\n"


def make_cann(folder):
    shutil.copytree(SOURCES / "project", folder / "project")
    return Cann(folder)


def python(cann, code, **variables):
    return cann.python(START + code, A2, PATH=PATH, **variables).stdout


@pytest.fixture(scope="module")
def cann(tmp_path_factory):
    made = make_cann(tmp_path_factory.mktemp("cann"))
    made.add_operator_build()
    return made


def test_the_package_is_built_once_and_outside_the_project(cann):
    before = sorted((cann.folder / "project").rglob("*"))
    code = "attempt(); attempt(); print(pg.backend().name, os.environ['ASCEND_CUSTOM_OPP_PATH'])"
    first = python(cann, code, ASCEND_CUSTOM_OPP_PATH="/mine")

    assert first.startswith("right\nright\ncann /")
    assert first.endswith(":/mine\n")
    assert python(cann, code, ASCEND_CUSTOM_OPP_PATH="/mine") == first
    projects = (cann.folder / "projects.log").read_text()
    assert projects.count("set(ASCEND_COMPUTE_UNIT ascend910b)") == 1
    assert sorted((cann.folder / "project").rglob("*")) == before


def test_after_any_operator_it_is_too_late_and_the_remedy_works(cann):
    output = python(cann, f"{GATHER}attempt()")
    assert output.startswith("ToolkitError SelftestScale has been built, but it is too late")
    folder = output.partition("export ASCEND_CUSTOM_OPP_PATH=")[2].partition(":")[0]
    assert python(cann, f"{GATHER}attempt()", ASCEND_CUSTOM_OPP_PATH=folder) == "right\n"


def test_several_packages_load_until_one_of_them_has_run(cann):
    code = """
from pathlib import Path
from pyacl_gather._opproject.cann import load_package
pg.compile_operator("project")
load_package(Path("/second"), ["Second"])
attempt()
load_package(Path("/third"), ["Third"])
"""
    failed = cann.python(START + code, A2, PATH=PATH, status=1)
    assert failed.stdout == "right\n"
    assert "Third has been built, but it is too late" in failed.stderr


def test_cann_itself_tells_of_an_operator_that_another_library_has_called(cann):
    descriptors = cann.install.lib64 / "libnnopbase.so"
    original = descriptors.read_bytes()
    source = cann.install._source(descriptors.name, {}) + '\nconst void* gBinCollector = "read";'
    try:
        fake_cann._compile(descriptors, source)
        assert "too late" in python(cann, "attempt()")
    finally:
        descriptors.write_bytes(original)


def test_what_a_shell_would_interpret_is_refused(cann, monkeypatch):
    kernels = {"Scale": Kernel(cann.folder / "scale.cpp", ["-DNAME=`touch hit`"])}
    monkeypatch.setenv("PATH", PATH)
    monkeypatch.setenv("ASCEND_HOME_PATH", str(cann.install.root))
    with pytest.raises(UnsupportedError, match="cannot take '-DNAME=`touch hit`'"):
        build_package(find_install("cann"), Sources("ascend910b", "dav-2201", [], [], kernels))


def test_a_toolkit_that_cannot_build_says_why(tmp_path):
    cann = make_cann(tmp_path)
    config = cann.install.root / "compiler/tikcpp/ascendc_kernel_cmake/asc-config.cmake"
    code = f"""
attempt()
os.makedirs({str(config.parent)!r})
open({str(config)!r}, "w").write('message(FATAL_ERROR "no licence")')
attempt()
"""
    missing, _, failed = python(cann, code).partition("\n")
    assert "cannot build operator projects" in missing
    assert failed.startswith("CompileError CANN's operator build failed")
    assert "no licence" in failed
