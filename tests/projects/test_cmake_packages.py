"""A project's own CMake files, after ``eval "$(pyacl-gather env)"``. Set CMAKE to try another."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

import pytest
from support import run, run_cli

pytestmark = pytest.mark.emulator

PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
CMAKE = shutil.which(os.environ.get("CMAKE", "cmake"), path=PATH)

# As msopgen's build.sh does for an old CMake.
BUILD = """
    parse=$ASCEND_HOME_PATH/tools/tikcpp/ascendc_kernel_cmake/fwk_modules/util/preset_parse.py
    "$CMAKE" -S . -B build_out $("$PYTHON" "$parse" CMakePresets.json) &&
    "$CMAKE" --build build_out --target binary package
"""
CALL = """
import numpy as np, pyacl_gather as pg
x, y = pg.asarray([4, -1, 7], np.int32), pg.zeros(3, np.int32)
pg.aclnn.call("aclnnShift", x, y)
print(y.numpy().tolist())
try:
    pg.aclnn.call("aclnnProduct", x, y)
except pg.AclError as error:
    print(error)
"""


class Shell(NamedTuple):
    folder: Path
    exports: str

    def __call__(self, script, *, succeeds=True, **variables):
        command = ["bash", "-c", f"{self.exports}{script}"]
        variables |= {"CMAKE": CMAKE, "PYTHON": sys.executable, "PATH": PATH, "CALL": CALL}
        result = run(command, status=None, cwd=self.folder, **variables)
        output = result.stdout + result.stderr
        assert (result.returncode == 0) == succeeds, output
        return " ".join(output.split())


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cmake") / "project"
    shutil.copytree(Path(__file__).with_name("cmake_project"), folder)
    return Shell(folder, run_cli("env").stdout)


@pytest.fixture(scope="module")
def built(shell):
    """The build's output, and a copy of the installer."""
    output = shell(BUILD)
    (installer,) = (shell.folder / "build_out").glob("custom_opp_*.run")
    return output, shutil.copy(installer, shell.folder.parent)


def test_the_build_says_what_it_leaves_out(built):
    output, _ = built
    assert "ascend310p is left out" in output
    assert "cust_onnx_parsers is left out" in output
    assert "inner_api.cpp is left out" in output
    assert "warning: Product has no kernels for ascend910_93, so calls will fail" in output


def test_an_installed_package_runs_with_neither_project_nor_cache(built, shell, tmp_path):
    target = tmp_path / "it's $(touch hit)"
    script = """
        "$RUN" --quiet --install-path="$TARGET" && source "$TARGET/vendors/ours/bin/set_env.bash" &&
        PYACL_GATHER_CACHE=$TARGET/cache "$PYTHON" -c "$CALL"
    """
    empty = shell._replace(folder=tmp_path, exports="")
    output = empty(script, RUN=built[1], TARGET=target, PYACL_GATHER_SOC="910_93")

    assert "[11, 1, 17]" in output
    assert "`MmadParams` is part of Ascend C, but the emulator has no Cube unit" in output
    assert not (tmp_path / "hit").exists()
    headers = (target / "vendors/ours/op_api/include").iterdir()
    assert sorted(each.name for each in headers) == ["aclnn_product.h", "aclnn_shift.h"]


def test_by_default_the_vendor_goes_first_in_the_opp_folder_until_it_is_removed(built, tmp_path):
    (tmp_path / "vendors").mkdir()
    (config := tmp_path / "vendors/config.ini").write_text("load_priority=ours.2,ours,others\n")
    run([built[1]], ASCEND_OPP_PATH=tmp_path)
    assert config.read_text() == "load_priority=ours,ours.2,others\n"
    assert (tmp_path / "vendors/ours/op_api/lib/libcust_opapi.so").is_file()

    run([tmp_path / "vendors/ours/scripts/uninstall.sh"])
    assert config.read_text() == "load_priority=ours.2,others\n"
    assert list(config.parent.iterdir()) == [config]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ([], "ASCEND_OPP_PATH is not set"),
        (["--install-path=here"], "with an absolute path"),
        (["--install"], "--install is no option"),
    ],
)
def test_the_installer_refuses_a_mistake(built, tmp_path, options, reason):
    assert reason in run([built[1], *options], status=1, cwd=tmp_path, TMPDIR=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.usefixtures("built")
@pytest.mark.parametrize(
    ("form", "file"), [("STATIC", "libours.a"), ("SHARED", "libcust_opapi.so")]
)
def test_a_program_links_the_package_as_a_library(shell, form, file):
    shell(f"""
        "$CMAKE" -S . -B build_out -DFORM={form} -DCMAKE_INSTALL_PREFIX=$PWD/{form} &&
        "$CMAKE" --build build_out --target install &&
        "$CMAKE" -S app -B app/build -Dours_DIR=$PWD/{form}/lib/cmake/ours &&
        "$CMAKE" --build app/build
    """)
    assert (shell.folder / form / "lib" / file).is_file()
    output = run([shell.folder / "app/build/app"], PYACL_GATHER_SOC="910_93").stdout
    assert output == "5 -1 63, version 7"


@pytest.mark.parametrize(
    ("calls", "reason"),
    [
        ("npu_op_package(p TYPE ZIP)", "TYPE is 'ZIP'; give RUN, SHARED or STATIC"),
        ('npu_op_package(p TYPE RUN CONFIG VENDOR_NAME "a b")', "the vendor's name is 'a b'"),
        ("npu_op_package(p TYPE RUN CONFIG INSTALL_PATH)", "has no value for INSTALL_PATH"),
        ("npu_op_package_add(p LIBRARY k)", "call npu_op_package(p) first"),
        ("npu_op_kernel_sources(k OP_TYPE Add)", "needs KERNEL_FILE"),
        ("npu_op_library(l KERNEL a.cpp)", "the type must be ACLNN, TILING"),
        (
            "set(ASCEND_COMPUTE_UNIT ascend310b)\nnpu_op_code_gen(SRC a.cpp PACKAGE p OUT_DIR o)",
            "ASCEND_COMPUTE_UNIT is ascend310b, but the emulator runs kernels of ascend910b",
        ),
    ],
)
def test_a_mistake_stops_cmake(shell, tmp_path, calls, reason):
    start = "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nfind_package(ASC REQUIRED)\n"
    (tmp_path / "CMakeLists.txt").write_text(start + calls)
    assert reason in shell._replace(folder=tmp_path)('"$CMAKE" -B build', succeeds=False)
