"""On CANN the shipped sources go through bisheng, here a fake one, once each."""

import re

import pytest
from fake_bisheng import A2, A5, Cann

PROGRAM = """
    assert pg.backend().name == "cann"
    x, kernels = np.arange(16, dtype="f4"), pg.kernels
    assert kernels.gather_rows(x, [3, 16]).tolist() == [3, 0]
    assert kernels.gather_v2(x.reshape(2, 8), [1], axis=1).tolist() == [[1], [9]]
    assert kernels.linearize_cache_indices([2, 9], [0, 1], [1, 1]).tolist() == [3, 9]
    if pg.backend().arch == "dav-3510":
        assert kernels.reg_gather(x, [5]).tolist() == [5]
        assert (kernels.reg_gather_datablock(x, [32]) == x[8:]).all()
"""

COMMANDS = {
    A2: ["gather_simd.asc --npu-arch=dav-2201", "linearize_simd.asc --npu-arch=dav-2201"],
    A5: [
        "gather_simt.asc --npu-arch=dav-3510 --enable-simt",
        "linearize_hybrid.asc --npu-arch=dav-3510",
        "reg_gather.asc --npu-arch=dav-3510",
    ],
}


@pytest.mark.parametrize("soc", COMMANDS)
@pytest.mark.slow
def test_each_source_is_compiled_on_first_use_and_then_cached(soc, tmp_path):
    cann = Cann(tmp_path)
    for _ in range(2):
        cann.python(PROGRAM, soc)
        commands = [
            re.findall(r"\S+\.asc|--(?:npu|enable)\S+", command) for command in cann.commands()
        ]
        assert list(map(" ".join, commands)) == COMMANDS[soc]
