"""Every place that takes a device array takes a tensor: uncopied, and in order with torch."""

import collections
import contextlib
import gc
import threading
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import torch_npu
from support import ROOT
from with_torch import same, torch_is_held_up

import pyacl_gather as pg
from pyacl_gather._benchmarks.harness import settled_kib

X = torch.arange(1.0, 25.0).reshape(6, 4) * torch.tensor([1.0, -1.0, 2.0, -3.0])
ROWS = torch.tensor([5, 0, 3, 3, 1, 2])
PICKS = ROWS[:, None].repeat(1, 4)
Two = collections.namedtuple("Two", "first second")


@pytest.fixture(scope="module")
def made():
    module = pg.compile(ROOT / "examples/kernels/scale.asc")
    with pg.TilingPipeline() as pipeline:
        yield SimpleNamespace(scale=module.kernel("scale"), pipeline=pipeline)


def scaled(kernel, x, out, **options):
    kernel(x, out, {"count": x.numel(), "factor": 3.0}, blocks=2, **options)


def planned(x, out, **options):
    with pg.aclnn.plan("aclnnNeg", x, out) as plan:
        plan.launch(**options)


def rebound(x, out, **options):
    with pg.aclnn.plan("aclnnNeg", pg.empty(X.shape), pg.empty(X.shape)) as plan:
        plan.rebind(self=x, out=out)
        plan.launch(**options)


def in_a_graph(x, out, **options):
    with pg.Stream() as stream, stream.capture() as graph:
        pg.aclnn.call("aclnnNeg", x, out)
    graph.launch(**options)


def through_an_array(x, out, **options):
    array = pg.empty(X.shape)
    array.copy_from(x, **options)
    array.copy_to(out, **options)


def with_operators(x, out, stream=None):
    with pg.use_stream(stream) if stream else contextlib.nullcontext():
        total = pg.zeros(X.shape) + x
        total += x
        total[ROWS[:2].npu()] = x[:2]
        total[1:2] = x[2:3]
        total[ROWS.npu()].copy(out=out)


def expected_of_operators():
    total = 2 * X
    total[ROWS[:2]] = X[:2]
    total[1] = X[2]
    return total[ROWS]


def by_acl_itself(x, out, stream=None):
    size, kind = 4 * x.numel(), pg.raw.lib.ACL_MEMCPY_DEVICE_TO_DEVICE
    stream = stream or pg.current_stream()
    assert pg.raw.lib.aclrtMemcpyAsync(out, size, x, size, kind, stream) == 0


def under_using(x, out, stream=None):
    stream, size = stream or pg.current_stream(), 4 * x.numel()
    target, source = (pg.raw.ffi.cast("void*", each.data_ptr()) for each in (out, x))
    with stream.using(x, out):
        assert pg.raw.lib.aclrtMemcpyAsync(target, size, source, size, 3, stream) == 0


def in_a_pipeline(pipeline, x, out, stream=None):
    with pg.use_stream(stream) if stream else contextlib.nullcontext():
        pipeline.abs(x, out=out)


