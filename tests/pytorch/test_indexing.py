"""Indexing, the gather family, sorting and joining against the CPU, forward and backward."""

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st

pytestmark = pytest.mark.filterwarnings(
    "ignore:The reduce argument of torch.scatter",
    "ignore:Cannot create tensor with internal format",
)
SEEDS = st.integers(0, 2**31)
SHAPES = st.lists(st.integers(1, 4), min_size=1, max_size=4)
DTYPES = [
    *(torch.float32, torch.float16, torch.bfloat16, torch.float64),
    *(torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8, torch.bool),
]


def numbers(*shape, dtype=torch.float32):
    """Small whole numbers, whose sums are exact in every dtype."""
    values = torch.randint(1, 8, shape)
    return values % 2 == 0 if dtype == torch.bool else values.to(dtype)


def distinct(*shape):
    return torch.randperm(torch.Size(shape).numel()).reshape(shape) + 1.0


def run_on(device, function, arguments):
    """Return the results, and then the gradients of the float arguments."""
    leaves = [
        each.to(device, copy=True).requires_grad_(each.is_floating_point()) for each in arguments
    ]
    results = function(*leaves)
    results = [results] if isinstance(results, torch.Tensor) else list(results)
    assert all(each.device.type == device for each in results)
    for result in results:
        if result.requires_grad:
            slope = (torch.arange(result.numel()) % 3 + 1).reshape(result.shape).to(result.dtype)
            result.backward(slope.to(device), retain_graph=True)
    gradients = [each.grad for each in leaves if each.grad is not None]
    return [each.detach().cpu() for each in results + gradients]


def assert_as_on_cpu(function, *arguments):
    actual, expected = (run_on(device, function, arguments) for device in ("npu", "cpu"))
    torch.testing.assert_close(actual, expected, equal_nan=True)


def assigned(x, key, value):
    x = x.clone()
    x[key] = value
    return x


def added(x, key, value):
    x = x.clone()
    x[key] += value
    return x


def bags(mode, **options):
    return lambda x, i: F.embedding_bag(
        i.flatten(), x, i.new_tensor([0, 2, 2, 7, 20]), mode=mode, **options
    )


