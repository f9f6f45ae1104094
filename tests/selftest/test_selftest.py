"""``pyacl-gather selftest``, on fake installs that misbehave. ``make selftest`` runs every case."""

import json
import os
import re
import signal
import subprocess
import sys

import fake_cann
import pytest
from fake_bisheng import A5, Cann
from support import ROOT, environment, run_cli

from pyacl_gather._selftest.cases import all_cases
from pyacl_gather._selftest.privacy import scrub
from pyacl_gather.cli import main

# It holds the fake CANN's answers, and only its shape counts.
SAMPLE = ROOT / "tests/selftest/samples/selftest-v1.json"
HANG = "for (;;) { int pause(void); pause(); }"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "jane doe"


def misbehaving(folder, release="9", **first):
    cann = fake_cann.install(release, folder / "Ascend")
    cann.build_runtime(**first)
    return cann.environment(HOME=folder, API_TOKEN="hunter2")


def selftest(folder, *arguments, **options):
    result = run_cli("selftest", *arguments, cwd=folder, **options)
    return result, read_report(folder)


def read_report(folder):
    text = (folder / "pyacl-selftest.json").read_text()
    assert not re.search("jane|doe|hunter2", text)
    return json.loads(text)


def statuses(report):
    return {each["name"]: each["status"] for each in report["checks"] + report["probes"]}


def steps(report):
    return {step["name"]: step["status"] for step in report["checks"][0]["steps"]}


def shape(value):
    """The fields of a report, and the types of their values."""
    if isinstance(value, dict):
        free = ("answers", "variables")
        return {name: dict if name in free else shape(each) for name, each in value.items()}
    return list(map(shape, value)) if isinstance(value, list) else type(value)


@pytest.mark.slow
def test_other_answers_and_crashes_are_differences(folder):
    variables = misbehaving(
        folder,
        aclInit='setenv("PYACL_GATHER_DEVICES", "8", 1);',
        aclrtMemset="if (!count) return 507899;",
        aclrtEventElapsedTime="abort();",
    )
    names = ("runtime.untimed_events", "memory.odd_copies", "runtime.contexts", "arrays.streams")
    result, report = selftest(folder, *names, status=1, ASCEND_RT_VISIBLE_DEVICES="3", **variables)

    assert [list(each.values()) for each in report["differences"]] == [
        ["runtime.untimed_events", None, "crashed", "answered"],
        ["memory.odd_copies", "setting 0 bytes", 507899, 0],
    ]
    assert "in untimed_events" in report["probes"][0]["output"]
    assert steps(report) == {"order": "passed", "timing": "crashed"}
    assert report.pop("estimates") == []  # Added since the sample was written.
    assert shape(report) == shape(json.loads(SAMPLE.read_text()))
    assert (report["format"], report["format_version"]) == ("pyacl_gather.selftest", 1)
    assert report["complete"]
    assert report["environment"].items() >= {"backend": "cann", "soc": fake_cann.SOC}.items()
    assert "setting 0 bytes:\n  device:   507899\n  emulator: 0\n" in result.stdout
    assert re.search(r"runtime.contexts +answered like the emulator", result.stdout)


@pytest.mark.slow
def test_the_emulator_has_the_same_chip_and_release_and_what_these_lack_is_skipped(folder):
    names = ("runtime.restart", "runtime.chip", "operators.gather_v3", "kernels.reg_gather")
    variables = misbehaving(
        folder,
        "8.1",
        aclInit=f'setenv("PYACL_GATHER_SOC", "{fake_cann.SOC}", 1);',
        aclrtGetSocName='return "Ascend910B1";',
    )
    variables["PYACL_GATHER_SOC"] = None
    _, report = selftest(folder, *names, "kernels.gather_v2", **variables)

    restart, chip = (each["emulator"]["answers"] for each in report["probes"])
    assert restart["aclInit after aclFinalize"] != 0
    assert chip == {"vector cores": 48, "UB bytes": 196608}
    assert [(each["question"], each["device"]) for each in report["differences"]] == [
        ("vector cores", 40)
    ]
    assert report["summary"]["checks"] == {"skipped": 3}
    lacks = ("has no aclnnGatherV3", "has no vector registers", "need CANN 9.0")
    for check, lack in zip(report["checks"], lacks, strict=True):
        assert lack in check["reason"]


@pytest.mark.slow
def test_estimates_stand_beside_measurements_and_are_no_differences(folder):
    folder.mkdir()
    variables = Cann(folder).install.environment(PYACL_GATHER_SOC=A5)
    result, report = selftest(folder, "speed", **variables)
    assert report["differences"] == []
    assert len(report["estimates"]) > 3
    for each in report["estimates"]:
        assert each["measured_us"] > 0
        assert 0 < each["low_us"] < each["high_us"]
        assert each["estimate_us"] > 0
        assert each["kernel"] in result.stdout


