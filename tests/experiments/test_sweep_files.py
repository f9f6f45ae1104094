"""Saved sweeps. The samples are as each format version first wrote them, and never change."""

import csv
import io
import json
import os
import re
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyacl_gather as pg

SAMPLES = Path(__file__).with_name("samples")
FORMATS = pytest.mark.parametrize("suffix", [".json", ".csv"])

VALUES = [
    *(None, True, -3, 2**70, 1.0, -2.5e-7, float("nan"), float("inf"), -float("inf"), 1 - 2j),
    *("plain", "4x128", "", " padded ", "12", "007", "1-2", "TRUE", "None", "nan", "Mar 1", "行"),
    *(
        "=SUM(A1)",
        "+1",
        "-x",
        "@a",
        "\t=1",
        "a;=1",
        'say "hi",\nthen',
        "'quoted'",
        "str('x')",
        "np.int8",
    ),
    *((), (5,), (1, (2.0, "=a")), [1, None], {"python": "1", 2: (3,)}),
    *(
        np.float32,
        np.dtype("f2"),
        np.dtype(">i4"),
        ml_dtypes.bfloat16,
        np.dtype(ml_dtypes.bfloat16),
    ),
]


def sweep_of(values, name="value"):
    """A sweep with made-up times, and a last row that has failed."""
    where = {"backend": "emulator", "soc": "Ascend910B1"}
    times = [
        {"host_us": 7.25, "host_spread_us": 0.5, "device_us": 1234.5 - number}
        | {"device_spread_us": 2.0, "samples_": 40, "gb_per_s": None, **where, "error": None}
        for number in range(len(values))
    ]
    rows = [{name: value, "samples": 3, **row} for value, row in zip(values, times, strict=True)]
    failed = {name: "last", "samples": 3, **where, "error": "=Error: this; -that"}
    return pg.Sweep((name, "samples"), [*rows, dict.fromkeys(rows[0]) | failed], where)


def with_estimates(sweep):
    """What version 2 adds. The second row has none."""
    for number, row in enumerate(sweep.rows):
        times = (8.5 + number, 4.25, 99.0) if number != 1 and not row["error"] else (None,) * 3
        estimate = dict(zip(("estimate_us", "low_us", "high_us"), times, strict=True))
        sweep.rows[number] = {name: row[name] for name in sweep.parameters} | estimate | row
    return sweep


def assert_same(loaded, original):
    """repr tells 1 from 1.0 and True, and finds NaN equal to itself."""
    assert loaded.parameters == original.parameters
    assert repr(loaded.rows) == repr(original.rows)
    for one, other in zip(loaded.rows, original.rows, strict=True):
        assert list(map(type, one.values())) == list(map(type, other.values()))
    assert loaded.environment == original.environment


@FORMATS
def test_the_samples_of_version_1_load(suffix):
    assert_same(pg.Sweep.load(SAMPLES / f"sweep-v1{suffix}"), sweep_of(VALUES))


@FORMATS
def test_a_change_of_format_needs_a_new_version_and_sample(suffix, tmp_path):
    sweep_of(VALUES).save(tmp_path / f"s{suffix}")
    assert (tmp_path / f"s{suffix}").read_text() == (SAMPLES / f"sweep-v1{suffix}").read_text()


@FORMATS
def test_version_2_adds_the_estimates(suffix, tmp_path):
    sweep, sample = with_estimates(sweep_of(VALUES[:3])), SAMPLES / f"sweep-v2{suffix}"
    assert_same(pg.Sweep.load(sample), sweep)
    sweep.save(tmp_path / f"s{suffix}")
    assert (tmp_path / f"s{suffix}").read_text() == sample.read_text()


@FORMATS
@pytest.mark.parametrize("name", ["estimate_us", "low_us", "high_us_"])
def test_version_1_may_have_a_parameter_or_a_note_named_like_an_estimate(suffix, name, tmp_path):
    path, noted = tmp_path / f"s{suffix}", sweep_of([1, 2])
    noted.rows = [row | {name: 1} for row in noted.rows]
    for sweep in (sweep_of([1, 2], name), noted):
        sweep.save(path)
        assert_same(loaded := pg.Sweep.load(path), sweep)
        assert (loaded.shortlist, loaded.best) == ([], sweep.rows[1])
        assert "range" not in str(loaded)