# Each takes distinct floats of shape (4, 5), and an index of that shape with values below 4.
PROGRAMS = {
    "rows": lambda x, i: x[i],
    "columns": lambda x, i: x[:, i[0]],
    "two indices": lambda x, i: x[i[:, :1], i[0]],
    "negative and int32": lambda x, i: x[(i - 4).int()],
    "a list": lambda x, i: x[[3, 0, 3], 1:],
    "a host index": lambda x, i: x.T[i.cpu()],
    "a 0-d index": lambda x, i: x[i[0, 0]],
    "no index": lambda x, i: x[i[0, :0]],
    "mask": lambda x, i: x[x > 7],
    "mask of rows": lambda x, i: x[i[:, 0] > 0],
    "mask of columns": lambda x, i: x[:, i[0] > 0],
    "false mask": lambda x, i: x[i > 9],
    "assign a number": lambda x, i: assigned(x, i[0, :2], 2.5),
    "assign a row": lambda x, i: assigned(x, [2, 0], x[1]),
    "assign columns": lambda x, i: assigned(x, (slice(None), [4, 1]), x[:, :2] * 2),
    "assign by mask": lambda x, i: assigned(x, i > 1, x[i > 1] * 2),
    "assign a number by mask": lambda x, i: assigned(x, i > 1, -1.0),
    "assign by false mask": lambda x, i: assigned(x.detach(), i[:, 0] > 9, x.detach()[0]),
    "add by index": lambda x, i: added(x, [1, 3], 1.0),
    "accumulate": lambda x, i: x.index_put((i[0], i[1]), x[2], accumulate=True),
    "gather": lambda x, i: (x.gather(0, i), x.gather(-1, i[:2, :3]), x.T.gather(1, i.T)),
    "gather whole rows": lambda x, i: x.gather(0, i[:, :1].expand(4, 5)),
    "index_select": lambda x, i: (x.index_select(0, i[0]), x.index_select(1, i[:, 0].int())),
    "index_select nothing": lambda x, i: x.index_select(0, i[0, :0]),
    "take": lambda x, i: (x.take(i * 5), x.T.take(i - 4)),
    "take_along_dim": lambda x, i: (
        x.take_along_dim(i, 1),
        x.take_along_dim(i[:1], 0),
        x.take_along_dim(i),
    ),
    "put": lambda x, i: (x.put(i.new_tensor([19, 3]), x[0, :2]), x.put(i, x, accumulate=True)),
    "embedding": lambda x, i: F.embedding(i, x),
    "embedding with padding": lambda x, i: F.embedding(i.int(), x, padding_idx=-2),
    "embedding by frequency": lambda x, i: F.embedding(i.T, x, scale_grad_by_freq=True),
    "embedding of nothing": lambda x, i: F.embedding(i[:0], x),
    "embedding with max_norm": lambda x, i: [
        F.embedding(i, x * 1, max_norm=20, norm_type=p) for p in (1, 2, torch.inf)
    ],
    "bag sums": bags("sum"),
    "bag means": bags("mean", padding_idx=1),
    "bag maxima": bags("max", include_last_offset=True),
    "weighted bags": lambda x, i: F.embedding_bag(i, x, mode="sum", per_sample_weights=x),
    "scatter": lambda x, i: x.scatter(1, x.argsort(1)[:, :3], x[:, :3] * 2),
    "scatter in place": lambda x, i: x.clone().T.scatter_(0, i.T[:1], x.T[:1] * 2),
    "scatter a number": lambda x, i: (x.scatter(0, i, 0.5), x.clone().scatter_(1, i[:2], -1)),
    "scatter and reduce": lambda x, i: [
        x.detach().scatter(0, i, source, reduce=how)
        for how in ("add", "multiply")
        for source in (2, x.detach())
    ],
    "scatter_add": lambda x, i: (x.scatter_add(0, i, x), x.clone().scatter_add_(1, i, x)),
    "scatter_reduce": lambda x, i: [x.scatter_reduce(0, i, x, how) for how in ("sum", "amax")],
    "index_add": lambda x, i: (
        x.index_add(0, i[:, 0], x, alpha=2),
        x.clone().index_add_(1, i[0], x),
    ),
    "index_copy": lambda x, i: (
        x.index_copy(0, i.new_tensor([3, 1]), x[:2]),
        x.clone().index_copy_(1, i[0, :1], x[:, 4:]),
        x.index_copy(0, i[0, :0], x[:0]),
    ),
    "index_fill": lambda x, i: (
        x.index_fill(1, i[0] - 2, 9.5),
        x.clone().index_fill_(0, i[0, :2], 0),
    ),
    "masked_select": lambda x, i: (x.masked_select(i > 1), x.T.masked_select(i[:, 0] > 0)),
    "masked_scatter": lambda x, i: x.masked_scatter(i[0] > 0, x.T * 2),
    "nonzero": lambda x, i: (
        i.nonzero(),
        *torch.where(i.T > 1),
        i[0, 0].nonzero(),
        i[:0].nonzero(),
        (x - 3).argwhere(),
    ),
    "one_hot": lambda x, i: (F.one_hot(i, 6), F.one_hot(i[0])),
    "nll_loss": lambda x, i: [
        F.nll_loss(x, i[:, 0], x[0].detach(), ignore_index=2, reduction=how)
        for how in ("none", "mean", "sum")
    ],
    "sort": lambda x, i: (*x.sort(), *x.T.sort(0, descending=True), x.argsort(0), *x[0, 0].sort()),
    "stable sort": lambda x, i: (*i.sort(stable=True), *i.sort(stable=True, descending=True)),
    "topk": lambda x, i: (*x.topk(2), *x.topk(3, 0, largest=False)),
    "kthvalue": lambda x, i: (*x.kthvalue(2), *x.kthvalue(4, 0, keepdim=True)),
    "median": lambda x, i: (x.median(), *x.median(0), *x.T.median(0, keepdim=True), *i.median(1)),
    "median with NaN": lambda x, i: [
        each
        for y in [x.detach().masked_fill(i == 0, torch.nan)]
        for each in (y.median(), y.nanmedian(), *y.median(1), *y.nanmedian(1))
    ],
    "nll_loss of images": lambda x, i: F.nll_loss(
        x.view(1, 4, 5, 1), i[:1, :, None], reduction="none"
    ),
    "searchsorted": lambda x, i: (
        torch.searchsorted(i.sort().values, i, right=True),
        torch.searchsorted(x[0], x, sorter=x[0].argsort(), out_int32=True),
        torch.searchsorted(x[1].sort().values, 7.5),
    ),
    "bucketize": lambda x, i: torch.bucketize(x, i[0].sort().values * 5),
    "unique": lambda x, i: (i.unique(), *i.T.unique(return_inverse=True, return_counts=True)),
    "unique slices": lambda x, i: (i[:2] > 1).unique(
        dim=1, return_inverse=True, return_counts=True
    ),
    "unique_consecutive": lambda x, i: (
        *i.unique_consecutive(return_inverse=True, return_counts=True),
        i[[0, 0, 1, 0]].unique_consecutive(dim=0),
    ),
    "bincount": lambda x, i: (i[0].bincount(minlength=7), i[1].bincount(x[0].detach())),
    "cat": lambda x, i: (torch.cat([x, x[:0], x[1:]]), torch.cat([x.T, i.T, x.new_empty(0)], -1)),
    "stack": lambda x, i: (torch.stack([x, x * 2], -1), torch.stack([x[0, 0], i[1, 1]])),
    "split": lambda x, i: (*x.split(2, 1), *x.unbind(), x.diagonal(), x[0].diag()),
    "repeat": lambda x, i: (x.repeat(2, 1, 3), x.T.tile(2), x[0, 0].repeat(3), x.repeat(0, 1)),
    "repeat_interleave": lambda x, i: (
        x.repeat_interleave(2),
        x.repeat_interleave(3, 0),
        x.repeat_interleave(i[0], 1),
        x.repeat_interleave(i.flatten()),
        torch.repeat_interleave(i[0]),
    ),
    "flip": lambda x, i: (x.flip(0), x.T.flip(0, -1)),
    "roll": lambda x, i: (x.roll(7), x.T.roll(-3), x.roll((1, -2, 1), (0, 1, 0))),
    "pad": lambda x, i: (F.pad(x, (1, 2)), F.pad(x.T, (-1, 2, 0, -3), value=0.5)),
    "triangles": lambda x, i: (x.tril(), x.T.triu(1), x.clone().tril_(-2), x.clone().triu_(-9)),
    "fill_diagonal": lambda x, i: (
        i.clone().fill_diagonal_(9),
        i.view(10, 2).clone().fill_diagonal_(9, wrap=True),
    ),
}


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
def test_a_program_gives_what_the_cpu_gives(program):
    assert_as_on_cpu(program, distinct(4, 5), torch.randint(4, (4, 5)))


