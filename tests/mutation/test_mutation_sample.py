"""A seeded sample of the mutants, and the parts of the harness that the figure rests on."""

import zlib

import pytest

from .__main__ import MISSES, excuse
from .corpus import PROGRAMS
from .judging import ELSEWHERE, NAMED, Trial
from .lists import read_misses, read_reasons
from .program import SWITCHES_VARIABLE
from .right_lines import RightLines

pytestmark = pytest.mark.no_acl_check

SEED, SIZE = b"1", 20
#: Each costs a build. Between them they have queues, flags, registers, caches, warps and a tiler.
SAMPLED = [
    ("gather_simd", "dav-2201"),
    ("reg_gather", "dav-3510"),
    ("tiled_scale", "dav-3510"),
    ("through_gm", "dav-2201"),
    ("warps", "dav-3510"),
]


@pytest.fixture(autouse=True)
def switches(monkeypatch):
    for name, value in SWITCHES_VARIABLE.items():
        monkeypatch.setenv(name, value)


def program_named(name):
    return next(each for each in PROGRAMS if each.name == name)


def mutant_with(program, words):
    (mutant,) = (each for each in program.mutants if words in each.key)
    return mutant


def sample(mutants):
    """A new mutant displaces at most one of them."""
    switched = [each for each in mutants if each.has_switch]
    return sorted(switched, key=lambda each: zlib.crc32(each.key.encode() + SEED))[:SIZE]


@pytest.mark.slow
@pytest.mark.emulator
@pytest.mark.parametrize(("name", "arch"), SAMPLED)
def test_a_sampled_mutant_is_named_unless_it_is_listed(name, arch, tmp_path):
    program, reasons, misses = program_named(name), read_reasons(), read_misses()
    trial = Trial(program, arch, tmp_path)
    outcomes = excuse(
        {(each, arch): trial.judge(each) for each in sample(program.mutants)}, reasons
    )
    verdicts = {mutant.key: outcome.verdict for (mutant, _), outcome in outcomes.items()}
    unexpected = {
        key: verdict
        for key, verdict in verdicts.items()
        if verdict in MISSES and (key, arch) not in misses
    }
    assert unexpected == {}
    assert NAMED in verdicts.values()


@pytest.mark.slow
@pytest.mark.emulator
def test_a_finding_at_another_line_does_not_count(tmp_path, monkeypatch):
    program = program_named("take_rows")
    trial, mutant = Trial(program, "dav-3510", tmp_path), mutant_with(program, "row < rows")
    assert trial.judge(mutant).verdict == NAMED
    monkeypatch.setattr(RightLines, "of", lambda *_: {("take_rows.asc", 1)})
    assert trial.judge(mutant).verdict == ELSEWHERE


@pytest.mark.parametrize(
    ("words", "starts"),
    [
        ("-1 on the length of Muls", ["Muls"]),
        (
            "remove Order<HardEvent::MTE3_MTE2>",
            ["SetFlag", "WaitFlag", *["DataCopyPad"] * 2, "Order"],
        ),
        ("the size of tile", ["LocalTensor", "DataCopyPad", "Muls", "DataCopyPad"]),
    ],
)
def test_the_right_lines_are_those_that_the_mutant_is_about(words, starts):
    program = program_named("tiling_tutorial")
    text = program.files[0].text.splitlines()
    lines = sorted(RightLines(program.files).of(mutant_with(program, words)))
    assert [text[line - 1].split("(")[0].split("<")[0].strip() for _, line in lines] == starts


def test_every_listed_mutant_exists_and_is_in_one_list():
    keys = {mutant.key for program in PROGRAMS for mutant in program.mutants}
    assert {key for key, _ in [*read_reasons(), *read_misses()]} - keys == set()
    assert read_misses() & read_reasons().keys() == set()
