"""Builds kernels from lists of calls, and knows what a conversion should give."""

import functools
from pathlib import Path

import ml_dtypes
import numpy as np

import pyacl_gather as pg

ROW_BYTES = 2048
ROUNDED = ["RINT", "FLOOR", "CEIL", "ROUND", "TRUNC"]
MODES = ["NONE", *ROUNDED, "ODD", "HYBRID"]
PREAMBLE = (Path(__file__).parent / "rows.h").read_text().replace("#pragma once", "")


class Calls:
    """One kernel that runs any of some statements. See rows.h for the names that they may use."""

    def __init__(self, statements, preamble=""):
        self._numbers = {name: number for number, name in enumerate(statements)}
        cases = "".join(
            f"case {number}: {{ {text}; }} break;\n"
            for number, text in enumerate(statements.values())
        )
        self._source = f"""{PREAMBLE}{preamble}
            extern "C" __global__ __vector__ void
            run(__gm__ uint8_t* rows, int call, int p, int q) {{
              Rows r(rows);
              switch (call) {{ {cases} }}
              r.copy_out();
            }}"""
        self._kernel = functools.cache(lambda arch: pg.compile_source(self._source))

    def __call__(self, name, *inputs, p=0, q=0, dst=None):
        """Return the bytes of row 0. They start as `dst` or 0x55, and the next rows as `inputs`."""
        rows = np.full((4, ROW_BYTES), 0x55, "u1")
        for row, values in zip(rows, [dst, *inputs], strict=False):
            if values is not None:
                row[: values.nbytes] = np.ascontiguousarray(values).view("u1").ravel()
        on_device = pg.asarray(rows)
        module = self._kernel(pg.backend().arch)
        module.kernel("run")(on_device, self._numbers[name], int(p), int(q), blocks=1)
        return on_device.numpy()[0]


def _hifloat8_values():
    magnitudes = [0.0] + [2.0 ** (m - 23) for m in range(1, 8)]
    for width, fraction in enumerate([3, 3, 3, 2, 1]):
        sizes = range(1 << width >> 1, 1 << width)
        exponents = [*sizes, *(-size for size in sizes if size)]
        magnitudes += [
            2.0**e * (1 + m / 2**fraction) for e in exponents for m in range(2**fraction)
        ]
    magnitudes[0x6F] = np.inf
    return np.array([*magnitudes, np.nan, *(-m for m in magnitudes[1:])])


def _values_of(dtype, count):
    return np.arange(count, dtype="u1").view(dtype).astype("f8")


#: The value of each bit pattern.
TABLES = {
    "int4b_t": np.r_[0:8, -8:0].astype("f8"),
    "fp4x2_e2m1_t": _values_of(ml_dtypes.float4_e2m1fn, 16),
    "fp4x2_e1m2_t": np.r_[np.arange(8) / 4, -(np.arange(8) / 4)],
    "hifloat8_t": _hifloat8_values(),
    "fp8_e4m3fn_t": _values_of(ml_dtypes.float8_e4m3fn, 256),
    "fp8_e5m2_t": _values_of(ml_dtypes.float8_e5m2, 256),
}
TABLES["int4x2_t"] = TABLES["int4b_t"]
DTYPES = {"half": "f2", "bfloat16_t": ml_dtypes.bfloat16, "float": "f4", "double": "f8"}
DTYPES |= {f"{u}int{bits}_t": f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)}
#: The bits of the fraction, the lowest exponent of a normal number, and the highest number.
FLOATS = {
    name: (info.nmant, info.minexp, float(info.max))
    for name, dtype in [
        *((name, DTYPES[name]) for name in ("half", "bfloat16_t", "float", "double")),
        ("fp8_e4m3fn_t", ml_dtypes.float8_e4m3fn),
        ("fp8_e5m2_t", ml_dtypes.float8_e5m2),
    ]
    for info in [ml_dtypes.finfo(dtype)]
}
FLOATS |= {"fp4x2_e2m1_t": (1, 0, 6), "fp4x2_e1m2_t": (2, 0, 1.75), "hifloat8_t": (0, 0, 32768)}


def bits_of(name):
    if name in TABLES:
        return 4 if len(TABLES[name]) == 16 else 8
    return np.dtype(DTYPES[name]).itemsize * 8


def decode(data, name, count=None):
    """Exact values, since a long double has at least 64 digits."""
    data = np.ascontiguousarray(data).view("u1")
    if bits_of(name) == 4:
        data = np.stack([data & 15, data >> 4], axis=1).ravel()
    values = TABLES[name][data] if name in TABLES else data.view(DTYPES[name])
    with np.errstate(invalid="ignore"):
        return (values.astype("f8") if name in FLOATS else values).astype(np.longdouble)[:count]


def samples(name, count=256):
    """Bytes of values of every size, with ties, and with the special ones in front."""
    rng = np.random.default_rng(1)
    if name in TABLES:
        return rng.permutation(256).astype("u1")[: count * bits_of(name) // 8]
    dtype = np.dtype(DTYPES[name])
    if name in FLOATS:
        digits = rng.integers(1, 1 << rng.integers(2, FLOATS[name][0] + 2, count))
        values = np.frexp(digits)[0] * 2.0 ** rng.integers(-3, 6, count)
        values[::3] *= 2.0 ** rng.integers(-26, 66, len(values[::3]))
        values *= rng.choice([-1, 1], count)
        values[:12] = [np.nan, np.inf, -np.inf, 0, 0.5, 2.5, -1.5, 2049, 257, 65520, 464, 2**31]
        with np.errstate(over="ignore"):
            return values.astype(dtype).view("u1")
    info = np.iinfo(dtype)
    values = rng.integers(info.min, info.max, count, dtype) >> rng.integers(
        0, info.bits, count, dtype
    )
    values[:3] = [info.min, info.max, 0]
    return values.view("u1")


def to_whole(x, mode):
    inner = np.trunc(x)
    with np.errstate(invalid="ignore"):
        rest, outer = abs(x - inner), inner + np.sign(x)
        if mode == "ROUND":
            return np.where(rest >= 0.5, outer, inner)
        if mode == "ODD":
            return np.where((rest > 0) & (inner % 2 == 0), outer, inner)
    return {"FLOOR": np.floor, "CEIL": np.ceil, "TRUNC": np.trunc}.get(mode, np.rint)(x)


def converted(x, to, mode, saturates=None):
    """What the values `x` become. Integers saturate by default, and floats do not."""
    if to not in FLOATS:
        span = np.longdouble(2) ** bits_of(to)
        low = 0 if to.startswith("u") else -span / 2
        whole = np.where(np.isnan(x), 0, to_whole(x, mode))
        clipped = np.clip(whole, low, low + span - 1)
        if saturates is not False:
            return clipped
        wrapped = np.where(np.isinf(x), 0, whole) % span
        return np.where(np.isinf(x), clipped, wrapped - span * (wrapped >= low + span))

    fraction, lowest, highest = FLOATS[to]
    exponent = np.frexp(x)[1] - 1
    if to == "hifloat8_t":
        fraction, lowest = np.select([abs(exponent) < n for n in (4, 8, 16)], [3, 2, 1], 0), -22
    step = np.longdouble(2) ** (np.maximum(exponent, lowest) - fraction)
    y = to_whole(x / step, mode) * step
    if saturates or bits_of(to) == 4:
        return np.where(np.isnan(y), 0, np.clip(y, -highest, highest))
    beyond = np.nan if to == "fp8_e4m3fn_t" else np.copysign(np.inf, y)
    return np.where(abs(y) > highest, beyond, y)
