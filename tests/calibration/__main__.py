"""python -m calibration, with tests on the path: fits the profiler's costs, and judges them.

It prints the costs and the range for TIMINGS in _toolkit/chip_table.py.
"""

import argparse
import json
import os
from pathlib import Path

import numpy as np

from pyacl_gather._toolkit.chip_table import TIMINGS, Costs

from .fitting import fit, ordered_pairs
from .measuring import measure

MOST_PASSES = 4


def arch_of(row):
    return "dav-3510" if "950" in row["chip"] else "dav-2201"


def fitted(rows, costs):
    """The costs decide which path through a kernel is the longest, so each pass may add one."""
    samples = [(row, measure(row, costs)) for row in rows]
    for _ in range(MOST_PASSES):
        costs, before = fit(samples), costs
        if np.allclose(costs, before, rtol=0.1, atol=0):
            break
        samples = [(row, measure(row, costs).with_limits_of(old)) for row, old in samples]
    return samples, fit(samples)


def left_out(samples):
    """Yield each row's estimate in microseconds, by costs that were fitted to the other series."""
    for series in dict.fromkeys(row["series"] for row, _ in samples):
        costs = fit([each for each in samples if each[0]["series"] != series])
        for row, _ in samples:
            if row["series"] == series:
                yield row, measure(row, costs).of_launch(costs) @ costs / 1000


def print_figures(results):
    for row, estimate in results:
        name = f"{row['series']} {row['variant']} {row['chip']}"
        print(f"{name:60} {row['task_us']:12.1f} {estimate:12.1f} {estimate / row['task_us']:6.2f}")
    pairs = list(ordered_pairs(results))
    for a, b, is_right in pairs:
        if not is_right:
            print(f"In the wrong order: {a['series']} {a['variant']} and {b['variant']}")
    ratios = np.array([row["task_us"] / estimate for row, estimate in results])
    print(f"Within 2x: {np.sum(abs(np.log2(ratios)) <= 1)} of {len(ratios)}")
    print(f"In the right order: {sum(is_right for *_, is_right in pairs)} of {len(pairs)} pairs")
    print(f"error_range = {tuple(np.quantile(ratios, [0.1, 0.9]).round(2).tolist())}")


def main():
    parser = argparse.ArgumentParser(prog="python -m calibration")
    parser.add_argument("times", type=Path, help="the published times, as JSON")
    options = parser.parse_args()
    os.environ["PYACL_GATHER_BACKEND"] = "emulator"
    rows, results = json.loads(options.times.read_text())["rows"], []
    for arch, timing in TIMINGS.items():
        samples, costs = fitted([row for row in rows if arch_of(row) == arch], timing.costs)
        print(arch, Costs(*(float(f"{each:.3g}") for each in costs)), flush=True)
        results += left_out(samples)
    print_figures(results)


if __name__ == "__main__":
    main()
