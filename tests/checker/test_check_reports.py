"""Suppressing findings, and getting them as JSON."""

import dataclasses
import json
import os

import numpy as np
import pytest
from check_support import FOLDER
from support import run_python

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator]
SOURCE = """
__global__ __vector__ void stray(__gm__ int32_t* x) {
  x[1] = 1;
  x[2] = 2;
}
"""
PROGRAM = f"""
    import pyacl_gather as pg
    pg.compile_source({SOURCE!r}).kernel("stray")(pg.empty(1, "i4"), blocks=1)
"""


def findings_of(path=None, **options):
    module = pg.compile(path) if path else pg.compile_source(SOURCE)
    try:
        with pg.check(**options):
            module.kernel("stray")(pg.empty(1, np.int32), blocks=1)
    except pg.CheckError as error:
        return error.findings
    return []


@pytest.mark.parametrize(
    ("suppress", "lines"),
    [
        ("out-of-bounds", []),
        ("out-of-bounds:source.asc", []),
        ("out-of-bounds:stray", []),
        ("out-of-bounds:text-*/*.asc:4", [3]),
        ([" Out-Of-Bounds : source.asc : 3"], [4]),
        (["leak", "block-race:source.asc:3"], [3, 4]),
        (["out-of-bounds:rce.asc", "out-of-bounds:str", "out-of-bounds:stray:3"], [3, 4]),
    ],
)
def test_a_suppression_hides_one_rule_at_one_place(suppress, lines):
    assert [each.line for each in findings_of(suppress=suppress)] == lines


def test_an_inner_check_keeps_the_outer_suppressions():
    with pg.check(suppress="out-of-bounds:source.asc:3"):
        assert [each.line for each in findings_of()] == [4]
    assert len(findings_of()) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"suppress": "bounds:x.asc"}, "suppress has 'bounds:x.asc'.* out-of-bounds, "),
        ({"suppress": ["leak:x.asc:3-5"]}, "whose line is '3-5'"),
        ({"suppress": [""]}, "suppress has ''"),
        ({"suppress": [("leak", "x.asc")]}, "an item of suppress is .*pass a string"),
        ({"suppress": None}, "suppress is None"),
        ({"suppress": "l\0e\0a\0k"}, "UTF-16"),
        ({"report": FOLDER / "absent" / "x.json"}, "report is .*absent.*No such file"),
        ({"report": True}, "report is True"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        findings_of(**options)
    assert len(findings_of()) == 2


def test_the_report_has_each_finding_whatever_its_file_is_called(tmp_path):
    path = tmp_path / os.fsdecode('a "b" \\ 核 😀 '.encode() + b"\xff.asc")
    path.write_text(SOURCE)
    report = tmp_path / "findings.jsonl"
    assert findings_of(report=report, suppress="out-of-bounds") == [] and report.read_text() == ""
    found = [*findings_of(report=report), *findings_of(path, report=report)]
    saved = [json.loads(line) for line in report.read_text().splitlines()]
    heading = {"format": "pyacl_gather.finding", "format_version": 1}
    assert saved[:2] == [heading | dataclasses.asdict(each) for each in found[:2]]
    assert [(each["file"], each["line"]) for each in saved[2:]] == [(str(path), 3), (str(path), 4)]


def test_a_whole_program_takes_both_from_the_environment(tmp_path):
    listed = "\ufeff# From the vendor, see leak\r\nleak:main.py, out-of-bounds:source.asc:3\r\n"
    variables = {"PYACL_GATHER_CHECK": 1, "PYACL_GATHER_CHECK_REPORT": tmp_path / "out.jsonl"}
    stderr = run_python(PROGRAM, status=1, PYACL_GATHER_SUPPRESS=listed, **variables).stderr
    assert "source.asc:4" in stderr and "source.asc:3" not in stderr
    assert json.loads((tmp_path / "out.jsonl").read_text())["line"] == 4
    assert run_python(PROGRAM, PYACL_GATHER_SUPPRESS="out-of-bounds", **variables).stderr == ""
    stderr = run_python(PROGRAM, status=2, PYACL_GATHER_SUPPRESS="races", **variables).stderr
    assert "PYACL_GATHER_SUPPRESS has 'races'" in stderr
