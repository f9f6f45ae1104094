"""Time a gather on the host and on the device, as a call and as a plan."""

import numpy as np

import pyacl_gather as pg

rng = np.random.default_rng(0)
x = pg.asarray(rng.random((1024, 1024), np.float32))
index = pg.asarray(rng.integers(1024, size=(1024, 64)))
out = pg.empty(index.shape)

print(pg.benchmark(lambda: pg.gather(x, 1, index, out=out), nbytes=index.nbytes + 2 * out.nbytes))
with pg.aclnn.plan("aclnnGather", x, 1, index, out) as plan:
    print(pg.benchmark(plan.launch))
