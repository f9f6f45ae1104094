"""``pyacl-gather`` itself, ``demo`` and ``info``."""

import io
import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import fake_cann
import pytest
from support import run, run_cli

import pyacl_gather as pg
from pyacl_gather.cli import main


def exit_status(*arguments):
    with pytest.raises(SystemExit) as caught:
        main(arguments)
    return caught.value.code


def test_the_installed_command_prints_its_version():
    command = Path(sysconfig.get_path("scripts")) / "pyacl-gather"
    assert run([command, "--version"]).stdout == f"pyacl-gather {pg.__version__}\n"


def test_help_lists_the_commands(capsys):
    assert exit_status("--help") == 0
    assert {"demo", "info", "cc"} <= set(re.findall(r"^  (\w+) ", capsys.readouterr().out, re.M))


@pytest.mark.parametrize("command", ["demo", "info", "cc"])
@pytest.mark.parametrize("option", ["-h", "--help"])
def test_each_commands_help_has_an_example(command, option, capsys):
    assert exit_status(command, option) == 0
    assert f"pyacl-gather {command}" in capsys.readouterr().out.partition("example:")[2]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("", "required: COMMAND"),
        ("scatter", "invalid choice: 'scatter'"),
        ("--fast", "COMMAND"),
        ("demo --fast", "unrecognized arguments: --fast"),
        ("info extra", "unrecognized arguments: extra"),
        ("cc -o out", "required: FILE"),
        ("cc a.c", "required: -o"),
        ("cc a.c -o", "-o needs a value"),
        ("cc a.c -o out -I", "-I needs a value"),
        ("cc absent.c -o out", "absent.c does not exist"),
        ("cc notes.txt -o out", "notes.txt must end in one of .c .cpp"),
        ("cc -c a.c b.cpp -o out.o", "-c takes one source file"),
        ("cc a.c b.cpp -o ./a.c", "a.c is both an input and the output"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2(arguments, reason, capfd, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("a.c", "b.cpp", "notes.txt"):
        Path(name).touch()

    assert exit_status(*arguments.split()) == 2

    out, error = capfd.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert error.startswith("pyacl-gather")
    assert reason in error


def test_demo_reports_the_backend_workspace_time_and_result(runtime, capsys):
    assert main(["demo"]) == 0
    assert re.fullmatch(
        r"aclnnGather: 12288 rows of a 100000 x 128 float32 table\n"
        rf"backend: +{pg.backend().name} \(Ascend\w+, CANN .*\)\n"
        r"workspace: +\d+ bytes\n"
        rf"time: +[\d.]+ ms on the {pg.backend().name} backend .*\n"
        r"result: +matches NumPy\n",
        capsys.readouterr().out,
    )


def test_demo_fails_if_the_result_is_wrong(runtime, capsys, monkeypatch):
    monkeypatch.setattr(pg.aclnn.Plan, "launch", lambda *arguments: None)
    assert main(["demo"]) == 1
    assert "DIFFERS FROM NumPy" in capsys.readouterr().out


def test_info_describes_the_emulator():
    variables = {"PYACL_GATHER_RELEASE": "8.1", "PYACL_GATHER_MEMORY_MIB": 512}
    result = run_cli("info", PYACL_GATHER_SOC="Ascend910B1", PYACL_GATHER_DEVICES=1, **variables)
    assert result.stdout.splitlines() == [
        "toolkit:  emulator",
        "version:  8.1",
        f"library:  {fake_cann.emulator_library('8.1')}",
        "chip:     Ascend910B1 (dav-2201)",
        "device 0: 48 vector cores, 192 KiB UB each, memory 0.5 of 0.5 GiB free",
    ]


@pytest.mark.parametrize(("release", "version"), [("8.1", "8.1.RC1"), ("9", "9.1.0")])
def test_info_describes_cann(release, version, tmp_path):
    cann = fake_cann.install(release, tmp_path)
    result = run_cli("info", **cann.environment(PYACL_GATHER_MEMORY_MIB=512))
    assert result.stdout.splitlines() == [
        "toolkit:  cann",
        f"version:  {version}",
        f"library:  {cann.runtime}",
        "chip:     Ascend910B3 (dav-2201)",
        "device 0: 40 vector cores, 200 KiB UB each, memory 0.5 of 0.5 GiB free",
        "device 1: 40 vector cores, 200 KiB UB each, memory 0.5 of 0.5 GiB free",
    ]


def test_info_does_not_call_a_device_unusable_because_its_chip_is_new(tmp_path):
    cann = fake_cann.install("8.1", tmp_path)
    cann.build_runtime(aclrtGetSocName='return "Ascend1000";')
    text = run_cli("info", **cann.environment(PYACL_GATHER_SOC=None)).stdout
    assert "chip:     Ascend1000 (unknown)\ndevice 0: 56 vector cores, UB size unknown, " in text


@pytest.mark.parametrize(("busy", "status"), [("deviceId == 0", 0), ("1", 1)])
def test_info_fails_only_if_no_device_opens(busy, status, tmp_path):
    cann = fake_cann.install("9", tmp_path)
    cann.build_runtime(aclrtSetDevice=f"if ({busy}) return 507033;")
    result = run_cli("info", status=status, **cann.environment())
    assert "device 0: not usable: aclrtSetDevice failed with 507033" in result.stdout


@pytest.mark.parametrize("command", ["demo", "info"])
def test_a_broken_cann_is_explained_without_a_traceback(command, tmp_path):
    cann = fake_cann.install("9", tmp_path)
    shutil.copy(cann.devlib / cann.driver.name, cann.driver)
    result = run_cli(command, status=1, **cann.environment())
    assert result.stdout == ""
    assert result.stderr.startswith(f"pyacl-gather {command}: CANN at {cann.root} ")
    assert "it finds no device" in result.stderr


@pytest.mark.parametrize("name", ["BACKEND", "SOC", "RELEASE", "DEVICES", "SIMD"])
def test_info_names_a_bad_setting(name):
    result = run_cli("info", status=2, **{f"PYACL_GATHER_{name}": "banana"})
    assert result.stderr.count("\n") == 1
    assert result.stderr.startswith("pyacl-gather info: ")
    assert f"PYACL_GATHER_{name}" in result.stderr
    assert "banana" in result.stderr


def test_a_reader_that_has_left_causes_no_traceback(monkeypatch, capsys):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert main(["bench", "--list"]) == 141
    assert capsys.readouterr().err == ""


def test_a_full_disk_is_told_in_one_line(monkeypatch, capsys):
    full = io.TextIOWrapper(io.FileIO("/dev/full", "w"), write_through=True)
    with full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        assert main(["bench", "--list"]) == 1
    assert re.fullmatch(r"pyacl-gather bench: .*No space left.*\n", capsys.readouterr().err)
