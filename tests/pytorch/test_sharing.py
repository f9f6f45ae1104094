"""DLPack in both directions, and our work in torch's graphs."""

import numpy as np
import pytest
import torch
from support import ROOT
from with_torch import same, torch_is_held_up

import pyacl_gather as pg

X = torch.arange(1.0, 41.0).reshape(8, 5)


def copied(tensor, stream):
    array = pg.empty(X.shape)
    array.copy_from(tensor, stream=stream)
    return array


@pytest.mark.parametrize("take", [pg.from_dlpack, pg.asarray, copied])
@pytest.mark.parametrize("kind", ["ours", "torch's", "torch's current"])
def test_an_import_for_a_stream_waits_on_the_device(take, kind):
    make = {"ours": pg.Stream, "torch's": torch.npu.Stream}.get(kind, torch.npu.current_stream)
    stream, source, late = make(), X.npu(), torch.zeros(8, 5).npu()
    with torch_is_held_up():
        late.copy_(source)
        doubled = take(late, stream=stream).copy(stream=stream) * 2
    same(doubled, 2 * X)


def test_a_capture_imports_a_tensor_that_is_ready():
    tensor, y = X.npu(), pg.empty(X.shape)
    torch.npu.synchronize()
    with pg.Stream() as stream:
        with stream.capture() as graph:
            pg.from_dlpack(tensor, stream=stream).copy(out=y)
        graph.launch(stream)
    same(y, X)


@pytest.mark.parametrize("take", [pg.from_dlpack, pg.asarray])
def test_an_import_shares_the_memory_and_keeps_it(take):
    tensor = X.npu() + 1
    array = take(tensor[1:, 1:])
    assert array.ptr == tensor[1:, 1:].data_ptr()
    del tensor
    torch.zeros(8, 5).npu()
    same(array, X[1:, 1:] + 1)


KEYS = [np.s_[:], np.s_[1:], np.s_[3, 2:], np.s_[1::2, 1:4], np.s_[:, 3], np.s_[5, 1, ...]]


@pytest.mark.parametrize("key", KEYS, ids=str)
@pytest.mark.parametrize("dtype", [torch.float32, torch.int8, torch.int64], ids=str)
@pytest.mark.parametrize("as_capsule", [False, True])
def test_torch_shares_a_slice_at_any_address(key, dtype, as_capsule):
    expected = X.to(dtype, copy=True)
    array = pg.asarray(expected.numpy())
    tensor = torch.from_dlpack(array[key].__dlpack__() if as_capsule else array[key])
    assert tensor.data_ptr() == array[key].ptr
    same(tensor + 1, expected[key] + 1)
    same(tensor, expected[key])
    tensor.add_(2)
    expected[key] += 2
    torch.npu.synchronize()
    same(array, expected)


def test_an_empty_array_becomes_an_empty_tensor():
    same(torch.from_dlpack(pg.empty((4, 5))[1:1, 1:]), torch.empty(0, 4))


@pytest.mark.parametrize(
    "export", [lambda x: x, lambda x: x.__dlpack__()], ids=["array", "capsule"]
)
def test_memory_that_torch_has_dropped_waits_for_torchs_work(export):
    pg.empty_cache()
    with torch_is_held_up():
        result = torch.from_dlpack(export(pg.asarray(X.numpy())[1:])) + 1
        for _ in range(3):
            torch.npu.current_stream().npu_stream  # noqa: B018 (hands over its launches)
            pg.memory_stats()  # A safe point, at which the pool gets the memory back.
            pg.asarray(-X.numpy())
    same(result, X[1:] + 1)


def test_a_loop_of_exports_holds_no_more_and_more_memory():
    x, picks = X.npu(), torch.zeros(8, 5, dtype=torch.int64).npu()
    before = pg.memory_stats().used_bytes
    for _ in range(50):
        torch.from_dlpack(pg.gather(x, 0, picks))
    assert pg.memory_stats().used_bytes <= before + 4096


@pytest.fixture(scope="module")
def scale():
    return pg.compile(ROOT / "examples/kernels/scale.asc").kernel("scale")


def test_torchs_graph_replays_our_kernels_and_operators(scale):
    x, picks, graph = X.npu(), torch.full((8, 5), 2).npu(), torch.npu.NPUGraph()

    def step():
        y = torch.empty_like(x)
        scale(x + 1, y, {"count": 40, "factor": 3.0}, blocks=1)
        return torch.from_dlpack(pg.gather(y, 0, picks, check_indices=False)) - 1

    step()
    with torch.npu.graph(graph):
        result = step()
    for factor in (2, 5):
        x.copy_(factor * X)
        fill = [pg.full((8, 5), -1, np.float32) for _ in range(4)]  # They must get other memory.
        graph.replay()
        same(result, (3 * (factor * X + 1) - 1)[2].expand(8, 5))
        for each in fill:
            same(each, torch.full((8, 5), -1.0))


REFUSED = {
    "check_indices=False": lambda x, picks, _: pg.gather(x, 0, picks),
    "would run once": lambda x, picks, stream: pg.aclnn.call("aclnnNeg", x, x, stream=stream),
    "use_stream": lambda x, picks, _: pg.gather(x, 0, picks, check_indices=False) + 1,
}


@pytest.mark.parametrize("remedy", REFUSED)
def test_what_torchs_graph_could_not_replay_is_refused(remedy):
    x, picks, graph = X.npu(), torch.full((8, 5), 2).npu(), torch.npu.NPUGraph()
    with pg.Stream() as stream, torch.npu.graph(graph):
        result = x + 1
        with pytest.raises(pg.AclError, match=remedy):
            REFUSED[remedy](x, picks, stream)
    graph.replay()
    same(result, X + 1)
