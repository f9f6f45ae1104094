"""--acl-soc and the marker acl_soc, in a user's project."""

import re
import sys

import pytest
from chosen_setting import DEFAULT_SOC, chip, on_cann
from support import run

USERS_TESTS = """
import os, unittest
import pytest
import pyacl_gather as pg

kept = []

def show():
    kept.append(pg.asarray([1]))
    variable = os.environ.get("PYACL_GATHER_SOC")
    print(f"\\n@ {pg.backend().soc} {variable} {sum(not each.is_closed for each in kept)}")

def test_before():
    show()

@pytest.mark.acl_soc("Ascend910B1", "Ascend310P3")
def test_fails_with_a_pinned_array():
    pinned = pg.pinned_empty(4)
    show()
    assert pinned is None

@pytest.mark.acl_soc("Ascend910B1")
class TestOld(unittest.TestCase):
    def test_one(self):
        show()

    @pytest.mark.acl_soc("Ascend910B2")
    def test_two(self):
        show()

    @pytest.mark.acl_soc("Ascend910B1", "Ascend310P3")
    def test_cannot_be_multiplied(self):
        show()

@pytest.mark.acl_soc("A2")
def test_unknown():
    show()

def test_after():
    show()
"""


@pytest.fixture
def run_pytest(tmp_path):
    def run_tests(source, *options, **variables):
        (tmp_path / "test_mine.py").write_text(source)
        command = [sys.executable, "-m", "pytest", "-qsra", "--strict-markers", "-ppyacl_gather"]
        return run(
            [*command, *options], cwd=tmp_path, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1, **variables
        )

    return run_tests


@pytest.mark.parametrize("option", [None, "Ascend910B4"])
def test_each_test_gets_its_chip_and_a_fresh_runtime(run_pytest, tmp_path, option):
    (tmp_path / "conftest.py").write_text("import pyacl_gather as pg; pg.empty(1)")
    options = ["--acl-soc", option, "--acl-check"] if option else []
    report = run_pytest(USERS_TESTS, *options, status=1, PYACL_GATHER_BACKEND="emulator").stdout
    unmarked = f"{option or DEFAULT_SOC} {option} 1"
    marked = [f"Ascend{name} Ascend{name} 1" for name in ("910B1", "310P3", "910B1", "910B2")]
    assert re.findall("^@ (.*)", report, re.MULTILINE) == [unmarked, *marked, unmarked]
    assert "2 failed, 4 passed, 2 errors" in report
    assert "test_fails_with_a_pinned_array[Ascend310P3]" in report
    assert "name one chip" in report
    assert "'A2' is not a chip" in report


def test_mistakes_end_the_run(run_pytest):
    emulator = {"PYACL_GATHER_BACKEND": "emulator"}
    assert "'A2' is not a chip" in run_pytest("", "--acl-soc=A2", status=4, **emulator).stderr
    source = "import pytest\n@pytest.mark.acl_soc\ndef test(): pass"
    assert "acl_soc takes names of chips" in run_pytest(source, status=2, **emulator).stdout


@pytest.mark.skipif(not on_cann(), reason="needs CANN")
def test_on_cann_other_chips_are_skipped(run_pytest):
    source = f"""if True:
        import pytest, pyacl_gather as pg
        @pytest.mark.acl_soc("Ascend310B1", {chip()!r})
        def test(): assert pg.backend().name == "cann"
    """
    report = run_pytest(source).stdout
    assert f"needs Ascend310B1, and this device is {chip()}" in report
    assert "1 passed, 1 skipped" in report
