"""Call an operator by its C name, then plan it once and launch it on other arrays."""

import numpy as np

import pyacl_gather as pg

print(pg.aclnn.prototype("aclnnAdd"))

gradients = np.arange(12, dtype=np.float32).reshape(3, 4)
first, *later = (pg.asarray(row) for row in gradients)
weights = pg.asarray(np.ones(4, np.float32))

with pg.Stream() as stream:
    # weights += -0.5 * first
    pg.aclnn.call("aclnnAdd", weights, first, -0.5, weights, stream=stream)
    with pg.aclnn.plan("aclnnAdd", weights, first, -0.5, weights) as step:
        for gradient in later:
            step.rebind(other=gradient)
            step.launch(stream)
    np.testing.assert_array_equal(weights.numpy(), 1 - 0.5 * gradients.sum(axis=0))
