"""Random correct programs on several streams and two devices, against NumPy and under the checker.

Each step gets a seed, from which it picks its objects among those that are left.
"""

import contextlib
import gc
import random
from types import SimpleNamespace

import numpy as np
import pytest
from dlpack_peer import Producer
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from model import Allocation, Effect, Mirror, apply, order_before
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather.raw import ffi, lib

SHAPES = [(4, 4), (8, 4), (16, 16)]
VIEWS = [
    lambda x: x.T,
    lambda x: x[::2],
    lambda x: x[len(x) // 2 :],
    lambda x: x[:4, :4],
    lambda x: x[:, :],
]


class NothingFits(Exception):
    pass


def step(method):
    def run(self, seed):
        self.random = random.Random(seed)
        with contextlib.suppress(NothingFits):
            method(self)
            self.done.add(method.__name__)

    run.__name__ = method.__name__
    return rule(seed=st.integers(0, 2**30))(run)


class Lender(Producer):
    """Frees its memory as soon as it is told that it may."""

    def __init__(self, values, device):
        self.address = ffi.new("void**")
        with pg.Device(device):
            assert lib.aclrtMalloc(self.address, values.nbytes, 0) == 0
            size, source = values.nbytes, ffi.from_buffer(values)
            assert lib.aclrtMemcpy(self.address[0], size, source, size, 1) == 0
        super().__init__(
            int(ffi.cast("uintptr_t", self.address[0])), values.shape, device_id=device
        )

    def _delete(self, _):
        self.deleted += 1 + lib.aclrtFree(self.address[0])


class Program(RuleBasedStateMachine):
    """Each list holds entries with the package's object as `real`, and the number of its device."""

    def __init__(self, increment, done):
        super().__init__()
        self.increment, self.done = increment, done
        self.arrays, self.streams, self.plans, self.graphs = [], [], [], []
        self.pipelines, self.capsules, self.downloads, self.lenders = [], [], [], []
        self.blocks = contextlib.ExitStack()
        self.blocks.enter_context(pg.check())
        self.blocks.enter_context(pg.init())
        self.defaults = [
            SimpleNamespace(real=pg.Stream.from_handle(0, device=device), device=device)
            for device in (0, 1)
        ]

    def teardown(self):
        with self.blocks:
            for entry in self.arrays:
                assert_array_equal(entry.real.numpy(), entry.mirror.values)
            while self.downloads:
                self.check_download(self.downloads.pop())
            self.capsules.clear()
        assert all(lender.deleted == 1 for lender in self.lenders)
        assert not any(pg.emulator.live_objects().values())

    def pick(self, entries, device=None):
        fitting = [entry for entry in entries if device in (None, entry.device)]
        if not fitting:
            raise NothingFits
        return self.random.choice(fitting)

    def take(self, entries):
        entry = self.pick(entries)
        entries[:] = [other for other in entries if other is not entry]
        return entry

    def pick_stream(self, device=None):
        return self.pick(self.streams * 2 + self.defaults, device)

    def add_array(self, real, mirror):
        self.arrays.append(SimpleNamespace(real=real, mirror=mirror, device=mirror.device))
        return self.arrays[-1]

    def new_values(self, shape):
        return (
            np.random.default_rng(self.random.getrandbits(30)).integers(-99, 99, shape).astype("f4")
        )

    def pick_pair(self, device=None, *, dense=False, shape=None):
        """Return a source, and a target of its shape in other memory."""
        arrays = [each for each in self.arrays if each.real.is_contiguous or not dense]
        x = self.pick([each for each in arrays if shape in (None, each.real.shape)], device)
        others = [
            each
            for each in arrays
            if (each.device, each.real.shape) == (x.device, x.real.shape)
            and each.mirror.allocation is not x.mirror.allocation
        ]
        if others and self.random.random() < 0.8:
            return x, self.random.choice(others)
        mirror = Mirror(np.zeros(x.real.shape, "f4"), Allocation(x.device))
        return x, self.add_array(pg.zeros(x.real.shape, device=x.device), mirror)

    @contextlib.contextmanager
    def queueing(self, stream, *effects):
        order_before(stream.real, effects)
        yield stream.real
        apply(stream.real, effects)

    @initialize(seed=st.integers(0, 2**30))
    def start(self, seed):
        for number in range(4):
            self.make_stream(seed=seed + number)
            self.make_array(seed=seed + number)
        for make in (self.plan, self.make_pipeline, self.capture, self.export):
            make(seed=seed)

    @step
    def make_stream(self):
        device = self.random.choice([0, 0, 1])
        self.streams.append(SimpleNamespace(real=pg.Stream(device=device), device=device))

    @step
    def make_array(self):
        stream, values = self.pick_stream(), self.new_values(self.random.choice(SHAPES))
        source, allocation = values, Allocation(stream.device)
        how = self.random.choice(["at once", "queued", "pinned", "zeros", "borrowed"])
        if how == "pinned":
            source = pg.pinned_empty(values.shape)
            source[...] = values
        if how == "zeros":
            real, values = pg.zeros(values.shape, stream=stream.real), np.zeros_like(values)
        elif how == "borrowed":
            self.lenders.append(Lender(values, stream.device))
            real = pg.from_dlpack(self.lenders[-1], stream=stream.real)
        elif how == "at once":
            real = pg.asarray(source, device=stream.device)
        else:
            real = pg.asarray(source, stream=stream.real)
        allocation.last_write = stream.real.record_event()
        self.add_array(real, Mirror(values, allocation))

    @step
    def view(self):
        x, view = self.pick(self.arrays), self.random.choice(VIEWS)
        self.add_array(view(x.real), Mirror(view(x.mirror.values), x.mirror.allocation))

    @step
    def move_to_the_other_device(self):
        x = self.pick(self.arrays)
        mirror = Mirror(x.mirror.values.copy(), Allocation(1 - x.device))
        self.add_array(pg.asarray(x.real, device=mirror.device), mirror)

    @step
    def gather(self):
        x, out = self.pick_pair()
        index = self.new_values(x.real.shape).astype("i4") % len(x.real)
        is_new = self.random.random() < 0.5
        target = Mirror(np.zeros(index.shape, "f4"), Allocation(x.device)) if is_new else out.mirror
        effect = Effect(x.mirror, target, lambda values: np.take_along_axis(values, index, 0))
        given = self.random.choice([index, pg.asarray(index, device=x.device)])
        with self.queueing(self.pick_stream(x.device), effect) as stream:
            for _ in range(self.random.choice([1, 1, 20])):
                result = pg.gather(
                    x.real, 0, given, out=None if is_new else out.real, stream=stream
                )
        if is_new:
            self.add_array(result, target)

    @step
    def launch_kernel(self):
        x, out = self.pick_pair(dense=True)
        effect = Effect(x.mirror, out.mirror, lambda values: values + 1)
        with self.queueing(self.pick_stream(x.device), effect) as stream:
            self.increment(out.real, x.real, x.real.size, blocks=1, stream=stream)

    @step
    def copy(self):
        x, out = self.pick_pair()
        with self.queueing(
            self.pick_stream(x.device), Effect(x.mirror, out.mirror, np.copy)
        ) as stream:
            x.real.copy_to(out.real, stream=stream)

    @step
    def plan(self):
        x, out = self.pick_pair()
        real = pg.aclnn.plan("aclnnAdd", x.real, x.real, -2.0, out.real)
        effects = [Effect(x.mirror, out.mirror, np.negative)]
        self.plans.append(SimpleNamespace(real=real, effects=effects, device=x.device))
        self.plans[-1].strides = x.real.strides, out.real.strides

    @step
    def rebind(self):
        plan = self.pick(self.plans)
        x, out = self.pick_pair(plan.device, shape=plan.effects[0].source.values.shape)
        if (x.real.strides, out.real.strides) != plan.strides:
            raise NothingFits
        plan.real.rebind(self=x.real, other=x.real, out=out.real)
        plan.effects = [Effect(x.mirror, out.mirror, np.negative)]

    @step
    def launch_plan_or_graph(self):
        work = self.pick(self.plans + self.graphs)
        with self.queueing(self.pick_stream(work.device), *work.effects) as stream:
            work.real.launch(stream)

    @step
    def make_pipeline(self):
        stream = self.pick_stream()
        tiling, depth = self.random.choice(["aicpu", "host"]), self.random.randint(1, 3)
        real = pg.TilingPipeline(tiling, depth=depth, stream=stream.real)
        self.pipelines.append(SimpleNamespace(real=real, stream=stream, device=stream.device))

    @step
    def launch_pipeline(self):
        pipe = self.pick([each for each in self.pipelines if not each.stream.real.is_closed])
        x, out = self.pick_pair(pipe.device, dense=True)
        pipe.real.abs(x.real, out=out.real)  # It waits for other streams by itself.
        apply(pipe.stream.real, [Effect(x.mirror, out.mirror, np.abs)])

    @step
    def capture(self):
        stream = self.pick(self.streams)
        pairs = [self.pick_pair(stream.device, dense=True) for _ in range(2)]
        functions = [np.abs, lambda values: values + 1]
        effects = [
            Effect(x.mirror, out.mirror, each)
            for (x, out), each in zip(pairs, functions, strict=True)
        ]
        pipes = [each.real for each in self.pipelines if each.stream is stream]
        plans = [each for each in self.plans if each.device == stream.device][-1:]
        (x, out), (y, result) = ((x.real, out.real) for x, out in pairs)
        with stream.real.capture() as graph:
            if pipes:
                pipes[0].abs(x, out=out)
            else:
                pg.aclnn.call("aclnnAbs", x, out, stream=stream.real)
            self.increment(result, y, y.size, blocks=1, stream=stream.real)
            for plan in plans:
                plan.real.launch(stream.real)
                effects += plan.effects
        self.graphs.append(SimpleNamespace(real=graph, effects=effects, device=stream.device))

    @step
    def download(self):
        x = self.pick(self.arrays)
        host = pg.pinned_empty(x.real.shape)
        mirror = Mirror(np.zeros(host.shape, "f4"), Allocation(x.device))
        with self.queueing(self.pick_stream(x.device), Effect(x.mirror, mirror, np.copy)) as stream:
            x.real.copy_to(host, stream=stream)
        self.downloads.append(SimpleNamespace(real=host, mirror=mirror, device=x.device))

    def check_download(self, download):
        download.mirror.allocation.last_write.synchronize()
        assert_array_equal(download.real, download.mirror.values)

    @step
    def read(self):
        x = self.pick(self.arrays)
        assert_array_equal(x.real.numpy(), x.mirror.values)
        self.check_download(self.take(self.downloads))

    @step
    def write(self):
        x = self.pick(self.arrays)
        x.mirror.values[...] = self.new_values(x.real.shape)
        x.real.copy_from(x.mirror.values)

    @step
    def export(self):
        x = self.pick(self.arrays)
        consumer = self.random.choice([None, self.pick_stream(x.device).real])
        capsule = x.real.__dlpack__(stream=consumer)
        self.capsules.append(SimpleNamespace(real=capsule, mirror=x.mirror, device=x.device))

    @step
    def take_back(self):
        capsule = self.take(self.capsules)
        self.add_array(pg.from_dlpack(capsule.real), capsule.mirror)

    @step
    def close(self):
        kinds = [self.arrays, self.streams, self.plans, self.graphs, self.pipelines]
        real = self.take(self.random.choice(kinds)).real
        real.close()
        real.close()
        use = next(
            filter(None, (getattr(real, name, None) for name in ("numpy", "launch", "synchronize")))
        )
        with pytest.raises(pg.ClosedError):
            use()

    @step
    def drop(self):
        kinds = [self.arrays, self.arrays, self.streams, self.plans, self.graphs]
        self.take(self.random.choice([*kinds, self.pipelines, self.capsules, self.downloads]))

    @step
    def reach_a_safe_point(self):
        stream = self.pick_stream().real
        gc.collect(0)
        self.random.choice([stream.synchronize, stream.device.synchronize, pg.empty_cache])()


@pytest.mark.emulator
@pytest.mark.parametrize("programs", [20, pytest.param(400, marks=pytest.mark.soak)])
def test_random_programs(increment, programs):
    done = set()
    options = settings(max_examples=programs, stateful_step_count=60)
    run_state_machine_as_test(lambda: Program(increment, done), settings=options)
    assert done >= {"launch_plan_or_graph", "launch_pipeline", "close", "drop"}
