"""The columns of a sweep: its parameters, then what was measured."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

Row = dict[str, Any]

#: These mean the same in every sweep, so no parameter may have their names.
RESERVED = ("host_us", "device_us", "error", "format_version")
NUMBERS = ("host_us", "host_spread_us", "device_us", "device_spread_us", "samples", "gb_per_s")
RESULTS = (*NUMBERS, "backend", "soc", "error")
#: A sweep from a file of version 1 lacks these.
ESTIMATES = ("estimate_us", "low_us", "high_us")


def result_columns(parameters: Collection[str], with_estimates: bool = True) -> dict[str, str]:
    """Return each result's column. It gives way to a parameter: ``samples`` to ``samples_``."""
    return {
        result: result if result in RESERVED or not rival else f"{rival}_"
        for result in _results(with_estimates)
        for rival in [_longest_spelling(result, parameters)]
    }


def parameters_among(columns: Collection[str], with_estimates: bool) -> list[str]:
    """Return the columns that hold no result."""
    yielding = (result for result in _results(with_estimates) if result not in RESERVED)
    results = {_longest_spelling(result, columns) for result in yielding}
    return [column for column in columns if column not in results and column not in RESERVED]


def has_estimate_columns(parameters: Collection[str], rows: Collection[Row]) -> bool:
    """Return whether any row has them all. A note that is named like one does not count."""
    results = result_columns(parameters)
    return any(all(results[name] in row for name in ESTIMATES) for row in rows)


def _results(with_estimates: bool) -> tuple[str, ...]:
    return ESTIMATES * with_estimates + RESULTS


def _longest_spelling(result: str, names: Collection[str]) -> str:
    return max((name for name in names if name.rstrip("_") == result), key=len, default="")
