"""Eight threads share objects, and close and replace them under each other."""

import collections
import gc
import random
import sys
import threading
from concurrent.futures import Future

import numpy as np
import pytest

import pyacl_gather as pg

THREADS = 8
COUNT = 16
PATIENCE = 60  # Seconds in which no thread gets anywhere.
REVERSE = np.arange(COUNT)[::-1].copy()


class Shared:
    """Arrays are never written once they are shared, so each has one right value."""

    def __init__(self, increment):
        self.increment = increment
        self.index = pg.asarray(REVERSE)
        self.streams = [pg.Stream() for _ in range(3)]
        self.events = [pg.Event() for _ in range(2)]
        self.arrays = [self.new_array(random.Random(seed)) for seed in range(4)]
        self.pipelines = [pg.TilingPipeline(), pg.TilingPipeline("host")]
        self.jobs = [self.new_job(random.Random(seed)) for seed in range(3)]

    def new_array(self, rng):
        values = -np.arange(COUNT, dtype="f4") - rng.randrange(1000)
        return pg.asarray(values), values

    def new_job(self, rng):
        """A plan or graph, with the one stream on which its output is written and read."""
        (x, values), out = rng.choice(self.arrays), pg.zeros(COUNT)
        work = pg.aclnn.plan("aclnnAbs", x, out)
        if rng.random() < 0.5:
            with pg.Stream() as own, own.capture() as graph:
                work.launch(own)
            work = graph
        return work, rng.choice(self.streams), out, abs(values)

    def stream(self, rng):
        return rng.choice([*self.streams, None])

    # Those that return something give a result and its right value.

    def gather(self, rng):
        x, values = rng.choice(self.arrays)
        index = rng.choice([self.index, REVERSE])
        return pg.gather(x, 0, index, stream=self.stream(rng)), values[::-1]

    def gather_and_forget(self, rng):
        pg.gather(rng.choice(self.arrays)[0], 0, self.index, stream=self.stream(rng))

    def cross_streams(self, rng):
        (x, values), first, second = (
            rng.choice(self.arrays),
            self.stream(rng),
            rng.choice(self.streams),
        )
        reversed_x = pg.gather(x, 0, self.index, stream=first)
        second.wait_stream(first)
        return pg.gather(reversed_x, 0, self.index, stream=second), values

    def kernel(self, rng):
        (x, values), out = rng.choice(self.arrays), pg.empty(COUNT)
        self.increment(out, x, COUNT, blocks=1, stream=self.stream(rng))
        return out, values + 1

    def pipeline(self, rng):
        x, values = rng.choice(self.arrays)
        return rng.choice(self.pipelines).abs(x), abs(values)

    def job(self, rng):
        work, stream, out, values = rng.choice(self.jobs)
        work.launch(stream)
        return pg.gather(out, 0, self.index, stream=stream), values[::-1]

    def pinned(self, rng):
        (x, values), host, stream = (
            rng.choice(self.arrays),
            pg.pinned_empty(COUNT),
            self.stream(rng),
        )
        x.copy_to(host, stream=stream)
        return pg.asarray(host, stream=stream), values

    def view(self, rng):
        x, values = rng.choice(self.arrays)
        return (pg.from_dlpack(x) if rng.random() < 0.3 else x)[1::3], values[1::3]

    def event(self, rng):
        event, stream = rng.choice(self.events), rng.choice(self.streams)
        rng.choice([event.record, lambda _: stream.wait_event(event)])(stream)
        rng.choice([event.query, event.synchronize, stream.query, stream.synchronize])()

    def upkeep(self, rng):
        # Emptying the cache is rare, since the emulator fills each new workspace.
        calls = [pg.empty_cache, *[pg.memory_stats, pg.Device(0).synchronize] * 15]
        try:
            rng.choice(calls)()
        except pg.AclError as error:
            if "a stream is capturing" not in str(error):
                raise

    def replace(self, rng):
        places, make = rng.choice(
            [
                (self.streams, lambda _: pg.Stream()),
                (self.events, lambda _: pg.Event()),
                (self.arrays, self.new_array),
                (self.jobs, self.new_job),
                (self.jobs, self.new_job),
                (self.pipelines, lambda _: pg.TilingPipeline(rng.choice(["aicpu", "host"]))),
            ]
        )
        new, place = make(rng), rng.randrange(len(places))
        old = places[place]
        if rng.random() < 0.5:
            (old[0] if isinstance(old, tuple) else old).close()
        else:
            cycle = [old]  # Left to the collector, which runs on any thread at any time.
            cycle.append(cycle)
        places[place] = new


OPERATIONS = [
    *[Shared.gather, Shared.gather_and_forget] * 2,
    *(Shared.cross_streams, Shared.kernel, Shared.pipeline, Shared.job, Shared.pinned),
    *(Shared.view, Shared.event, Shared.upkeep, Shared.replace),
]


def work(shared, seed, count, tally, outcome):
    rng = random.Random(seed)
    try:
        for operation in rng.choices(OPERATIONS, k=count):
            try:
                if pair := operation(shared, rng):
                    assert pair[0].numpy().tolist() == pair[1].tolist(), operation.__name__
                tally[operation.__name__] += 1
            except pg.ClosedError:
                tally["closed"] += 1
    except BaseException as error:
        outcome.set_exception(error)
    else:
        outcome.set_result(None)


@pytest.fixture
def restless_interpreter():
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(2e-5)
    gc.set_threshold(20, 3)
    yield
    sys.setswitchinterval(interval)
    gc.set_threshold(*thresholds)


@pytest.mark.usefixtures("runtime", "restless_interpreter")
@pytest.mark.parametrize("operations", [4000, pytest.param(100_000, marks=pytest.mark.soak)])
def test_results_are_right_or_the_object_is_closed(increment, operations):
    shared = Shared(increment)
    tallies = [collections.Counter() for _ in range(THREADS)]
    outcomes = [Future() for _ in range(THREADS)]
    threads = [
        threading.Thread(target=work, args=(shared, seed, operations // THREADS, *own), daemon=True)
        for seed, own in enumerate(zip(tallies, outcomes, strict=True))
    ]
    for thread in threads:
        thread.start()
    for thread, tally in zip(threads, tallies, strict=True):
        while thread.is_alive():
            before = dict(tally)
            thread.join(PATIENCE)
            assert not thread.is_alive() or dict(tally) != before, "a thread is stuck"
    for outcome in outcomes:
        outcome.result()
    total = sum(tallies, collections.Counter())
    assert total.total() == operations
    assert set(total) == {"closed", *(operation.__name__ for operation in OPERATIONS)}
    assert total["closed"] < operations // 4
