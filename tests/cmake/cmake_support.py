"""The sources in abs/, and what they give."""

import subprocess
from pathlib import Path

SOURCES = Path(__file__).with_name("abs")
MISSING_LINE = "template __global__ __aicpu__ int32_t tilers::tile<float, 4>(TilerArguments*);"


def abs_output(soc, factor=1):
    """Both kernels apply the factor. DataCopy rounds the 10 floats down to 8."""
    values = " ".join(str(value * factor**2) for value in range(1, 9))
    return f"tiled 10 of 4 bytes in mode 4\n{soc}: {values} 0 0\n"


def execute(program):
    """Run from another folder, with an empty environment."""
    command = [Path(program).absolute()]
    result = subprocess.run(
        command, env={}, cwd="/", capture_output=True, text=True, timeout=100, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result
