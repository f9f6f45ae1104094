"""What a type checker, and so an editor, knows about results."""

import re
import sys

import pytest
from support import ROOT, run

START = """
import numpy as np
from numpy.typing import NDArray
import pyacl_gather as pg

class Tensor:
    def __array__(self) -> NDArray[np.float32]: return np.zeros(1, np.float32)
    def data_ptr(self) -> int: return 0

host, device, pipe, tensor = np.zeros(3), pg.zeros(3), pg.TilingPipeline(), Tensor()
"""
CALLS = [
    "pg.gather({}, 0, {}",
    "pg.index_select({}, 0, {}",
    *(f"pg.{name}({{}}, {{}}" for name in ("take", "embedding", "gather_nd")),
    *(
        f"pg.kernels.{name}({{}}, {{}}"
        for name in ("gather_rows", "gather_v2", "reg_gather", "reg_gather_datablock")
    ),
    "pg.kernels.linearize_cache_indices({}, [0], {}",
    "pipe.gather_rows({}, {}",
]
RESULTS = {
    ("host", "host", ""): "ndarray",
    ("[1.0]", "[0]", ""): "ndarray",
    ("device", "host", ""): "DeviceArray",
    ("host", "device", ""): "DeviceArray",
    ("host", "host", ", out=device"): "DeviceArray",
    ("device", "device", ", out=host"): "ndarray",
    ("tensor", "[0]", ""): "DeviceArray ndarray",
}
EXPECTED = {
    **{f"{c.format(x, i)}{out})": kind for c in CALLS for (x, i, out), kind in RESULTS.items()},
    "pipe.abs(host)": "ndarray",
    "pipe.abs(device)": "DeviceArray",
    "pipe.gather_rows(host, host, device)": "DeviceArray",
    "pipe.dequant_swiglu_quant(host, bias=host)": "ndarray ndarray",
    "pipe.dequant_swiglu_quant(host, bias=device)": "DeviceArray DeviceArray",
    "pipe.dequant_swiglu_quant(host, out=(device, host))": "DeviceArray ndarray",
    "pg.trace().plot()": "Figure",
    "pg.sweep(print).plot()": "Figure",
}


@pytest.mark.slow
def test_a_result_has_the_type_that_its_inputs_give_it(tmp_path):
    pytest.importorskip("mypy")
    program = tmp_path / "program.py"
    program.write_text(START + "".join(f"reveal_type({call})\n" for call in EXPECTED))
    options = ["--strict", "--follow-imports=silent", f"--cache-dir={tmp_path}"]
    report = run([sys.executable, "-m", "mypy", *options, program], cwd=ROOT).stdout
    kinds = [
        " ".join(re.findall(r"\b(?:DeviceArray|ndarray|Figure)\b", each))
        for each in re.findall(r'Revealed type is "(.*)"', report)
    ]
    assert dict(zip(EXPECTED, kinds, strict=True)) == EXPECTED