# Each takes what was compiled, the tensors x, rows, picks and out, and any stream=.
CALLS = {
    "gather": (lambda m, t, **o: pg.gather(t.x, 0, t.picks, out=t.out, **o), X[ROWS]),
    "embedding": (lambda m, t, **o: pg.embedding(t.x, t.rows, out=t.out, **o), X[ROWS]),
    "take": (lambda m, t, **o: pg.take(t.x, t.rows, 0, out=t.out, **o), X[ROWS]),
    "host index": (lambda m, t, **o: pg.take(t.x, ROWS.numpy(), 0, out=t.out, **o), X[ROWS]),
    "scatter_add": (
        lambda m, t, **o: pg.scatter_add(t.x, 0, t.picks, t.x, out=t.out, **o),
        X.scatter_add(0, PICKS, X),
    ),
    "index_add": (
        lambda m, t, **o: pg.index_add(t.x, 0, t.rows, t.x, out=t.out, **o),
        X.index_add(0, ROWS, X),
    ),
    "topk": (
        lambda m, t, **o: pg.topk(t.x, 4, out=(t.out, torch.empty_like(t.picks)), **o),
        X.topk(4).values,
    ),
    "concat": (lambda m, t, **o: pg.concat([t.x[3:], t.x[:3]], out=t.out, **o), X.roll(3, 0)),
    "named tuple": (lambda m, t, **o: pg.concat(Two(t.x[:1], t.x[1:]), out=t.out, **o), X),
    "where": (lambda m, t, **o: pg.where(t.picks, t.x, 7, out=t.out, **o), X.where(PICKS > 0, 7)),
    "full": (lambda m, t, **o: pg.full((6, 4), t.x[2], out=t.out, **o), X[2].expand(6, 4)),
    "zeros": (lambda m, t, **o: pg.zeros_like(t.x, out=t.out, **o), 0 * X),
    "aclnn.call": (lambda m, t, **o: pg.aclnn.call("aclnnNeg", t.x, t.out, **o), -X),
    "plan": (lambda m, t, **o: planned(t.x, t.out, **o), -X),
    "rebind": (lambda m, t, **o: rebound(t.x, t.out, **o), -X),
    "graph": (lambda m, t, **o: in_a_graph(t.x, t.out, **o), -X),
    "copies": (lambda m, t, **o: through_an_array(t.x, t.out, **o), X),
    "operators": (lambda m, t, **o: with_operators(t.x, t.out, **o), expected_of_operators()),
    "kernel": (lambda m, t, **o: scaled(m.scale, t.x, t.out, **o), 3 * X),
    "shipped": (lambda m, t, **o: pg.kernels.gather_rows(t.x, t.rows, out=t.out, **o), X[ROWS]),
    "pipeline": (lambda m, t, **o: in_a_pipeline(m.pipeline, t.x, t.out, **o), X.abs()),
    "raw": (lambda m, t, **o: by_acl_itself(t.x, t.out, **o), X),
    "using": (lambda m, t, **o: under_using(t.x, t.out, **o), X),
}
# These upload an index, for which torch or the package waits.
WAITING = {"operators", "host index"}


def tensors():
    late, out = torch.zeros(6, 4).npu(), torch.full((6, 4), 99.0).npu()
    return SimpleNamespace(source=X.npu(), x=late, rows=ROWS.npu(), picks=PICKS.npu(), out=out)


@pytest.mark.parametrize("has_stream", [False, True])
@pytest.mark.parametrize("name", CALLS)
def test_a_call_comes_after_what_torch_has_queued(made, name, has_stream):
    call, expected = CALLS[name]
    with pg.Stream() as stream:
        for _ in range(3):  # The later calls take the fast path.
            t = tensors()
            with contextlib.nullcontext() if name in WAITING else torch_is_held_up():
                t.x.copy_(t.source)
                call(made, t, **{"stream": stream} if has_stream else {})
            same(t.out, expected)


@pytest.mark.parametrize("name", sorted(CALLS.keys() - WAITING))
def test_what_torch_queues_next_waits_for_another_stream(made, name):
    call, expected = CALLS[name]
    with pg.Stream() as stream:
        for _ in range(2):
            t = tensors()
            t.x.copy_(t.source)
            with pg.emulator.paused(stream):
                call(made, t, stream=stream)
                seen = t.out + 0
                t.x.zero_()
                assert not torch.npu.current_stream().query()
            same(seen, expected)


# These do not say what they write, or run apart from the call that was given the tensors.
UNCOUNTED = {"kernel", "raw", "using", "plan", "rebind", "graph"}


