"""Every published timing has a program, and the cheap ones compute what NumPy does."""

import pytest
import support

from .programs import PROGRAMS

pytestmark = [pytest.mark.emulator, pytest.mark.slow, pytest.mark.no_acl_check]


@pytest.fixture(scope="module")
def rows():
    return support.reference_json("cases/npu_times.json")["rows"]


def test_every_row_has_a_program(rows):
    assert {row["series"] for row in rows} == set(PROGRAMS)


@pytest.mark.parametrize(
    ("soc", "series", "variant"),
    [
        ("Ascend950PR_9589", "softmax", "prefetch"),
        ("Ascend950PR_9589", "gather-small", "4-blocks"),
        ("Ascend950PR_9589", "atomic-spread", "int64-32-kept"),
    ],
)
def test_a_cheap_row_verifies(rows, runtime, soc, series, variant):
    [row] = [r for r in rows if (r["chip"], r["series"], r["variant"]) == (soc, series, variant)]
    program = PROGRAMS[series](row)
    program.launch()
    program.verify()
