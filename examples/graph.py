"""Record a two-step lookup once, then launch it for each batch with a single call."""

import numpy as np

import pyacl_gather as pg

random = np.random.default_rng(0)
prices, item_of_order = random.random(50, np.float32), random.integers(50, size=1000)
table, items, orders = pg.asarray(prices), pg.asarray(item_of_order), pg.empty(4, np.int64)

with pg.Stream() as stream:
    with stream.capture() as graph:
        picked = pg.gather(items, 0, orders, stream=stream)
        cost = pg.gather(table, 0, picked, stream=stream)

    for batch in random.integers(1000, size=(3, 4)):
        orders.copy_from(batch, stream=stream)
        graph.launch(stream)
        np.testing.assert_array_equal(cost.numpy(), prices[item_of_order[batch]])
        print(batch, cost.numpy())
