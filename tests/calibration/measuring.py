"""Runs a row's program under the profiler, and keeps what its estimate is made of."""

import json
from typing import NamedTuple

import numpy as np

import pyacl_gather as pg
from pyacl_gather._toolkit import active_toolkit
from pyacl_gather._toolkit.chip_table import Costs
from pyacl_gather._toolkit.extension import ffi

from .programs import PROGRAMS

PIPE_COLUMNS = {"S": "aiv_scalar_time", "V": "aiv_vec_time", "MTE2": "aiv_mte2_time"}


class Amounts(NamedTuple):
    """How many of each cost. Times are these, multiplied by the costs."""

    overhead: np.ndarray
    #: A row for each limit, of which the longest counts.
    limits: np.ndarray
    busy: dict[str, np.ndarray]

    def with_limits_of(self, other):
        return self._replace(limits=np.vstack([self.limits, other.limits]))

    def of_launch(self, costs):
        return self.overhead + self.limits[np.argmax(self.limits @ costs)]


def _vector(time):
    return np.array([time["amounts"].get(name, 0) for name in Costs._fields])


def measure(row, costs):
    control = active_toolkit().control
    with pg.init(soc=row["chip"]):
        program, name, text = PROGRAMS[row["series"]](row), ffi.new("uint64_t*"), ffi.new("char**")
        pg.Device().synchronize()
        use_costs = control("UseCosts", "const double*, size_t")
        assert use_costs(list(costs), len(costs)) == 0
        assert control("BeginProfile", "uint64_t*")(name) == 0
        try:
            program.launch()
            pg.Device().synchronize()
        finally:
            assert control("EndProfile", "uint64_t, char**")(name[0], text) == 0
            assert use_costs(ffi.NULL, 0) == 0
    model, scale = json.loads(ffi.string(text[0]))["model"], program.scale
    return Amounts(
        _vector(model["overhead"]),
        scale * np.array([_vector(each) for each in model["limits"].values()]),
        {pipe: scale * _vector(model["busy"][pipe]) for pipe in PIPE_COLUMNS},
    )
