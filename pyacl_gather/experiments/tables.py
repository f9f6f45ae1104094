"""Numbers and tables as text."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence


def rounded(number: float) -> str:
    """Show three significant digits, or all those before the point."""
    if not number or not math.isfinite(number):
        return f"{number:g}"
    return f"{number:.{min(max(2 - math.floor(math.log10(abs(number))), 0), 6)}f}"


def table(rows: Sequence[Sequence[str]], flush_left: Collection[int] = ()) -> str:
    """Line up rows of equal length. Columns are flush right, but for those named."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if number in flush_left else cell.rjust(width)
            for number, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


def with_range(estimate: float | None, low: float | None, high: float | None) -> str:
    """Show an estimate, which never goes without its range."""
    if estimate is None or low is None or high is None:
        return "-"
    return f"{rounded(estimate)} ({rounded(low)} to {rounded(high)})"
