"""Which column of a definition a call on arrays takes."""

from kernel_support import FLOAT, HALF, ND, define

from pyacl_gather._opproject.columns import Typed, match

FRACTAL_NZ = 29


def test_an_array_passes_over_a_column_in_a_private_format():
    definition = define(x=(FLOAT, HALF, FLOAT), formats=(FRACTAL_NZ, ND, ND))
    assert match(definition, [Typed(FLOAT), None]) == 2
