import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyacl_gather.kernels import block_split


@pytest.mark.parametrize(
    ("count", "cores", "expected"),
    [
        (12288, 48, (48, 256)),
        (12289, 48, (48, 257)),
        (1, 56, (56, 1)),
        (0, 56, (56, 0)),
        (56 * 2048, 56, (56, 2048)),
        (56 * 2048 + 1, 56, (57, 2048)),
        (65535 * 2048, 56, (65535, 2048)),
    ],
)
def test_known_splits(count, cores, expected):
    assert block_split(count, cores) == expected


@given(st.integers(1, 65535 * 2048), st.integers(1, 72))
def test_the_launch_is_legal_and_has_a_thread_for_each_item(count, cores):
    blocks, threads = block_split(count, cores)
    assert cores <= blocks <= 65535
    assert 1 <= threads <= 2048
    assert count <= blocks * threads < count + 2048


@pytest.mark.parametrize(
    ("count", "cores", "message"),
    [
        (65535 * 2048 + 1, 56, "at most 65535 blocks of 2048 threads"),
        (-1, 56, "count is -1"),
        (1.0, 56, "count is 1.0"),
        (1, 0, "cores is 0"),
        (1, 65536, "cores is 65536"),
    ],
)
def test_what_no_launch_can_be_is_refused(count, cores, message):
    with pytest.raises(ValueError, match=message):
        block_split(count, cores)
