"""Fits the costs to published times, and judges estimates against them."""

import itertools
from collections import Counter

import numpy as np

from pyacl_gather._toolkit.chip_table import Costs

from .measuring import PIPE_COLUMNS

#: A cost that no row tells about stays here, and any other is drawn to it only weakly.
START = np.array(
    Costs(
        launch=1000,
        cold_start=1000,
        block=10,
        scalar_operation=0.6,  # One cycle.
        scalar_access=5,
        issue=1.2,
        vector_start=10,
        vector_cycle=0.6,
        register_cycle=0.3,
        integer_division=20,
        copy_start=10,
        burst=1.2,
        copy_latency=300,
        core_byte=0.005,  # 128 bytes in a cycle.
        l2_byte=0.0002,
        gm_byte=0.000625,  # 1.6 TB/s.
        warp_operation=0.3,
        warp_request=1.2,
        transaction=1.2,
        ub_turn=0.6,
        load_latency=300,
        serial_atomic=100,
        posted_atomic=100,
    )
)
START_WEIGHT, PIPE_WEIGHT = 0.1, 0.4
#: Beyond this error, as a logarithm, a row's pull no longer grows.
OUTLIER = 0.15
#: A pipe's time counts if it is at least this share of its kernel's.
LEAST_PIPE_SHARE = 0.02


def _equations(samples, costs):
    """Yield amounts, the published nanoseconds, and a weight."""
    sizes = Counter(row["series"] for row, _ in samples)
    for row, amounts in samples:
        weight = sizes[row["series"]] ** -0.25
        yield amounts.of_launch(costs), 1000 * row["task_us"], weight
        for pipe, column in PIPE_COLUMNS.items():
            published = row["msprof"].get(column, 0)
            if published > LEAST_PIPE_SHARE * row["task_us"] and amounts.busy[pipe].any():
                yield amounts.busy[pipe], 1000 * published, weight * PIPE_WEIGHT


def fit(samples):
    """Minimise the errors of the logarithms, by damped Gauss-Newton steps."""
    costs = START.copy()
    for _ in range(150):
        amounts, published, weights = map(np.array, zip(*_equations(samples, costs), strict=True))
        times = amounts @ costs
        errors = np.log(times / published)
        weights = weights * (1 + (errors / OUTLIER) ** 2) ** -0.25
        slopes = amounts * costs / times[:, None] * weights[:, None]
        slopes = np.vstack([slopes, START_WEIGHT * np.eye(len(costs))])
        errors = np.concatenate([errors * weights, START_WEIGHT * np.log(costs / START)])
        costs *= np.exp(np.clip(-0.3 * np.linalg.lstsq(slopes, errors, rcond=None)[0], -0.2, 0.2))
    return costs


def ordered_pairs(results):
    """For each pair of one experiment that differs by over 25%, whether its order is right."""
    for (a, first), (b, second) in itertools.combinations(results, 2):
        ratio = a["task_us"] / b["task_us"]
        if (a["series"], a["chip"]) == (b["series"], b["chip"]) and max(ratio, 1 / ratio) > 1.25:
            yield a, b, (first - second) * (ratio - 1) > 0