@FORMATS
def test_a_measured_sweep_reads_back(launch, suffix, tmp_path):
    result = pg.sweep(lambda n: (1 / n, launch()), n=[0, 1, 2], nbytes=16, repeat=3, warmup=0)
    result.save(tmp_path / f"s{suffix}")
    loaded = pg.Sweep.load(tmp_path / f"s{suffix}")
    assert (loaded.rows, loaded.best, str(loaded)) == (result.rows, result.best, str(result))
    assert loaded == result or suffix == ".csv"


TEXTS = st.text(st.sampled_from("=+-@;,\"'\\\t\r\n (1.ae\0é\u2028\ud800"), max_size=6)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | TEXTS


@FORMATS
@settings(max_examples=40)
@given(st.lists(SCALARS | st.tuples(SCALARS, SCALARS), min_size=1, max_size=20), TEXTS)
def test_any_value_reads_back_and_none_is_a_formula(tmp_path, suffix, values, name):
    path = tmp_path / f"s{suffix}"
    sweep_of(values, name).save(path)
    assert_same(pg.Sweep.load(path), sweep_of(values, name))
    text = path.read_text("utf-8-sig")
    if suffix == ".json":
        json.loads(text, parse_constant=pytest.fail)
        return
    for separator in ",;\t":
        for line in csv.reader(io.StringIO(text), delimiter=separator):
            for cell in line[separator != "," :]:
                assert re.fullmatch(r"-[\d.]+(e[-+]\d+)?|(?!\s*[-=+@]).*", cell), cell


@FORMATS
def test_other_objects_are_saved_by_name(suffix, tmp_path):
    sweep_of([np.take, Path("=x"), np.zeros((3, 4), "f4")]).save(tmp_path / f"s{suffix}")
    values = [row["value"] for row in pg.Sweep.load(tmp_path / f"s{suffix}").rows]
    assert values == ["take", "=x", "float32[3, 4]", "last"]


