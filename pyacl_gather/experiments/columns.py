"""The columns of a sweep: its parameters, then what was measured."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

Row = dict[str, Any]

#: These mean the same in every sweep, so no parameter may have their names.
RESERVED = ("host_us", "device_us", "error", "format_version")
NUMBERS = ("host_us", "host_spread_us", "device_us", "device_spread_us", "samples", "gb_per_s")
RESULTS = (*NUMBERS, "backend", "soc", "error")


def result_columns(parameters: Collection[str]) -> dict[str, str]:
    """Return each result's column. It gives way to a parameter: ``samples`` to ``samples_``."""
    return {
        result: result if result in RESERVED or not rival else f"{rival}_"
        for result in RESULTS
        for rival in [_longest_spelling(result, parameters)]
    }


def parameters_among(columns: Collection[str]) -> list[str]:
    """Return the columns that hold no result."""
    results = {_longest_spelling(result, columns) for result in RESULTS if result not in RESERVED}
    return [column for column in columns if column not in results and column not in RESERVED]


def _longest_spelling(result: str, names: Collection[str]) -> str:
    return max((name for name in names if name.rstrip("_") == result), key=len, default="")
