"""The report of a profile."""

from __future__ import annotations

import functools
import statistics
import textwrap
from typing import TYPE_CHECKING, Any, overload

from ..errors import InvalidArgumentError
from ..runtime.arguments import as_int
from . import figures, files, profile_files
from .profile_launch import ProfiledLaunch
from .tables import rounded, table, with_range

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDTH = 100


class Profile:
    """What `profile` has seen. It can be read once the block has ended, and prints as a table."""

    def __init__(
        self,
        launches: list[ProfiledLaunch] | None = None,
        environment: dict[str, Any] | None = None,
    ) -> None:
        self._launches = launches
        #: The backend, chip, versions and date.
        self.environment = environment or {}

    @property
    def launches(self) -> list[ProfiledLaunch]:
        """The kernels and operators, in the order in which they were queued."""
        if self._launches is None:
            raise InvalidArgumentError("this profile has not ended; read it after its with block")
        return self._launches

    def save(self, path: files.PathLike) -> None:
        """Write a ``.json`` file. A failure leaves an existing one as it was."""
        data = profile_files.encode(self.launches, self.environment)
        files.write(files.output_path(path), data)

    @classmethod
    def load(cls, path: files.PathLike) -> Profile:
        """Read what `save` wrote."""
        return cls(*profile_files.read(files.as_path(path)))

    @overload
    def plot(self, path: None = None, *, launch: int | None = None) -> Figure: ...
    @overload
    def plot(self, path: files.PathLike, *, launch: int | None = None) -> None: ...
    def plot(
        self, path: files.PathLike | None = None, *, launch: int | None = None
    ) -> Figure | None:
        """Draw one core's pipes over time, and a roofline, into a ``.png``, ``.svg`` or ``.pdf``.

        `launch` is the place in `launches` of the one whose pipes are drawn; by default it is the
        longest. Measured times are drawn as bars. Without a path it returns the figure, which a
        notebook shows. Needs matplotlib.
        """
        from .profile_plot import paint

        painter = functools.partial(paint, self.launches, self._chosen(launch), self._where())
        return figures.draw(path, painter)

    def __str__(self) -> str:
        if self._launches is None:
            return repr(self)
        # Launches that differ only a little, as in a loop, share a line.
        groups: dict[object, list[ProfiledLaunch]] = {}
        for each in self.launches:
            estimate = each.estimate_us and f"{each.estimate_us:.2g}"
            limit = each.bottleneck.partition(",")[0]
            groups.setdefault((each.kernel, estimate, limit), []).append(each)
        if self.environment.get("backend") == "cann":
            rows = [["kernel", "launches", "measured_us (median)"]]
            rows += [_measured_row(group) for group in groups.values()]
        else:
            rows = [["kernel", "launches", "estimate_us (range)", "bottleneck"]]
            rows += [_estimated_row(group) for group in groups.values()]
        warnings = dict.fromkeys(
            f"{group[0].kernel}, {warning}"
            for group in groups.values()
            for warning in next((each.warnings for each in group if each.warnings), [])
        )
        wrapped = (textwrap.fill(each, _WIDTH, subsequent_indent="  ") for each in warnings)
        return "\n".join([*[table(rows, (0, 3))] * bool(groups), *wrapped, self._summary()])

    def __repr__(self) -> str:
        return f"<Profile: {'recording' if self._launches is None else self._summary()}>"

    def _summary(self) -> str:
        count = len(self.launches)
        text = f"{count} launch{'es' * (count != 1)} on {self._where()}"
        has_estimates = any(each.estimate_us is not None for each in self.launches)
        return text + "; estimates come from a model of that chip" * has_estimates

    def _where(self) -> str:
        soc = self.environment.get("soc")
        return f"{self.environment.get('backend')}" + f" ({soc})" * bool(soc)

    def _chosen(self, launch: int | None) -> ProfiledLaunch:
        launches = self.launches
        timed = [each for each in launches if _time(each) is not None]
        if not timed:
            raise InvalidArgumentError(
                "this profile has no launch with an estimate or a time to plot; profile a kernel"
            )
        if launch is None:
            return max(timed, key=lambda each: _time(each) or 0)
        if not -len(launches) <= (place := as_int(launch, "launch")) < len(launches):
            raise InvalidArgumentError(f"launch is {place}; pass 0 to {len(launches) - 1}, or None")
        if _time(chosen := launches[place]) is None:
            raise InvalidArgumentError(
                f"launch is {place}, {chosen.kernel}, which has {chosen.bottleneck}. Pass another."
            )
        return chosen


def _time(launch: ProfiledLaunch) -> float | None:
    return launch.measured_us if launch.estimate_us is None else launch.estimate_us


def _estimated_row(group: list[ProfiledLaunch]) -> list[str]:
    first = group[0]
    estimate = with_range(first.estimate_us, first.low_us, first.high_us)
    return [first.kernel, str(len(group)), estimate, first.bottleneck]


def _measured_row(group: list[ProfiledLaunch]) -> list[str]:
    median = statistics.median(each.measured_us or 0 for each in group)
    return [group[0].kernel, str(len(group)), rounded(median)]
