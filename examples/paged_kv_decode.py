"""A decode step over a paged KV cache: 200 steps eagerly, and 200 as a graph.

The step writes each new key and value through a slot mapping, and reads each sequence through a
block table, in which -1 pads the pages that it does not have yet. The host never waits in it.

Uploads go to one stream and the step to another, and no event orders the two: the streams see what
each call reads and writes. As a server does, the host queues a step before it reads the one before.
"""

from collections.abc import Callable, Iterator

import numpy as np

import pyacl_gather as pg

STEPS, SEQUENCES, VOCABULARY = 200, 4, 1000
PAGE, WIDTH = 16, 8  # Tokens in a page, and floats in a key or a value.
PAGES_EACH = -(-STEPS // PAGE)

random = np.random.default_rng(0)
weight = random.standard_normal((VOCABULARY, 2, WIDTH), np.float32)  # Each token's key and value.
pages = random.permutation(SEQUENCES * PAGES_EACH).reshape(SEQUENCES, PAGES_EACH)
all_tokens = random.integers(VOCABULARY, size=(STEPS, SEQUENCES))


class Decoder:
    """The arrays on the device, and one step over them."""

    def __init__(self) -> None:
        self.weight = pg.asarray(weight)
        self.keys, self.values = (pg.zeros((pages.size, PAGE, WIDTH)) for _ in range(2))
        self.tokens, self.slots = pg.zeros(SEQUENCES, np.int64), pg.zeros(SEQUENCES, np.int64)
        self.block_table = pg.full(pages.shape, -1, np.int32)
        self.context = pg.empty((2, SEQUENCES, PAGES_EACH, PAGE, WIDTH))

    def step(self) -> None:
        """Store the new tokens' keys and values, and gather each sequence's pages."""
        fresh = self.weight[self.tokens]
        for part, cache in enumerate((self.keys, self.values)):
            cache.reshape(-1, WIDTH)[self.slots] = fresh[:, part]
            pg.take(cache, self.block_table, axis=0, fill_value=0, out=self.context[part])


def serve(
    decoder: Decoder, run_step: Callable[[], None], uploads: pg.Stream
) -> Iterator[np.ndarray]:
    """Yield each step's context, while the next step is queued already."""
    results = [pg.pinned_empty(decoder.context.shape) for _ in range(2)]
    events = [pg.Event() for _ in results]
    for step in range(STEPS + 1):
        if step < STEPS:
            page, place = divmod(step, PAGE)
            with pg.no_host_wait():
                if place == 0:
                    decoder.block_table[:, page].copy_from(pages[:, page].tolist(), stream=uploads)
                decoder.tokens.copy_from(all_tokens[step], stream=uploads)
                decoder.slots.copy_from(pages[:, page] * PAGE + place, stream=uploads)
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

        expected = np.zeros((2, SEQUENCES, PAGES_EACH * PAGE, WIDTH), np.float32)
        for step, context in enumerate(serve(decoder, run_step, uploads)):
            expected[:, :, step] = weight[all_tokens[step]].swapaxes(0, 1)
            np.testing.assert_array_equal(context.reshape(expected.shape), expected)
        print(f"{step + 1} steps {mode} agree with NumPy, on the {pg.backend().name}")
