"""The tiling functions of the high-level API, from plain host C++. The figures are CANN's."""

import pytest
from simd_support import A2, A5
from support import run, run_cli

pytestmark = pytest.mark.emulator

# Each call, and what it leaves in `a` and `b` on dav-2201 and, if that differs, on dav-3510.
CALLS = {
    "GetErfMaxMinTmpSize(dims(8, 64), 2, false, a, b)": ["8192 2048"],
    "GetSinMaxMinTmpSize(dims(8, 64), 4, true, a, b)": ["4096 512"],
    "GetSinMaxMinTmpSize({SinAlgo::RADIAN_REDUCTION}, dims(40), 4, false, a, b)": ["544 544"],
    "GetAtanTmpBufferFactorSize(2, a, b)": ["12 0"],
    "GetPowerMaxMinTmpSize(dims(512), dims(1), false, 4, false, a, b)": ["10496 1536", "6144 6144"],
    """a = GetSoftMaxMaxTmpSize(dims(20, 64), 4, false);
    b = GetSoftMaxMinTmpSize(dims(20, 64), 4, false)""": [
        "10880 544",
        "10880 6880",
    ],
    "SoftMaxTiling t; SoftMaxTilingFunc(dims(20, 64), 4, 8000, t); a = t.splitM, b = t.tailM": [
        "8 4"
    ],
    """optiling::RmsNormTiling t;
    GetRmsNormTilingInfo(dims(20, 2, 64), dims(20, 2, 64), 8000, 2, t);
    a = t.get_mainBsLength(), b = t.get_tailBsLength()""": ["15 10"],
    "GetLayerNormMaxMinTmpSize(dims(8, 64), 4, false, true, false, a, b)": ["4640 544", "544 544"],
    "GetAscendDequantMaxMinTmpSize(dims(8, 64), 4, a, b)": ["2592 800"],
    "GetTanhMaxMinTmpSize(dims(0), 4, false, a, b)": ["0 0"],
    """optiling::Data data; data.set_rows(7); data.softmax.set_srcK(9); uint32_t words[18];
    data.SaveToBuffer(words, data.GetDataSize()); a = words[0], b = words[3]""": ["7 9"],
}

PROGRAM = """
#include <cstdio>

#include "tiling/tiling_api.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(Data)
TILING_DATA_FIELD_DEF(uint32_t, rows);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Custom, Data)
}
using namespace AscendC;
template <class... Dims> ge::Shape dims(Dims... sizes) { return ge::Shape({sizes...}); }
int main() { BODY }
"""


def test_sizes_and_tilings_follow_the_chip(tmp_path):
    source, program = tmp_path / "main.cpp", tmp_path / "main"
    body = "".join(
        f'{{ uint32_t a = 0, b = 0; {c}; std::printf("%u %u\\n", a, b); }}' for c in CALLS
    )
    source.write_text(PROGRAM.replace("BODY", body))
    run_cli("cc", source, "-o", program)

    for soc, column in ((A2, 0), (A5, -1)):
        result = run([program], PYACL_GATHER_SOC=soc)
        assert result.stdout.splitlines() == [figures[column] for figures in CALLS.values()]
        assert "GetTanhMaxMinTmpSize: the shape has 0 elements" in result.stderr
