"""Look up token embeddings, then pick from them by axis, by coordinates and by flat position."""

import numpy as np

import pyacl_gather as pg

weight = np.random.default_rng(0).standard_normal((1000, 64), np.float32)
tokens = np.array([[5, 17, 999, 0], [42, 7, 0, 0]])
lengths = np.array([3, 2])

with pg.Stream() as stream:
    vectors = pg.embedding(pg.asarray(weight), tokens, stream=stream)  # (2, 4, 64), on the device
    first = pg.take(vectors, 0, axis=1, stream=stream)  # a 0-d index drops the axis
    last = pg.gather_nd(vectors, np.column_stack([[0, 1], lengths - 1]), stream=stream)
    ends = pg.index_select(last, 1, [0, -1], stream=stream)
    corners = pg.take(ends, [0, -1], stream=stream)

np.testing.assert_array_equal(first.numpy(), weight[[5, 42]])
np.testing.assert_array_equal(last.numpy(), weight[[999, 7]])
np.testing.assert_array_equal(corners.numpy(), [weight[999, 0], weight[7, -1]])
print(ends.numpy())