def test_a_wrong_result_fails_and_the_other_steps_go_on(folder):
    variables = misbehaving(folder, aclrtMemset="value = 3;", aclrtMemsetAsync="value = 3;")
    result, report = selftest(folder, "arrays.copies", status=1, **variables)

    assert report["failures"] == ["arrays.copies"]
    assert [name for name, status in steps(report).items() if status != "passed"] == ["zeros"]
    assert "1001 of 1001 elements differ from NumPy; the first, at [0], is 3" in result.stdout


def test_a_missing_operator_fails_and_a_missing_compiler_does_not(folder):
    cann = fake_cann.install("9", folder / "Ascend")
    cann.gather_library.unlink()
    _, report = selftest(
        folder, "operators.take", "user.simd_kernel", status=1, **cann.environment(HOME=folder)
    )
    assert statuses(report) == {"operators.take": "failed", "user.simd_kernel": "skipped"}


def test_it_runs_inside_a_checkout_that_is_not_built(tmp_path, monkeypatch, capsys):
    (tmp_path / "pyacl_gather").mkdir()
    (tmp_path / "pyacl_gather/__init__.py").write_text("raise ImportError")
    monkeypatch.chdir(tmp_path)
    assert main(["selftest", "arrays.dlpack"]) == 0
    assert "checks: 1 passed" in capsys.readouterr().out


@pytest.mark.slow
def test_a_timeout_is_a_result(folder):
    variables = misbehaving(folder, aclrtPointerGetAttributes=HANG)
    _, report = selftest(folder, "memory.locations", "--timeout", "0.5", **variables)
    assert report["complete"]
    assert [each["device"] for each in report["differences"]] == ["timed out"]
    assert report["probes"][0]["reason"] == "stopped after 0.5 s"


@pytest.mark.slow
def test_nothing_more_runs_on_a_device_that_a_probe_has_broken(folder):
    variables = misbehaving(
        folder,
        aclrtPointerGetAttributes='system(": > broken"); abort();',
        aclrtSetDevice='int access(const char*, int); if (!access("broken", 0)) return 507033;',
    )
    result, report = selftest(folder, "memory.locations", "runtime.chip", status=1, **variables)
    assert statuses(report) == {"memory.locations": "crashed", "runtime.chip": "not run"}
    assert "no longer works after memory.locations" in report["stopped"]
    assert "507033" in result.stderr


def test_without_a_device_the_report_says_why(folder):
    variables = misbehaving(folder, aclInit="return 500000;")
    _, report = selftest(folder, status=1, **variables)
    assert re.search("no device is usable: .*libacl_rt.so.*500000", report["stopped"], re.DOTALL)
    assert set(statuses(report).values()) == {"not run"}
    assert report["environment"].keys() == json.loads(SAMPLE.read_text())["environment"].keys()


@pytest.mark.slow
def test_ctrl_c_keeps_the_results_and_ends_the_probe(folder):
    variables = misbehaving(
        folder, aclrtPointerGetAttributes=f'system("echo $PPID > fifo"); {HANG}'
    )
    os.mkfifo(folder / "fifo")
    command = [sys.executable, "-m", "pyacl_gather", "selftest", "arrays.copies", "memory"]
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment(**variables),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        probe = int((folder / "fifo").read_text())
        meanwhile = read_report(folder)
        assert statuses(meanwhile)["arrays.copies"] == "passed"
        assert meanwhile["stopped"] == "cut off during memory.locations"
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)

    report = read_report(folder)
    assert (report["complete"], report["stopped"]) == (False, "interrupted during memory.locations")
    assert report["summary"]["checks"] == {"passed": 1}
    with pytest.raises(ProcessLookupError):
        os.kill(probe, 0)


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ('File "/srv/jane/run/a.py", line 3', 'File ".../a.py", line 3'),
        ("-I/srv/jane/include lib.so:/opt/jane/b.so", "-I.../include lib.so:.../b.so"),
        ("peer 10.0.12.7.", "peer <address>."),
        ("CANN 8.1.0, acl/acl.h, 1/2", "CANN 8.1.0, acl/acl.h, 1/2"),
    ],
)
def test_texts_lose_their_folders_and_addresses(text, public):
    assert scrub(text) == public


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("gather", "there is no check or probe 'gather'; choose from arrays, "),
        ("--timeout 0", "--timeout is 0"),
        ("--timeout nan", "--timeout is nan"),
        ("-o absent/report.json", "there is no folder"),
        ("-o .", "is a folder"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(arguments, reason, capsys):
    assert main(["selftest", *arguments.split()]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    (line,) = printed.err.splitlines()
    assert reason in line


def test_the_manual_names_every_group_in_order_and_every_field():
    page = (ROOT / "docs/reference/selftest-cases.md").read_text()
    groups = dict.fromkeys(name.partition(".")[0] for name in all_cases())
    assert list(groups) == re.findall(r"^\| `(\w+)` \| (?:checks|probes) ", page, re.MULTILINE)
    sample = json.loads(SAMPLE.read_text())
    lists = (sample[name][0] for name in ("checks", "probes", "differences"))
    fields = {name for each in (sample, sample["environment"], *lists) for name in each}
    assert fields - set(re.findall(r"`(\w+)`", page)) == set()
