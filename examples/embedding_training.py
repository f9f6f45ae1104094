"""An embedding's forward and backward pass, eagerly and as a graph. The host never waits in them.

Gradient descent pulls the row of each token towards its target. -1 pads the short sequences.
"""

import numpy as np

import pyacl_gather as pg

VOCABULARY, WIDTH, STEPS, RATE = 50, 16, 20, 40.0

random = np.random.default_rng(0)
first_weight = random.standard_normal((VOCABULARY, WIDTH), np.float32)
host_tokens = random.integers(VOCABULARY, size=(8, 12))
host_tokens[np.arange(12) >= random.integers(6, 13, (8, 1))] = -1
host_targets = random.standard_normal((VOCABULARY, WIDTH), np.float32)[host_tokens]


def step(weight: pg.DeviceArray, tokens: pg.DeviceArray, targets: pg.DeviceArray) -> pg.DeviceArray:
    """Update `weight`, and return the loss that it had."""
    is_token = tokens >= 0
    error = (pg.embedding(weight, tokens, fill_value=0) - targets) * is_token[..., None]
    loss = (error * error).mean()

    # The padding has no error, so it may add its zeros to any row.
    rows = pg.where(is_token, tokens, 0).reshape(-1)
    gradient = pg.index_add(pg.zeros_like(weight), 0, rows, error.reshape(-1, WIDTH))
    weight -= gradient * (2 * RATE / error.size)
    return loss


expected_weight, expected_losses = first_weight.copy(), []
for _ in range(STEPS):
    error = (expected_weight[host_tokens] - host_targets) * (host_tokens >= 0)[..., None]
    expected_losses.append((error * error).mean())
    np.subtract.at(expected_weight, host_tokens, error * (2 * RATE / error.size))

for mode in ("eagerly", "as a graph"):
    with pg.Stream() as stream, pg.use_stream(stream), pg.no_host_wait():
        arrays = weight, _, _ = [*map(pg.asarray, (first_weight, host_tokens, host_targets))]
        losses = pg.empty(STEPS)
        with stream.capture() as graph:
            replayed_loss = step(*arrays)
        for number in range(STEPS):
            if mode == "eagerly":
                losses[number] = step(*arrays)
            else:
                graph.launch()
                losses[number] = replayed_loss

    np.testing.assert_allclose(losses.numpy(), expected_losses, rtol=1e-4)
    np.testing.assert_allclose(weight.numpy(), expected_weight, atol=1e-5)
    print(f"{mode}, the loss falls from {losses[0]:.3f} to {losses[-1]:.3f}, as in NumPy")
print(f"on the {pg.backend().name}")