@pytest.mark.parametrize("name", sorted(CALLS.keys() - UNCOUNTED))
def test_autograd_learns_what_a_call_has_written(made, name):
    for _ in range(3):
        t, weight = tensors(), torch.ones(6, 4, device="npu", requires_grad=True)
        t.x.copy_(t.source)
        needs_out = (weight * t.out).sum()
        needs_inputs = (weight * t.x * t.picks * t.rows[:, None]).sum()
        CALLS[name][0](made, t)
        needs_inputs.backward()
        same(weight.grad, X * PICKS * ROWS[:, None])
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            needs_out.backward()


def test_autograd_learns_of_an_operator_in_place_but_blames_no_input_of_a_kernel(made):
    for _ in range(3):
        t = tensors()
        before = t.source._version, t.out._version
        scaled(made.scale, t.source, t.x)
        pg.aclnn.call("aclnnInplaceMul", t.out, t.source)
        assert (t.source._version, t.out._version) == (before[0], before[1] + 1)


def test_out_in_inference_mode():
    with torch.inference_mode():
        t = tensors()
        same(pg.gather(t.source, 0, t.picks, out=t.out), X[ROWS])


def test_the_work_goes_to_whichever_stream_is_current_in_torch():
    t, side = tensors(), torch.npu.Stream()
    with torch_is_held_up(), torch.npu.stream(side):
        pg.gather(t.source, 0, t.picks, out=t.out)
        side.synchronize()  # It would hang if the gather were on the default one.
        same(t.out, X[ROWS])


def test_out_is_returned_as_the_callers_tensor():
    t = tensors()
    places = torch.empty_like(t.picks)
    assert pg.gather(t.source, 0, t.picks, out=t.out) is t.out
    values, found = pg.topk(t.source, 4, out=(t.out, places))
    assert values is t.out
    assert found is places
    theirs = torch.topk(t.x, 2)
    pg.topk(t.source, 2, out=theirs)
    same(theirs.values, X.topk(2).values)


def test_without_out_the_result_is_a_device_array():
    t = tensors()
    with torch_is_held_up():
        t.x.copy_(t.source)
        doubled = pg.gather(t.x, 0, t.picks) * 2
    same(doubled, 2 * X[ROWS])


VIEWS = {
    "transposed": lambda t: t.T,
    "unaligned": lambda t: t[1:, 1:],
    "stepped": lambda t: t[::2, ::3],
    "expanded": lambda t: t[2].expand(3, 4),
    "empty": lambda t: t[:0],
    "0-d": lambda t: t[4, 3],
}
DTYPES = [torch.float16, torch.bfloat16, torch.int8, torch.int64, torch.bool, torch.complex64]


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_views_of_any_dtype(view, dtype):
    host = X.to(dtype)
    source = view(host.npu())
    for _ in range(2):
        out = torch.zeros(view(host).shape, dtype=dtype).npu()
        pg.aclnn.call("aclnnInplaceCopy", out, source)
        same(out, view(host))


def test_a_strided_out_leaves_its_neighbours_alone():
    whole, expected = X.npu(), X.clone()
    pg.full((5, 2), 0.5, np.float32, out=whole[1:, 1::2])
    expected[1:, 1::2] = 0.5
    same(whole, expected)


def test_overlap_is_refused_also_once_the_call_is_known():
    memory, picks = torch.arange(64.0).npu(), torch.arange(16).npu()
    for function in (pg.kernels.gather_rows, lambda x, i, out: pg.gather(x, 0, i, out=out)):
        for _ in range(2):
            function(memory[:16], picks, out=memory[32:48])
        with pytest.raises(pg.InvalidArgumentError, match="overlap"):
            function(memory[:16], picks, out=memory[8:24])


def test_a_call_leaves_torchs_memory_to_torch(made):
    x = torch.ones(1024).npu()
    before = torch.npu.memory_allocated()
    with torch_is_held_up():
        for _ in range(20):
            scaled(made.scale, x, torch.empty_like(x))
        assert torch.npu.memory_allocated() == before


