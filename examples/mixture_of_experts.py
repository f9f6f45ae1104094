"""The routing step of a mixture of experts, eagerly and as a graph. The host never waits in it.

Each token goes to its best experts, and gets back their weighted answers. An expert here only
scales each feature, where a real one would be a kernel of yours.
"""

import numpy as np

import pyacl_gather as pg

TOKENS, WIDTH, EXPERTS, CHOSEN = 64, 32, 8, 2

random = np.random.default_rng(0)
gains = random.standard_normal((EXPERTS, WIDTH), np.float32)


def route(
    tokens: pg.DeviceArray, scores: pg.DeviceArray, experts: pg.DeviceArray
) -> pg.DeviceArray:
    """Return the experts' combined answer for each token."""
    weights, chosen = pg.topk(scores, CHOSEN)
    weights /= weights.sum(axis=1, keepdims=True)

    # Sort the pairs of token and expert, so that each expert's tokens lie side by side.
    order = pg.argsort(chosen.reshape(-1))
    owners = pg.arange(TOKENS)[:, None].broadcast_to(chosen.shape).copy().reshape(-1)[order]
    answers = tokens[owners] * experts[chosen.reshape(-1)[order]]

    answers *= weights.reshape(-1, 1)[order]
    return pg.index_add(pg.zeros_like(tokens), 0, owners, answers)


def on_host(tokens: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Compute the same in NumPy."""
    chosen = np.argsort(-scores)[:, :CHOSEN]
    weights = np.take_along_axis(scores, chosen, 1)
    return tokens * (gains[chosen] * weights[..., None]).sum(1) / weights.sum(1, keepdims=True)


with pg.Stream() as stream, pg.use_stream(stream):
    tokens, scores, experts = (
        pg.empty((TOKENS, WIDTH)),
        pg.empty((TOKENS, EXPERTS)),
        pg.asarray(gains),
    )
    with pg.no_host_wait(), stream.capture() as graph:
        replayed = route(tokens, scores, experts)

    for _ in range(3):
        batch = (
            random.standard_normal(tokens.shape, np.float32),
            random.random(scores.shape, np.float32),
        )
        with pg.no_host_wait():
            tokens[...], scores[...] = batch
            eager = route(tokens, scores, experts)
            graph.launch()
        for result in (eager, replayed):
            np.testing.assert_allclose(result.numpy(), on_host(*batch), atol=1e-5)
print(f"3 batches agree with NumPy, eagerly and as a graph, on the {pg.backend().name}")
