"""What tests of several areas share."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from chosen_setting import on_cann

ROOT = Path(__file__).parent.parent

_AT_START = dict(os.environ)
_CHOICES = ("PYACL_GATHER_SOC", "PYACL_GATHER_RELEASE")
_EMULATOR_SETTINGS = ("SOC", "RELEASE", "DEVICES", "MEMORY_MIB", "THREADS", "SIMD", "CHECK")


def __getattr__(name):
    """Make DTYPES on demand, to spare child processes the slow import of ml_dtypes."""
    if name != "DTYPES":
        raise AttributeError(name)
    import ml_dtypes

    integers = [f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)]
    return [np.dtype(each) for each in ("f4", "f2", ml_dtypes.bfloat16, "f8", *integers, "?")]


def random_bits(shape, dtype, seed=0):
    """Every bit pattern can occur, NaN payloads included. Bools stay 0 or 1."""
    dtype = np.dtype(dtype)
    count = int(np.prod(shape, dtype=np.int64)) * dtype.itemsize
    limit = 2 if dtype.kind == "b" else 256
    return (
        np.random.default_rng(seed)
        .integers(limit, size=count, dtype="u1")
        .view(dtype)
        .reshape(shape)
    )


def assert_same_bits(actual, expected):
    expected = np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    assert actual.tobytes() == expected.tobytes()


def gather_oracle(x, dim, index):
    """aclnnGather by NumPy's advanced indexing."""
    shape = np.shape(index)
    x, index = np.atleast_1d(x, index)
    coordinates = list(np.indices(index.shape, sparse=True))
    coordinates[dim] = index
    return x[tuple(coordinates)].reshape(shape)


def reference_json(name):
    """Load a table of vendor facts from ../shared, which only the maintainers and CI have."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        report = pytest.fail if os.environ.get("PYACL_GATHER_REQUIRE_SHARED") else pytest.skip
        report(f"../shared/{name} is not part of the repository, and is absent here")
    return json.loads(path.read_text())


def environment(**variables):
    """The environment for a child: the suite's toolkit, chip and release, then `variables`.

    A child that is given a backend starts from the defaults instead, and one that is given a
    setting of the emulator runs on that. A value of None removes a variable.
    """
    ours = ("PYACL_GATHER_", "ASCEND_", "ACLNN_", "DISABLE_L2_CACHE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    inherited["PYACL_GATHER_CACHE"] = os.environ.get("PYACL_GATHER_CACHE")
    inherited["PYACL_GATHER_BACKEND"] = "emulator"
    inherited["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads take a third of NumPy's import.
    is_for_emulator = any(f"PYACL_GATHER_{name}" in variables for name in _EMULATOR_SETTINGS)
    if "PYACL_GATHER_BACKEND" not in variables:
        if not on_cann():
            inherited |= {name: _AT_START.get(name) for name in _CHOICES}
        elif not is_for_emulator:
            inherited |= {name: value for name, value in _AT_START.items() if _is_canns(name)}
    merged = {**inherited, **variables}
    return {name: str(value) for name, value in merged.items() if value is not None}


def _is_canns(name):
    # A fake CANN takes its chip from the emulator's variable.
    return name.startswith("ASCEND_") or name in ("PYACL_GATHER_BACKEND", "PYACL_GATHER_SOC")


def run(command, *, status=0, cwd=None, timeout=100, **variables):
    """Run a program and check its exit status, unless `status` is None."""
    result = subprocess.run(
        [str(part) for part in command],
        env=environment(**variables),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=timeout,
        check=False,
    )
    assert status in (None, result.returncode), result.stdout + result.stderr
    return result


def run_python(code, **options):
    """Run code in a new process, which has `np`, `pg` and the test folder's modules."""
    prelude = f"import sys; sys.path.insert(0, {str(ROOT / 'tests')!r})\n"
    # A background job inherits an ignored SIGINT.
    prelude += "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    prelude += "import numpy as np, pyacl_gather as pg\n"
    return run([sys.executable, "-c", prelude + textwrap.dedent(code)], **options)


def run_cli(*arguments, **options):
    return run([sys.executable, "-m", "pyacl_gather", *arguments], **options)
