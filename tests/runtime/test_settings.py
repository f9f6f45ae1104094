"""A variable that comes too late to take effect is an error."""

import pytest
from chosen_setting import DEFAULT_SOC, backend_name, chip, is_old_release, on_cann
from support import run_python

import pyacl_gather as pg

OTHER = "Ascend910B4"
USES = [pg.init, pg.backend, pg.device_count, pg.Device]
QUICK_USES = [pg.Stream, lambda: pg.empty(1), lambda: pg.asarray([1], device=0)]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SOC", OTHER),
        ("RELEASE", "9" if is_old_release() else "8.1"),
        ("RELEASE", "7"),
        ("BACKEND", "gpu"),
        *[("CHECK", "1"), ("DEVICES", "5"), ("MEMORY_MIB", "77"), ("THREADS", "11")],
        ("SIMD", "portable"),
    ],
)
def test_a_late_variable_is_refused_until_it_is_taken_back(runtime, name, value):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(f"PYACL_GATHER_{name}", value)
        for use in USES + QUICK_USES * (name == "SOC"):
            with pytest.raises(pg.ToolkitError, match=f"PYACL_GATHER_{name} is '{value}'"):
                use()
    assert pg.asarray([3]).numpy() == 3


@pytest.mark.emulator
def test_a_late_variable_that_names_what_runs_is_welcome(runtime, monkeypatch):
    monkeypatch.setenv("PYACL_GATHER_SOC", chip())
    monkeypatch.setenv("PYACL_GATHER_RELEASE", "8.1" if is_old_release() else "9")
    monkeypatch.setenv("PYACL_GATHER_BACKEND", backend_name())
    monkeypatch.setenv("PYACL_GATHER_CHECK", "0")
    assert pg.init() is runtime


@pytest.mark.emulator
def test_the_chip_follows_the_variable_from_one_runtime_to_the_next(monkeypatch):
    monkeypatch.setenv("PYACL_GATHER_SOC", OTHER)
    with pg.init():
        assert pg.backend().soc == OTHER
        monkeypatch.delenv("PYACL_GATHER_SOC")
        with pytest.raises(pg.ToolkitError, match=f"unset, which means {DEFAULT_SOC}, but"):
            pg.empty(1)
    with pg.init():
        assert pg.backend().soc == DEFAULT_SOC


@pytest.mark.emulator
def test_an_argument_overrides_the_variable(monkeypatch):
    monkeypatch.setenv("PYACL_GATHER_SOC", "Ascend310P3")
    with pg.init(soc=OTHER), pg.init():
        monkeypatch.delenv("PYACL_GATHER_SOC")
        assert pg.backend().soc == OTHER


@pytest.mark.emulator
def test_a_pinned_array_that_holds_the_old_chip_is_named():
    with pg.init(soc=OTHER):
        pinned = pg.pinned_empty(4)
    with pytest.raises(pg.ToolkitError, match=f"runs on {OTHER}.*pinned arrays"):
        pg.init()
    del pinned
    with pg.init():
        assert pg.backend().soc == chip()


@pytest.mark.parametrize(("name", "value"), [("RELEASE", "8.1"), ("CHECK", "1")])
def test_a_variable_that_is_read_when_the_toolkit_loads(name, value):
    code = f"""
        import os
        pg.raw.lib.aclInit
        os.environ["PYACL_GATHER_{name}"] = "{value}"
        pg.init()
    """
    stderr = run_python(code, status=1, PYACL_GATHER_BACKEND="emulator").stderr
    assert f"PYACL_GATHER_{name} is '{value}', but" in stderr


@pytest.mark.skipif(not on_cann(), reason="needs CANN")
def test_cann_does_not_pass_for_the_emulator_or_another_chip(monkeypatch):
    pg.init().close()
    for name, value in (("SOC", OTHER), ("BACKEND", "emulator")):
        monkeypatch.setenv(f"PYACL_GATHER_{name}", value)
        with pytest.raises(pg.ToolkitError, match=f"PYACL_GATHER_{name} is '{value}', but"):
            pg.init()
