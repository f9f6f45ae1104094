"""Chips go by the names that build scripts and npu-smi use."""

import re
import sys

import pytest
from chosen_setting import chip, on_cann
from support import run, run_cli, run_python

import pyacl_gather as pg
from pyacl_gather._toolkit import chip_table, chips
from pyacl_gather._toolkit.extension import BUILT_FILES

EMULATOR = {"PYACL_GATHER_BACKEND": "emulator"}
NAMES = {
    "Ascend910B1": ["910b", "910B", "ascend910b", "ASCEND910B", "910b1", " Ascend 910B1\r\n"],
    "Ascend910B4-1": ["910B4-1", "ascend910b4-1"],
    "Ascend910B2C": ["910b2c"],
    "Ascend910_9391": ["ascend910_93", "910_93", "Ascend910_93"],
    "Ascend950PR_9579": ["950", "ascend950", "Ascend950PR"],
    "Ascend950PR_957b": ["ASCEND950PR_957B", "950pr_957b"],
    "Ascend950DT_95A1": ["950dt_95a1"],
    "Ascend950PR_950z": ["950PR_950Z"],
    "Ascend950DT_9571": ["950dt"],
    "Ascend350_354f": ["350_354F", "ascend350_354f"],
    "Ascend310P3": ["310p", "310P3"],
    "Ascend310B1": ["ascend310b"],
    "Ascend910A": ["ascend910"],
    "Ascend910PremiumA": ["910premiuma"],
    "Ascend910B": ["Ascend910B"],
}


@pytest.mark.emulator
@pytest.mark.parametrize(("soc", "name"), [(soc, each) for soc in NAMES for each in NAMES[soc]])
def test_init_and_the_variable_take_a_name(soc, name, monkeypatch):
    with pg.init(soc=name):
        assert (pg.backend().soc, pg.backend().arch) == (soc, chips.known_architecture(name))
    monkeypatch.setenv("PYACL_GATHER_SOC", name)
    with pg.init():
        assert pg.backend().soc == soc
        assert pg.asarray([3]).numpy() == [3]


@pytest.mark.emulator
@pytest.mark.parametrize("name", chips.FAMILIES)
def test_python_and_the_emulator_agree_on_each_family(name):
    with pg.init(soc=name):
        assert pg.backend().soc == chips.FAMILIES[name].default


@pytest.mark.emulator
@pytest.mark.parametrize("model", chip_table.MODELS, ids=lambda model: model.pattern)
def test_python_the_emulator_and_cmake_agree_on_each_model(model):
    soc = re.sub(r"\[(.).*?\]", r"\1", model.pattern).replace("?*", "1")
    with pg.init(soc=soc):
        cores = pg.raw.ffi.new("int64_t*")
        assert pg.raw.lib.aclGetDeviceCapability(0, 1, cores) == 0
        assert (pg.backend().soc, pg.backend().arch) == (soc, model.arch)
        assert cores[0] == model.vector_cores
    if chip_table.ARCHITECTURES[model.arch].runs_kernels:
        module = (BUILT_FILES / "_emulator/cmake/modules/PyaclChips.cmake").read_text()
        patterns = re.findall(r'PYACL_NAMES_OF_(\S+) "(.*)"', module)
        name = soc.lower().removeprefix("ascend")
        assert [arch for arch, pattern in patterns if re.match(pattern, name)] == [model.arch]


@pytest.mark.emulator
def test_a_family_covers_the_member_that_is_running_and_no_other():
    with pg.init(soc="910b3"):
        assert pg.init(soc="ascend910b").backend.soc == "Ascend910B3"
        for other in ("910b1", "910_93", "910", "Ascend910B"):
            with pytest.raises(pg.InvalidArgumentError, match="runs on Ascend910B3"):
                pg.init(soc=other)


@pytest.mark.parametrize("name", ["920x", "ascend", "", "910b[12]"])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(pg.InvalidArgumentError, match="910b, 910_93, 950"), pg.init(soc=name):
        pass
    with pg.init(), pytest.raises(pg.InvalidArgumentError, match="910b, 910_93, 950"):
        pg.init(soc=name)


def test_a_cpp_program_reads_the_variable(tmp_path):
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "acl/acl.h"\n'
        "int main(void) { return aclInit(NULL) || puts(aclrtGetSocName()) < 0; }\n"
    )
    run_cli("cc", "main.c", "-o", "main", cwd=tmp_path, **EMULATOR)
    assert run([tmp_path / "main"], PYACL_GATHER_SOC="ascend910_93").stdout == "Ascend910_9391\n"


def test_npu_arch_takes_a_chip(tmp_path):
    (tmp_path / "a.c").write_text("int main(void) { return 0; }\n")
    (tmp_path / "k.asc").write_text("static_assert(__NPU_ARCH__ == 2201);\n")
    run_cli("cc", "-c", "k.asc", "--npu-arch=910B", "-o", "k.o", cwd=tmp_path, **EMULATOR)
    refusal = run_cli("cc", "a.c", "--npu-arch=310p", "-o", "a", cwd=tmp_path, status=2).stderr
    assert "910b, 910_93, 950" in refusal
    code = "pg.compile_source('', options=['--npu-arch=950'])"
    failure = run_python(code, status=1, PYACL_GATHER_SOC="910b", **EMULATOR).stderr
    assert "is for dav-3510, but Ascend910B1 is dav-2201" in failure


def test_the_plugin_takes_short_names(tmp_path):
    family = next(name for name in chips.FAMILIES if chips.covers(name, chip()))
    soc = chip() if on_cann() else chips.FAMILIES[family].default
    (tmp_path / "test_it.py").write_text(
        f"import pytest, pyacl_gather as pg\n"
        f"def test_plain(): assert pg.backend().soc == {soc!r}\n"
        f"@pytest.mark.acl_soc({family.upper()!r}, 'typo')\n"
        f"def test_marked(): assert pg.backend().soc == {soc!r}\n"
    )
    command = [sys.executable, "-m", "pytest", f"--acl-soc=ascend{family}"]
    report = run(command, cwd=tmp_path, status=1).stdout
    assert "2 passed, 1 error" in report
    assert "910b, 910_93, 950" in report