def test_a_plan_keeps_its_tensors_alive():
    out = torch.empty(6, 4, device="npu")
    with pg.aclnn.plan("aclnnNeg", X.npu(), out) as plan:
        gc.collect()
        torch.zeros(6, 4).npu()  # It would get the memory of a tensor that was let go.
        plan.launch()
    same(out, -X)


def test_a_launch_on_memory_that_a_resize_has_freed_is_refused():
    x, out = X.npu(), X.npu()
    with pg.Stream() as stream, stream.capture() as graph:
        pg.aclnn.call("aclnnNeg", x, out)
    with graph, pg.aclnn.plan("aclnnNeg", x, out) as plan:
        out.resize_(2**20)
        for each in (plan, graph):
            with pytest.raises(pg.InvalidArgumentError, match="has been resized"):
                each.launch()


def test_slices_of_one_tensor_leave_nothing_behind():
    rows, out = torch.ones(40_000, 8).npu(), torch.ones(8).npu()

    def resident_after(numbers):
        for number in numbers:
            pg.aclnn.call("aclnnNeg", rows[number], out)
        torch.npu.synchronize()
        return settled_kib()

    before = resident_after(range(10_000))
    assert resident_after(range(10_000, 40_000)) - before < 4096


def test_autograd_is_never_left_out_in_silence():
    weight, picks = X.npu().requires_grad_(), PICKS.npu()
    with pytest.raises(BufferError, match=r"require gradient, use tensor.detach\(\)"):
        pg.gather(weight, 0, picks)
    with torch.no_grad():
        same(pg.gather(weight, 0, picks), X[ROWS])
    same(pg.zeros_like(weight), 0 * X)


def test_lazy_signs_are_kept_or_refused():
    t = tensors()
    same(pg.gather(torch._neg_view(t.source), 0, t.picks), -X[ROWS])
    same(pg.from_dlpack(torch._neg_view(t.source)), -X)
    with pytest.raises(pg.InvalidArgumentError, match="out"):
        pg.gather(t.source, 0, t.picks, out=torch._neg_view(t.out))
    with pytest.raises(BufferError, match="conjugate"):
        pg.gather(X.to(torch.complex64).npu().conj(), 0, t.picks)


@pytest.mark.parametrize("take", [pg.from_dlpack, lambda t: pg.take(t, [0])])
def test_a_tiled_format_is_refused(take):
    torch.npu.config.allow_internal_format = True
    try:
        tiled = torch_npu.empty_with_format((32, 32), dtype=torch.half, device="npu", acl_format=29)
    finally:
        torch.npu.config.allow_internal_format = False
    with pytest.raises(BufferError, match=r"FRACTAL_NZ.*npu_format_cast"):
        take(tiled)


def test_a_tensor_on_the_cpu_is_a_host_array(made):
    np.testing.assert_array_equal(pg.gather(X, 0, PICKS), X[ROWS])
    with pytest.raises(pg.InvalidArgumentError, match=r"\.npu\(\)"):
        scaled(made.scale, X, X.npu())


def test_tensors_on_two_devices_are_refused():
    with pytest.raises(pg.InvalidArgumentError, match="device 1"):
        pg.gather(X.npu(), 0, PICKS.to("npu:1"))
    same(pg.gather(X.to("npu:1"), 0, PICKS.to("npu:1")), X[ROWS])


def test_threads_each_keep_order_with_their_own_stream(made):
    results = {}

    def work(number):
        with torch.npu.stream(torch.npu.Stream()):
            x = torch.full((64,), float(number)).npu()
            for _ in range(4):
                y = torch.empty_like(x)
                scaled(made.scale, x + 1, y)
                x = y
            results[number] = x.cpu()

    threads = [threading.Thread(target=work, args=(number,)) for number in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    for number in range(4):
        same(results[number], torch.full((64,), 81.0 * number + 120))
