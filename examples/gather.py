"""Call aclnnGather: once on NumPy arrays, then asynchronously on device arrays."""

import numpy as np

import pyacl_gather as pg

scores = np.random.default_rng(0).standard_normal((4, 16), np.float32)
best = np.argsort(-scores, axis=1)[:, :2]
print(pg.gather(scores, 1, best))

with pg.Stream() as stream:
    x, index = pg.asarray(scores, stream=stream), pg.asarray(best, stream=stream)
    top = pg.gather(x, 1, index, stream=stream)
    np.testing.assert_array_equal(top.numpy(), np.take_along_axis(scores, best, axis=1))
