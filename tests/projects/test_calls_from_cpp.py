"""A C++ program that calls a package's operators, also when the package is damaged."""

import re
import shutil
from pathlib import Path

import pytest
from support import run, run_cli

from pyacl_gather._toolkit import find_install

pytestmark = pytest.mark.emulator

PROJECT = Path(__file__).parent / "calls"
SOC = "Ascend950PR_9579"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with the package and the program."""
    folder = tmp_path_factory.mktemp("calls")
    run_cli("build-op", PROJECT, "-o", folder / "first", PYACL_GATHER_SOC=SOC)
    api = folder / "first/op_api"
    options = "-I", api / "include", "-L", api / "lib", "-lcust_opapi", "-O0", "--npu-arch=dav-3510"
    run_cli("cc", PROJECT / "main.cpp", *options, "-o", folder / "main")
    (folder / "first").rename(folder / "package")  # Out of the program's run path.
    return folder


@pytest.fixture
def package(built, tmp_path):
    """A copy to damage."""
    return Path(shutil.copytree(built / "package", tmp_path / "package"))


def run_scenario(built, scenario, package=None, **variables):
    libraries = (package or built / "package") / "op_api/lib"
    variables = {"PYACL_GATHER_SOC": SOC, "LD_LIBRARY_PATH": libraries, **variables}
    return run([built / "main", scenario], **variables)


def output_of(*arguments, **variables):
    return run_scenario(*arguments, **variables).stdout


@pytest.mark.parametrize(
    "scenario",
    [
        *("plain", "bad_arguments", "values_on_the_device", "moved_tensors", "moved_members"),
        *("strided_views", "computed_shape", "threads"),
    ],
)
def test_scenario(built, scenario):
    assert output_of(built, scenario) == "passed\n"


def findings_of(built, scenario):
    """The checker's findings, without the leaks: the program frees nothing."""
    text = run_scenario(built, scenario, status=None, PYACL_GATHER_CHECK=1)
    assert text.stdout == "passed\n"
    found = re.findall(r"^([a-z-]+: .*(?:\n  .*)+)", text.stderr, re.MULTILINE)
    return [each for each in found if not each.startswith("leak")]


@pytest.mark.parametrize("scenario", ["moved_members", "strided_views"])
def test_the_checker_follows_lists_and_copies(built, scenario):
    assert findings_of(built, scenario) == []


def test_the_checker_bounds_a_tensor_by_its_shape_and_blames_the_caller(built):
    (reading,) = findings_of(built, "overrun")
    assert "reads bytes [8, 12) of x, a view of 8 bytes" in reading
    lines = (PROJECT / "main.cpp").read_text().splitlines()
    (line,) = (at for at, text in enumerate(lines, 1) if text.endswith("// Blamed."))
    assert f"queued at main.cpp:{line} " in reading


def test_the_size_of_a_list_comes_with_a_warning(built):
    assert run_scenario(built, "moved_members").stderr.count("GetSize gives the true count") == 1


def test_a_chip_that_the_project_does_not_name(built):
    text = output_of(built, "status", PYACL_GATHER_SOC="Ascend910B1")
    assert text.startswith("561003")
    assert 'built for ascend950, but the device is Ascend910B1. Name "ascend910b"' in text


def stamp():
    header = find_install().root / "include/pyacl/abi_stamp.h"
    return header.read_bytes().split(b'"')[1]


DAMAGES = {
    "lacks": Path.unlink,
    "truncated or from another build": lambda file: file.write_bytes(file.read_bytes()[:5000]),
    "is no library": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "another version": lambda file: file.write_bytes(file.read_bytes().replace(stamp(), b"0" * 16)),
}


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize(
    "symbol", [b"pyacl_kernel_library", b"cannot tile"], ids=["kernel", "host"]
)
def test_a_damaged_library_is_an_error(built, package, symbol, damage):
    for file in [each for each in package.rglob("*.so") if symbol in each.read_bytes()]:
        DAMAGES[damage](file)
    text = output_of(built, "status", package)
    assert text.startswith("561113")
    assert damage in text


def test_an_api_library_of_another_version_is_an_error(built, package):
    DAMAGES["another version"](package / "op_api/lib/libcust_opapi.so")
    assert "libcust_opapi.so was built for another version" in output_of(built, "status", package)


def test_a_copied_api_library_finds_the_installed_package(built, tmp_path):
    shutil.copytree(built / "package/op_api", tmp_path / "op_api")
    installed = f"/absent::{built / 'package'}"
    assert output_of(built, "plain", tmp_path, ASCEND_CUSTOM_OPP_PATH=installed) == "passed\n"
