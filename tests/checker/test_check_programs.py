"""PYACL_GATHER_CHECK, the pytest plugin, and the reports in the manual."""

import re
import shutil
import signal
import subprocess
import sys

import pytest
from check_support import FOLDER, marked_line
from support import ROOT, environment, run, run_cli, run_python

from pyacl_gather._toolkit import active_toolkit

pytestmark = pytest.mark.emulator

RULES = """
    stream-race out-of-bounds use-after-free uninitialized-read pipe-hazard truncated-copy
    barrier-divergence block-race leak
""".split()  # noqa: SIM905


def rules_in(text):
    return re.findall(rf"^({'|'.join(RULES)}): ", text, re.MULTILINE)


def place(file, mark):
    return f"{file}:{marked_line(file, mark)}"


@pytest.mark.dav_3510
def test_the_manual_shows_the_real_report_of_each_rule():
    reports = run([sys.executable, ROOT / "examples" / "bugs.py"]).stdout.strip().split("\n\n")
    assert [rules_in(report) for report in reports] == [[rule] for rule in RULES]
    page = (ROOT / "docs/reference/checker.md").read_text()
    assert [report for report in reports if f"```text\n{report}\n```" not in page] == []


@pytest.fixture(scope="module", params=["c++", "clang++"])
def program(request, tmp_path_factory):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    output = tmp_path_factory.mktemp("checked") / "program"
    files = [FOLDER / "program.asc", FOLDER / "program.aicpu"]
    run_cli("cc", *files, "--npu-arch=dav-3510", "-o", output, CXX=request.param)
    return output


def checked(program, bugs, status=1):
    return run([program, bugs], status=status, PYACL_GATHER_CHECK=1, PYACL_GATHER_SOC=None)


def test_a_correct_program_runs_as_ever(program):
    result = checked(program, "none", status=0)
    assert (result.stdout, result.stderr) == ("55\n", "")


def test_without_the_variable_nothing_is_checked(program):
    assert run([program, "far leak"], PYACL_GATHER_CHECK=0, PYACL_GATHER_SOC=None).stderr == ""


def test_a_race_names_both_kernels_and_the_launch(program):
    report = checked(program, "race").stderr
    assert rules_in(report) == ["stream-race"]
    launch = place("program.asc", "the first")
    assert f"number at {place('program.aicpu', 'the store')}, queued at {launch}" in report
    launch = place("program.asc", "the launch")
    assert f"add_up at {place('program.asc', 'the load')}, block 0, queued at {launch}" in report
    assert report.endswith("PYACL_GATHER_CHECK: 1 finding\n")


def test_the_threads_of_a_vector_function_are_checked(program):
    report = checked(program, "plain").stderr
    assert rules_in(report) == ["block-race"]
    for mark, block in (("the atomic", 0), ("the increase", 1)):
        assert f"count at {place('program.asc', mark)}, block {block}, thread 1," in report
    report = checked(program, "barrier").stderr
    assert rules_in(report) == ["barrier-divergence"]
    assert f"count at {place('program.asc', 'the barrier')}, block 0, thread 3," in report


def test_a_leak_is_found_although_the_device_was_reset(program):
    result = checked(program, "leak")
    assert (result.stdout, rules_in(result.stderr)) == ("55\n", ["leak"])
    assert f"created at {place('program.asc', 'the allocation')}" in result.stderr


def test_findings_survive_every_kind_of_end(program):
    assert rules_in(checked(program, "far status", 7).stderr) == ["out-of-bounds"]
    assert "out-of-bounds" in rules_in(checked(program, "far hasty").stderr)
    aborted = checked(program, "short abort", -signal.SIGABRT)
    assert rules_in(aborted.stderr) == ["uninitialized-read"]


def test_the_variable_checks_a_python_program():
    code = """
        kept = pg.Stream(), pg.zeros(4), pg.Event()
        try:
            with pg.check():
                pg.empty(3).numpy()
        except pg.CheckError:
            print("caught")
        for _ in range(COUNT):
            pg.empty(1024).numpy()
    """
    assert run_python(code.replace("COUNT", "0"), PYACL_GATHER_CHECK=1).stderr == ""
    result = run_python(code.replace("COUNT", "3"), status=1, PYACL_GATHER_CHECK=1)
    assert (result.stdout, rules_in(result.stderr)) == ("caught\n", ["uninitialized-read"])
    assert "1024 of 1024 never written, first at 0" in result.stderr
    assert "1 finding, seen 3 times in all" in result.stderr


def test_a_bad_value_of_the_variable_is_refused():
    result = run_python("pg.zeros(1)", status=1, PYACL_GATHER_CHECK="yes")
    assert "PYACL_GATHER_CHECK is 'yes'" in result.stderr


USERS_TESTS = """
import sys, pytest

def test_nothing_is_imported_unless_asked(pytestconfig):
    assert ("pyacl_gather" in sys.modules) == pytestconfig.getoption("acl_check")

def test_with_a_bug():
    import pyacl_gather as pg
    pg.empty(4).numpy()

@pytest.mark.no_acl_check
def test_exempt():
    test_with_a_bug()

def test_skipped():
    pytest.skip()
"""


def test_the_plugin_checks_each_test_only_if_asked(tmp_path):
    (tmp_path / "test_mine.py").write_text(USERS_TESTS)
    command = [sys.executable, "-m", "pytest", "-q", "--strict-markers", "-p", "pyacl_gather"]
    options = {"cwd": tmp_path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1}
    assert "3 passed, 1 skipped" in run(command, **options).stdout
    report = run([*command, "--acl-check"], status=1, **options).stdout
    assert "1 failed, 2 passed, 1 skipped" in report
    assert "uninitialized-read: 4 of 4 never written" in report


THROUGH_THE_TREE = """
#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __vector__ void first(int32_t index) {
  const auto tile = AscendC::LocalMemAllocator<>().Alloc<float>(8);
  AscendC::Duplicate(tile, 1.0f, 8);
  tile.SetValue(index, tile.GetValue(0));
}
int main() {
  aclInit(nullptr), aclrtSetDevice(0);
  first<<<1, 0, nullptr>>>(8);
  return aclrtSynchronizeDevice();
}
"""


def test_our_headers_are_not_the_users_when_cmake_finds_them_through_a_link(tmp_path):
    (tmp_path / "main.asc").write_text(THROUGH_THE_TREE)
    (tmp_path / "include").symlink_to(active_toolkit().install.include_dirs[0])
    options = ["--npu-arch=dav-2201", "-isystem", tmp_path / "include"]
    run_cli("cc", tmp_path / "main.asc", *options, "-o", tmp_path / "main")
    report = checked(tmp_path / "main", "").stderr
    assert rules_in(report) == ["out-of-bounds"]
    assert "kernel first at main.asc:7, block 0, queued at main.asc:11" in report


HANG = """
import signal
import pyacl_gather as pg
signal.alarm(100)  # So that the test ends even if nothing is shown.
source = "__global__ __vector__ void spin(volatile __gm__ int* x) { x[1] = 1; while (!x[0]) {} }"
with pg.check():
    pg.compile_source(source).kernel("spin")(pg.zeros(1, "i4"), blocks=1)
"""


@pytest.mark.slow
def test_a_finding_is_shown_while_its_kernel_hangs():
    command = [sys.executable, "-c", HANG]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True) as child:
        try:
            heading = next(line for line in child.stderr if "So far the checker" in line)
            finding = next(child.stderr)
        finally:
            child.kill()
    assert heading.startswith("kernel spin is still running")
    assert finding.startswith("out-of-bounds: kernel spin writes bytes [4, 8) of x")
