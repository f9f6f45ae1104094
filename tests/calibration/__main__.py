"""python -m calibration, with tests on the path: fits the profiler's costs, and judges them.

It prints the rows for TIMINGS in _toolkit/chip_table.py. They are also where it starts from, since
they decide which path through a kernel is the longest; so run it again after a large change.
"""

import argparse
import json
import os
from pathlib import Path

import numpy as np

from pyacl_gather._toolkit.chip_table import TIMINGS, Costs

from .fitting import fit, ordered_pairs
from .measuring import measure


def arch_of(row):
    return "dav-3510" if "950" in row["chip"] else "dav-2201"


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
    parser.add_argument("--only-fit", action="store_true", help="leave out no series")
    options = parser.parse_args()
    os.environ["PYACL_GATHER_BACKEND"] = "emulator"
    rows, results = json.loads(options.times.read_text())["rows"], []
    for arch, timing in TIMINGS.items():
        samples = [(row, measure(row, timing.costs)) for row in rows if arch_of(row) == arch]
        costs = fit(samples)
        print(arch, Costs(*(float(f"{each:.3g}") for each in costs)), flush=True)
        fitted = ((row, amounts.of_launch(costs) @ costs / 1000) for row, amounts in samples)
        results += fitted if options.only_fit else left_out(samples)
    print_figures(results)


if __name__ == "__main__":
    main()