@pytest.mark.parametrize(("separator", "encoding"), [(";", "utf-8-sig"), ("\t", "utf-16")])
def test_a_csv_survives_a_spreadsheet(separator, encoding, tmp_path):
    def respelled(cell):
        if re.fullmatch(r"-?\d+\.\d+(e-\d+)?", cell):
            return cell.removesuffix(".0").replace(".", ",").upper()
        return "TRUE" if cell == "True" else cell

    with (SAMPLES / "sweep-v1.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *lines = ([*map(respelled, line)] for line in csv.reader(file))
    with (tmp_path / "s.csv").open("w", encoding=encoding, newline="") as file:
        above = [["My sweep"], [], [*header, ""]]
        csv.writer(file, delimiter=separator).writerows([*above, *lines, [""] * len(header)])
    expected = [1 if repr(value) == "1.0" else value for value in VALUES]
    assert_same(pg.Sweep.load(tmp_path / "s.csv"), sweep_of(expected))


def test_a_column_of_notes_is_kept_and_is_no_parameter(tmp_path):
    sweep_of([25]).save(path := tmp_path / "s.csv")
    header, first, second = path.read_text().replace("25,3", "\uff12\uff15,3").splitlines()
    path.write_text(f"{header},note\n{first},good\n{second},\n")
    for _ in range(2):
        loaded = pg.Sweep.load(path)
        assert loaded.parameters == ("value", "samples")
        assert [(row["value"], row["note"]) for row in loaded.rows] == [
            (25, "good"),
            ("last", None),
        ]
        loaded.save(path)


NOTES = [
    *("(rerun)", "[1] see log", "{draft", "(1)", "(2, 3)x", "2026.12.28", "1,234.5", "138 0013"),
    *("007", "+86", "int(x)", "np.int9", "=A1", 'a "b",\nc', "重跑"),
]


@pytest.mark.parametrize("heading", ["note", "(note)", "[ms]", ""])
def test_a_note_may_be_any_text(tmp_path, heading):
    original = sweep_of(list(range(len(NOTES) - 1)))
    original.save(path := tmp_path / "s.csv")
    lines = list(csv.reader(path.read_text().splitlines()))
    with path.open("w", encoding="utf-8", newline="") as file:
        noted = zip(lines, [heading, *NOTES], strict=True)
        csv.writer(file).writerows([*line, note] for line, note in noted)
    for _ in range(2):
        loaded = pg.Sweep.load(path)
        loaded.save(path)
        assert [row.pop(heading or "Unnamed: 12") for row in loaded.rows] == NOTES
        assert_same(loaded, original)


@FORMATS
def test_notes_that_a_program_adds_keep_their_types(tmp_path, suffix):
    original = sweep_of(VALUES)
    for row in original.rows:
        row["note"] = row["value"]
    original.save(tmp_path / f"s{suffix}")
    assert_same(pg.Sweep.load(tmp_path / f"s{suffix}"), original)


def test_notes_that_are_typed_into_the_text(tmp_path):
    sweep_of([25]).save(path := tmp_path / "s.csv")
    header, first, second = path.read_text().splitlines()
    path.write_text(f"{header},note\n{first},good\n{second}")
    assert [row["note"] for row in pg.Sweep.load(path).rows] == ["good", None]
    path.write_text(f"note,{header}\n(rerun),{first}\n,{second}")
    assert [row["note"] for row in pg.Sweep.load(path).rows] == ["(rerun)", None]
    path.write_text(f'{header},note\n{first},"good\n{second},\n')  # It would swallow a row.
    with pytest.raises(pg.InvalidArgumentError, match="a quote in line 2 is never closed"):
        pg.Sweep.load(path)
    sweep_of([25]).save(path := tmp_path / "s.json")
    path.write_text(path.read_text().replace('"value": 25', '"note": {"by": "x"}, "value": 25'))
    assert pg.Sweep.load(path).rows[0]["note"] == {"by": "x"}


def test_a_csv_survives_pandas_again_and_again(tmp_path):
    import pandas as pd

    original = sweep_of(["a", (1, 2)])
    original.save(path := tmp_path / "s.csv")
    for _ in range(3):
        pd.read_csv(path).to_csv(path)
        assert_same(pg.Sweep.load(path), original)


@pytest.mark.parametrize(
    ("suffix", "old", "new", "words"),
    [
        (".json", '"format_version": 1', '"format_version": 3', "format version 3.*upgrade"),
        (".csv", ",1\n", ",3\n", "format version 3.*upgrade"),
        (".json", "pyacl_gather.sweep", "pyacl_gather.bench", "its format is not"),
        (".json", "1234.5", '"fast"', "row 1: device_us is 'fast'"),
        (".json", "(5,)", "__import__('os')", "not a value that a sweep saves"),
        (".csv", "1234.5", '"1,234.5"', "line 2: device_us is '1,234.5'"),
        (".csv", "1234.5", '"1,234"', "both 1,234 and 7.25"),
        (".csv", "1234.5", "", "line 2: the row has neither"),
        (".csv", "1234.5,", "", "line 2 does not have one cell"),
        (".csv", "format_version", "version", "no line has the column format_version"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(suffix, old, new, words, tmp_path):
    path = tmp_path / f"s{suffix}"
    path.write_text((SAMPLES / f"sweep-v1{suffix}").read_text().replace(old, new))
    with pytest.raises(pg.InvalidArgumentError, match=words):
        pg.Sweep.load(path)


def test_a_failed_write_leaves_the_old_file_alone(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("no space left")

    (path := tmp_path / "s.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        sweep_of([1]).save(path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("s.csv", "old")]


def test_saving_keeps_links_and_permissions(tmp_path):
    (target := tmp_path / "target").touch(0o600)
    (link := tmp_path / "s.json").symlink_to(target)
    sweep_of([1]).save(link)
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o600)
    assert pg.Sweep.load(target).best["value"] == 1


@pytest.mark.parametrize(
    ("name", "words"), [("s.xlsx", "end it in .json or .csv"), ("no/s.csv", "there is no folder")]
)
def test_a_bad_path_is_named(name, words, tmp_path):
    with pytest.raises(pg.InvalidArgumentError, match=words):
        sweep_of([1]).save(tmp_path / name)


def test_numpy_numbers_are_saved_as_plain_ones(tmp_path):
    values = [np.int32(-4), np.float32(0.1), np.bool_(True), ml_dtypes.bfloat16(1.5)]
    plain = [-4, 0.10000000149011612, True, 1.5]
    for name in ("s.json", "s.csv"):
        sweep_of([*values, (np.int64(2), 3)]).save(tmp_path / name)
        sweep_of([*plain, (2, 3)]).save(tmp_path / f"plain-{name}")
        assert (tmp_path / name).read_text() == (tmp_path / f"plain-{name}").read_text()