def draw_key(shape, has_repeats):
    """Slices, integers, masks and indices that broadcast, in any order."""
    key, picks = [], int(torch.randint(1, 4 if has_repeats else min(shape) + 1, ()))
    for size in shape:
        kind = int(torch.randint(5, ()))
        if kind == 0:
            key.append(slice(int(torch.randint(size, ())), None, 2))
        elif kind == 1:
            key.append(int(torch.randint(-size, size, ())))
        elif kind == 2 and picks <= size:
            key.append(torch.randperm(size) < picks)
        elif has_repeats:
            key.append(torch.randint(-size, size, (2, 1) if kind == 3 else (picks,)))
        else:
            key.append(torch.randperm(size)[:picks])
    return key


def beside(x, key):
    return tuple(each.to(x.device) if isinstance(each, torch.Tensor) else each for each in key)


@settings(max_examples=150)
@given(SHAPES, st.sampled_from(DTYPES), SEEDS)
def test_reading_by_any_key(shape, dtype, seed):
    torch.manual_seed(seed)
    key, order = draw_key(shape, has_repeats=True), list(reversed(range(len(shape))))
    assert_as_on_cpu(lambda x: x.permute(order)[beside(x, key)], numbers(*shape[::-1], dtype=dtype))


@settings(max_examples=150)
@given(SHAPES, st.sampled_from(DTYPES), st.integers(0, 3), SEEDS)
def test_writing_by_any_key(shape, dtype, broadcast_axes, seed):
    torch.manual_seed(seed)
    key, x = draw_key(shape, has_repeats=False), numbers(*shape, dtype=dtype)
    value = numbers(*x[tuple(key)].shape[broadcast_axes:], dtype=dtype)
    assert_as_on_cpu(lambda x, value: assigned(x, beside(x, key), value), x, value)


@settings(max_examples=60)
@given(SHAPES, st.sampled_from(DTYPES), st.integers(0, 5), SEEDS)
def test_the_gather_family_along_any_axis(shape, dtype, count, seed):
    torch.manual_seed(seed)
    dim = int(torch.randint(-len(shape), len(shape), ()))
    sizes = list(shape)
    sizes[dim] = count

    def program(x, index, vector):
        picked, slices = x.gather(dim, index), x.index_select(dim, vector)
        return picked, slices, x.scatter_add(dim, index, picked), torch.cat([x, slices], dim)

    indices = torch.randint(shape[dim], sizes), torch.randint(shape[dim], (count,))
    assert_as_on_cpu(program, numbers(*shape, dtype=dtype), *indices)


def test_a_large_table_gets_its_gradient():
    assert_as_on_cpu(F.embedding, torch.randint(1000, (64, 128)), torch.randn(1000, 300))


def test_a_sort_may_write_over_its_input():
    values = distinct(300)
    x = values.npu()
    torch.sort(x, out=(x, torch.empty(300, dtype=torch.int64, device="npu")))
    assert torch.equal(x.cpu(), values.sort().values)
