"""On the emulator a sweep ranks by the estimate."""

import pytest
from profile_support import exps, profiled, row_gather

import pyacl_gather as pg

pytestmark = [pytest.mark.emulator, pytest.mark.usefixtures("runtime")]

ONCE = {"repeat": 1, "warmup": 0}


@pytest.mark.dav_3510
def test_the_row_gather_gets_a_thread_for_each_element():
    calls = {form: row_gather(form, count=16384) for form in ("by_row", "by_element")}
    result = pg.sweep(lambda form: calls[form](), form=list(calls), **ONCE)
    assert result.best["form"] == "by_element"
    assert result.shortlist == [result.best]


@pytest.fixture
def mixed(runtime):
    launch, x = exps(tiles=1, tile=64, blocks=1), pg.ones(8)

    def point(launches, adds=False):
        pg.zeros(8), pg.ones(8), x.copy(), [launch() for _ in range(launches)]
        return adds and x + x

    point.each = profiled(launch)
    return point


def test_a_row_sums_its_kernels_and_has_no_estimate_if_a_part_has_none(mixed):
    result = pg.sweep(mixed, adds=[True, False], launches=[100, 10, 9, 0], **ONCE)
    assert [row["estimate_us"] is None for row in result.rows] == [True] * 4 + [False] * 3 + [True]
    for name in ("estimate_us", "low_us", "high_us"):
        assert result.best[name] == pytest.approx(9 * getattr(mixed.each, name))
    assert [row["launches"] for row in result.shortlist] == [9, 10]
    header, *lines = str(result).splitlines()
    assert header.split()[2:5] == ["estimate_us", "(range)", "host_us"]
    assert [line.split("  ")[-1] for line in lines[5:8]] == ["shortlist", "best", "no estimate"]
    assert "the measured times are the host's" in lines[-2]
    assert "estimate" in repr(result)


def test_a_rejected_point_is_never_listed_and_verify_runs_as_before(mixed):
    seen = []

    def verify(launches):
        seen.append(launches)
        return launches > 1

    result = pg.sweep(lambda n: mixed(n) or n, verify=verify, n=[1, 2], **ONCE)
    assert (seen, result.shortlist) == ([1, 2], [result.rows[1]])
    assert result.rows[1]["samples"] == 1


@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_a_parameter_may_be_named_like_an_estimate(mixed, tmp_path, suffix):
    grid = {"estimate_us": [1, 2], "low_us": ["text"]}
    result = pg.sweep(lambda estimate_us, low_us: mixed(3 - estimate_us), **grid, **ONCE)
    assert (result.best["estimate_us"], result.best["estimate_us_"]) == (2, mixed.each.estimate_us)
    result.save(tmp_path / f"s{suffix}")
    loaded = pg.Sweep.load(tmp_path / f"s{suffix}")
    assert (loaded.parameters, loaded.rows) == (result.parameters, result.rows)


@pytest.mark.parametrize(
    ("adds", "texts"),
    [([False], ["estimate and range"]), ([False, True], ["estimated µs (range", "unknown"])],
)
def test_a_plot_leads_with_the_estimate(mixed, tmp_path, adds, texts):
    pg.sweep(mixed, launches=[1, 2], adds=adds, **ONCE).plot(tmp_path / "p.svg")
    picture = (tmp_path / "p.svg").read_text()
    assert [text for text in [*texts, "the host"] if text not in picture] == []
