"""A decode step over a paged KV cache: 200 steps eagerly, and 200 as a graph.

Uploads go to one stream and the step to another, and no event orders the two: the streams see what
each call reads and writes. As a server does, the host queues a step before it reads the one before.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import pyacl_gather as pg

STEPS, SEQUENCES, VOCABULARY = 200, 4, 1000
PAGE, WIDTH = 16, 16  # Tokens in a page, and floats in a token's key and value together.
PAGES_EACH = -(-STEPS // PAGE)

random = np.random.default_rng(0)
weight = random.standard_normal((VOCABULARY, WIDTH), np.float32)
block_table = random.permutation(SEQUENCES * PAGES_EACH).reshape(SEQUENCES, PAGES_EACH)
all_tokens = random.integers(VOCABULARY, size=(STEPS, SEQUENCES))

module = pg.compile(Path(__file__).with_name("kernels") / "store_kv.asc")
store_kv = module.kernel("store_kv", inputs=("fresh", "slots"))


class Decoder:
    """The arrays on the device, and one step over them."""

    def __init__(self) -> None:
        self.weight, self.block_table = pg.asarray(weight), pg.asarray(block_table)
        self.cache = pg.zeros((SEQUENCES * PAGES_EACH, PAGE, WIDTH))
        self.tokens, self.slots = pg.zeros(SEQUENCES, np.int64), pg.zeros(SEQUENCES, np.int64)
        self.context = pg.empty((SEQUENCES, PAGES_EACH, PAGE, WIDTH))

    def step(self) -> None:
        """Store the new tokens' keys and values, and gather each sequence's pages."""
        fresh = pg.embedding(self.weight, self.tokens)
        store_kv(fresh, self.slots, self.cache, WIDTH, blocks=SEQUENCES)
        pg.take(self.cache, self.block_table, axis=0, out=self.context)


def serve(
    decoder: Decoder, run_step: Callable[[], None], uploads: pg.Stream
) -> Iterator[np.ndarray]:
    """Yield each step's context, while the next step is queued already."""
    results = [pg.pinned_empty(decoder.context.shape) for _ in range(2)]
    events = [pg.Event() for _ in results]
    for step in range(STEPS + 1):
        if step < STEPS:
            decoder.tokens.copy_from(all_tokens[step], stream=uploads)
            decoder.slots.copy_from(
                block_table[:, step // PAGE] * PAGE + step % PAGE, stream=uploads
            )
            run_step()
            decoder.context.copy_to(results[step % 2])
            events[step % 2].record()
        if step > 0:
            events[(step - 1) % 2].synchronize()  # A fault of that step is raised here.
            yield results[(step - 1) % 2]


for mode in ("eagerly", "as a graph"):
    with pg.Stream() as uploads, pg.Stream() as compute, pg.use_stream(compute):
        decoder = Decoder()
        run_step = decoder.step
        if mode == "as a graph":
            with compute.capture() as graph:
                decoder.step()
            run_step = graph.launch

        expected = np.zeros((SEQUENCES, PAGES_EACH * PAGE, WIDTH), np.float32)
        for step, context in enumerate(serve(decoder, run_step, uploads)):
            expected[:, step] = weight[all_tokens[step]]
            np.testing.assert_array_equal(context.reshape(expected.shape), expected)
        print(f"{step + 1} steps {mode} agree with NumPy, on the {pg.backend().name}")
