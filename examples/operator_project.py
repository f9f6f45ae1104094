"""Compile an operator project, look at its tiling, and call it."""

from pathlib import Path

import numpy as np

import pyacl_gather as pg

op = pg.compile_operator(Path(__file__).with_name("linearize_cache_indices_from_row_idx"))
print(op)

rng = np.random.default_rng(0)
cumsum = np.array([0, 100, -1, 250, 400])  # Table 2 is not cached, and 400 is the sentinel.
tables, rows = rng.integers(4, size=1024), rng.integers(-1, 100, size=1024)
print(op.tiling(cumsum, tables, rows).fields)

with pg.Stream() as stream:
    indices = op(pg.asarray(cumsum), pg.asarray(tables), pg.asarray(rows), stream=stream)
    is_cached = (cumsum[tables] >= 0) & (rows >= 0)
    np.testing.assert_array_equal(indices.numpy(), np.where(is_cached, cumsum[tables] + rows, 400))
