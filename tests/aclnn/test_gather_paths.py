"""Each of the emulator's gather kernels, in each compiled variant, alone and on threads."""

from pathlib import Path

import numpy as np
import pytest
from aclnn.large_gathers import large_gathers
from support import assert_same_bits, gather_oracle, random_bits, run_python

import pyacl_gather as pg

# The shape of self, that of the stored index, that of the index, and dim. Sizes are odd, so that
# the last chunk, strip and vector are all partial.
PATTERNS = {
    "broadcast rows": ((301, 131), (259, 1), (259, 131), 0),
    "rows of whole cache lines": ((301, 192), (259, 1), (259, 192), 0),
    "equal rows": ((3001, 131), (259, 1), None, 0),
    "long rows": ((5, 40003), (3, 1), (3, 40003), 0),
    "across": ((2001, 37), (903, 37), (903, 37), 0),
    "across, batched": ((3, 50, 37), (3, 301, 35), (3, 301, 35), 1),
    "across, packed": ((1201, 523), (701, 523), (701, 523), 0),
    "along, dense": ((67, 1001), (67, 503), (67, 503), 1),
    "along, sparse": ((5003, 257), (5003, 7), (5003, 7), 1),
    "along, sparse, in a small table": ((53, 257), (53, 7), (53, 7), 1),
    "along, sparse, long rows": ((131, 5003), (131, 131), (131, 131), 1),
    "along, one line": ((1001,), (50001,), (50001,), 0),
    "along, strided": ((1001, 3), (50001, 1), (50001, 1), 0),
    "one value a row": ((259, 131), (259, 1), (259, 131), 1),
}


def check_pattern(x_shape, stored_shape, shape, dim, dtype, index_dtype):
    x, size = random_bits(x_shape, dtype), x_shape[dim]
    stored = np.random.default_rng(1).integers(size, size=stored_shape, dtype=index_dtype)
    if shape is None:
        shape = (stored_shape[0], x_shape[1])
        stored = np.broadcast_to(stored, shape).copy()
        stored[5, 64] = (stored[5, 64] + 1) % size  # Equal at both ends is not enough.
    on_device = pg.asarray(x)

    def gather():
        return pg.gather(on_device, dim, pg.asarray(stored).broadcast_to(shape)).numpy()

    expected = gather_oracle(x, dim, np.broadcast_to(stored, shape))
    assert_same_bits(gather(), expected)
    if dtype != "f4":
        return
    stored.flat[::5] -= size  # This chip wraps negative indices.
    assert_same_bits(gather(), expected)
    stored %= size
    for place in (0, stored.size // 2, stored.size - 1):
        for bad in (size, np.iinfo(index_dtype).min, np.iinfo(index_dtype).max):
            good, stored.flat[place] = stored.flat[place], bad
            position = ", ".join(map(str, np.unravel_index(place, stored.shape)))
            with pytest.raises(pg.DeviceFault, match=rf"index\[{position}\] is {bad},"):
                gather()
            stored.flat[place] = good


def check_all_patterns():
    for pattern in PATTERNS.values():
        for dtype in ("u1", "f2", "f4", "i8"):
            for index_dtype in ("i4", "i8"):
                check_pattern(*pattern, dtype, index_dtype)


def check_large_results():
    for case in large_gathers():
        x = pg.asarray(case.table)
        for stored, expected in case.rounds():
            index = pg.asarray(stored).broadcast_to(case.shape)
            whole = pg.zeros(case.out_shape, x.dtype)
            pg.gather(x, case.dim, index, out=case.view(whole), check_indices=False)
            if expected is None:
                with pytest.raises(pg.DeviceFault, match="must lie in"):
                    whole.numpy()
            else:
                assert_same_bits(whole.numpy(), expected)


@pytest.mark.emulator
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("simd", ["portable", "avx2", "avx512", "neon"])
@pytest.mark.parametrize("check", ["check_all_patterns", "check_large_results"])
def test_every_path_matches_numpy_and_finds_bad_indices(check, simd, threads):
    flag = {"portable": "", "avx2": "avx2", "avx512": "avx512f", "neon": "asimd"}[simd]
    if flag not in Path("/proc/cpuinfo").read_text():
        pytest.skip(f"this CPU has no {simd}")
    run_python(
        f"from aclnn.test_gather_paths import {check}; {check}()",
        PYACL_GATHER_SIMD=simd,
        PYACL_GATHER_THREADS=threads,
        PYACL_GATHER_SOC="Ascend910B1",
    )
