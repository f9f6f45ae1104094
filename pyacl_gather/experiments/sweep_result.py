"""The result of a sweep."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

from . import figures, files
from .cells import name_of
from .columns import ESTIMATES, Row, result_columns
from .tables import rounded, table, with_range

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A longer error goes below the table.
_ERROR_WIDTH = 100
_WHOSE_TIMES = "estimates come from a model of the chip; the measured times are the host's"


@dataclass(repr=False)
class Sweep:
    """What `sweep` has measured. It prints as a table."""

    #: The names in the grid.
    parameters: tuple[str, ...]
    #: A dict for each point: its parameters; ``estimate_us``, ``low_us`` and ``high_us``; the
    #: fields of `Timing`; and ``error``. That is None in a good row; in any other the times are.
    rows: list[dict[str, Any]]
    #: The backend, chip, versions and date.
    environment: dict[str, Any]
    #: Whether Ctrl-C ended the sweep early.
    interrupted: bool = False

    @property
    def best(self) -> dict[str, Any] | None:
        """The good row with the lowest ``estimate_us``, or None if no row is good.

        If no row has an estimate, as on CANN, it is the one with the lowest ``device_us``. Then a
        point that gave the device no work comes last, and ``host_us`` breaks ties.
        """
        if shortlist := self.shortlist:
            return shortlist[0]
        good = (row for row in self.rows if row["error"] is None)
        return min(
            good, key=lambda row: (row["device_us"] or math.inf, row["host_us"]), default=None
        )

    @property
    def shortlist(self) -> list[dict[str, Any]]:
        """The good rows whose range overlaps that of the lowest estimate, the lowest first.

        The model cannot tell these apart, so measure them on an NPU. Without estimates it is empty.
        """
        rated = [(estimate, row) for row in self.rows if (estimate := self._estimate(row))]
        rated.sort(key=lambda pair: pair[0][0])
        highest = rated[0][0][2] if rated else 0
        return [row for (_, low, _), row in rated if low <= highest]

    def save(self, path: files.PathLike) -> None:
        """Write a ``.json`` or ``.csv`` file. A failure leaves an existing one as it was."""
        from . import sweep_files

        target = files.output_path(path, (".json", ".csv"))
        encode = sweep_files.to_csv if target.suffix.lower() == ".csv" else sweep_files.to_json
        files.write(target, encode(self))

    @classmethod
    def load(cls, path: files.PathLike) -> Sweep:
        """Read what `save` wrote, also after a spreadsheet has saved it again."""
        from . import sweep_files

        return cls(*sweep_files.read(files.as_path(path)))

    @overload
    def plot(self, path: None = None) -> Figure: ...
    @overload
    def plot(self, path: files.PathLike) -> None: ...
    def plot(self, path: files.PathLike | None = None) -> Figure | None:
        """Draw the estimates, or else ``device_us``, into a ``.png``, ``.svg`` or ``.pdf`` file.

        Without a path it returns the figure, which a notebook shows. Needs matplotlib.

        One parameter gives lines, and two a heat map. More give a map for each combination of the
        others. Parameters with a single value do not count.
        """
        from .sweep_plot import paint

        return figures.draw(path, functools.partial(paint, self))

    def __str__(self) -> str:
        results, best = result_columns(self.parameters), self.best
        shown = {"host_us": "host_us", results["host_spread_us"]: "spread"}
        shown |= {"device_us": "device_us", results["device_spread_us"]: "spread"}
        shown[results["samples"]] = results["samples"]
        if any(row[results["gb_per_s"]] for row in self.rows):
            shown[results["gb_per_s"]] = "GB/s"
        listed = {id(row) for row in self.shortlist}
        leading = [f"{results['estimate_us']} (range)"] * bool(listed)
        lines = [[*self.parameters, *leading, *shown.values(), ""]]
        footnotes: dict[str, int] = {}
        for row in self.rows:
            notes = ["best"] * (row is best) + ["no device work"] * (row["device_us"] == 0)
            notes += ["shortlist"] * (id(row) in listed and row is not best)
            notes += ["no estimate"] * (bool(listed) and not self._estimate(row))
            note = " ".join(str(row["error"] or ", ".join(notes)).split())
            if len(note) > _ERROR_WIDTH:
                number = footnotes.setdefault(note, len(footnotes) + 1)
                note = f"{note.split()[0][:_ERROR_WIDTH]} see [{number}]"
            point = [" ".join(name_of(row[name]).split()) for name in self.parameters]
            numbers = [_number(row[column]) for column in shown]
            if listed:
                numbers.insert(0, self._shown_estimate(row))
            lines.append([*point, *numbers, note])
        errors = (f"[{number}] {error}" for error, number in footnotes.items())
        below = [*errors, *[_WHOSE_TIMES] * bool(listed), self._summary()]
        return "\n".join([table(lines, [len(lines[0]) - 1]), *below])

    def __repr__(self) -> str:
        if (best := self.best) is None:
            return f"<Sweep: {self._summary()}>"
        point = "".join(f"{name}={name_of(best[name])}, " for name in self.parameters)
        return f"<Sweep: {self._summary()}; best {point}{self._ranked_time(best)} us>"

    def _estimate(self, row: Row) -> tuple[float, float, float] | None:
        """Return the estimate of a good row, and the ends of its range."""
        estimate, low, high = map(row.get, _estimate_columns(tuple(self.parameters)))
        if row["error"] is not None or estimate is None or low is None or high is None:
            return None
        return estimate, low, high

    def _shown_estimate(self, row: Row) -> str:
        return with_range(*estimate) if (estimate := self._estimate(row)) else "-"

    def _ranked_time(self, row: Row) -> str:
        if self._estimate(row):
            return f"estimate {self._shown_estimate(row)}"
        return f"device {rounded(row['device_us'])}"

    def _summary(self) -> str:
        failed = sum(row["error"] is not None for row in self.rows)
        return (
            f"{len(self.rows)} point{'s' * (len(self.rows) != 1)} on {self._where()}"
            + f", {failed} failed" * bool(failed)
            + ", interrupted" * self.interrupted
        )

    def _where(self) -> str:
        results = result_columns(self.parameters)
        places = [(row[results["backend"]], row[results["soc"]]) for row in self.rows]
        places = places or [(self.environment.get("backend"), self.environment.get("soc"))]
        return " and ".join(
            dict.fromkeys(
                f"{name or 'an unknown backend'} ({soc or 'unknown chip'})" for name, soc in places
            )
        )


@functools.lru_cache(maxsize=16)
def _estimate_columns(parameters: tuple[str, ...]) -> list[str]:
    return [result_columns(parameters)[name] for name in ESTIMATES]


def _number(value: float | None) -> str:
    return "-" if value is None else rounded(value) if isinstance(value, float) else str(value)
