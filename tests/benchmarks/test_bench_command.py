"""pyacl-gather bench."""

import json
import textwrap

import pytest
from chosen_setting import backend_name
from support import run_cli, run_python


def bench_after(code, *arguments, **options):
    run = f"from pyacl_gather.cli import main; sys.exit(main({['bench', *arguments]!r}))"
    return run_python(textwrap.dedent(code) + "\n" + run, **options)


WITHOUT_TORCH = "sys.modules['torch'] = None"


def test_it_prints_tables_and_writes_json_without_torch(tmp_path):
    arguments = ("gather.latency", "gather.memory", "--quick", "--json", "out.json")
    result = bench_after(WITHOUT_TORCH, *arguments, cwd=tmp_path)
    assert result.stderr == ""
    assert "torch is not installed" in result.stdout
    assert f"gather.latency ({backend_name()})" in result.stdout

    report = json.loads((tmp_path / "out.json").read_text())
    assert (report["format"], report["format_version"]) == ("pyacl_gather.bench", 1)
    assert (report["environment"]["backend"], report["environment"]["torch"]) == (
        backend_name(),
        None,
    )
    assert [section["name"] for section in report["sections"]] == list(arguments[:2])
    row = report["sections"][0]["rows"][0]
    assert row["torch_us"] is None
    assert row["times_numpy"] == pytest.approx(row["ours_us"] / row["numpy_us"])


def test_a_wrong_result_fails_its_section_and_the_others_go_on():
    broken = WITHOUT_TORCH + "; pg.gather = lambda *args, **keywords: None"
    result = bench_after(broken, "--quick", "--json", "gather.latency", "gather.memory", status=1)
    first, second = json.loads(result.stdout)["sections"]
    assert (first["rows"], first["error"][:14]) == ([], "AssertionError")
    assert second["rows"]
    assert "error: AssertionError" in result.stderr


def test_the_host_suite_runs_its_peers():
    result = bench_after(WITHOUT_TORCH, "host", "--quick", "--json")
    calls, others, first, memory = (each["rows"] for each in json.loads(result.stdout)["sections"])
    assert [row["limit"] for row in calls] == [2, 0.35, 0.6, 0.1]
    assert all(row["cpp_us"] > 0 and row["peer_us"] > 0 for row in calls)
    assert others
    assert all(row["ours_us"] > 0 and row["peer_us"] > 0 for row in first)
    assert len({row["used_bytes"] for row in memory}) == 1


@pytest.mark.emulator
@pytest.mark.slow
def test_repeated_calls_of_a_project_run_its_tiling_once():
    result = bench_after(WITHOUT_TORCH, "projects", "--quick", "--json")
    compilation, calls, host = (each["rows"] for each in json.loads(result.stdout)["sections"])
    assert (len(compilation), len(host)) == (1, 2)
    assert {row["tilings_in_all"] for row in calls} == {1}


@pytest.mark.emulator
@pytest.mark.dav_3510
@pytest.mark.slow
def test_launches_loops_and_growth_check_their_results():
    suites = ("launches", "kernels.grid_stride", "scaling")
    sections = json.loads(bench_after(WITHOUT_TORCH, *suites, "--quick", "--json").stdout)[
        "sections"
    ]
    assert [len(each["rows"]) for each in sections] == [5, 12, 1, 12, 6, 2]


def test_list_shows_the_sections_of_a_suite():
    lines = run_cli("bench", "--list", "kernels").stdout.splitlines()
    assert [line.split()[0] for line in lines][:2] == ["kernels.speed", "kernels.latency"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["gahter"], "no benchmark 'gahter'"), (["--json", "absent/out.json"], "there is no folder")],
)
def test_a_mistake_is_one_line_before_anything_runs(arguments, words, tmp_path):
    result = run_cli("bench", *arguments, status=2, cwd=tmp_path)
    assert words in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
