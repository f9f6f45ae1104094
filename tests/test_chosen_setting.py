"""The suite's own choice of what to skip, and what its children run on."""

import sys

import fake_cann
import pytest
from support import ROOT, run

SAMPLE = """
import pytest, pyacl_gather as pg
from pyacl_gather.emulator import paused
from support import run_python

def helper():
    raise pg.DeviceFault("it has started")

def test_child():
    print("child:", run_python("b = pg.backend(); print(b.name, b.soc, b.version)").stdout)
@pytest.mark.emulator
def test_fault():
    with pytest.raises(RuntimeError): helper()
@pytest.mark.emulator
def test_control(stream):
    with paused(stream): pass
@pytest.mark.dav_3510
def test_registers(runtime):
    pg.kernels.reg_gather(pg.zeros(8, "f4"), [1])
@pytest.mark.release_9
def test_newer(runtime):
    pg.raw.lib.aclrtGetDeviceInfo
@pytest.mark.parametrize("soc", ["Ascend310P3"])
def test_other_chip(runtime):
    assert pg.backend().soc == "Ascend310P3"
def test_unmarked(runtime):
    pg.kernels.reg_gather(pg.zeros(8, "f4"), [1])
"""


@pytest.mark.emulator
@pytest.mark.parametrize(
    ("backend", "child", "outcomes"),
    [
        ("emulator", "emulator Ascend910B1 8.1", "...ss.F"),
        ("cann", "cann Ascend910B3 9.1.0", ".sss.sF"),
    ],
)
@pytest.mark.slow
def test_only_what_the_setting_lacks_is_skipped(backend, child, outcomes, tmp_path):
    variables = {"PYACL_GATHER_SOC": "Ascend910B1", "PYACL_GATHER_RELEASE": "8.1"}
    if backend == "cann":
        variables = fake_cann.install("9", tmp_path / "Ascend").environment()
    variables |= {"PYACL_GATHER_BACKEND": backend, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1}
    for name in ("conftest.py", "support.py", "chosen_setting.py"):
        (tmp_path / name).write_text((ROOT / "tests" / name).read_text())
    (tmp_path / "test_sample.py").write_text(SAMPLE)

    command = [sys.executable, "-m", "pytest", "-qrP", "--tb=line", "test_sample.py"]
    printed = run(command, status=1, cwd=tmp_path, **variables).stdout
    assert printed.split()[0] == outcomes
    assert f"child: {child}" in printed
