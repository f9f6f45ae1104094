"""Random numbers through torch_npu: their distributions, their seeds, and graphs."""

import math

import pytest
import torch
from torch import nn

N = 40_000


def empty(dtype=torch.float32):
    return torch.empty(N, dtype=dtype, device="npu")


def full(value):
    return torch.full((N,), value, device="npu")


# How to draw; the mean and the deviation; the least and the most.
UNBOUNDED = (-math.inf, math.inf)
DISTRIBUTIONS = {
    "rand": (lambda: torch.rand(N, device="npu"), 0.5, 12**-0.5, 0, 1 - 2**-24),
    "rand half": (lambda: torch.rand_like(empty(torch.half)), 0.5, 12**-0.5, 0, 1 - 2**-11),
    "rand double": (lambda: torch.rand_like(empty(torch.double)), 0.5, 12**-0.5, 0, 1),
    "uniform with gaps": (lambda: empty()[::2].uniform_(-3, 9), 3, 12**0.5, -3, 9),
    "randn": (lambda: torch.randn(N, device="npu"), 0, 1, *UNBOUNDED),
    "randn bfloat16": (lambda: torch.randn_like(empty(torch.bfloat16)), 0, 1, *UNBOUNDED),
    "normal double": (lambda: empty(torch.double).normal_(5, 2), 5, 2, *UNBOUNDED),
    "normal of tensors": (lambda: torch.normal(full(4.0), full(3.0)), 4, 3, *UNBOUNDED),
    "normal of means": (lambda: torch.normal(full(4.0), 2.0), 4, 2, *UNBOUNDED),
    "normal of deviations": (lambda: torch.normal(1.0, full(3.0)), 1, 3, *UNBOUNDED),
    "randint": (lambda: torch.randint(-2, 3, (N,), device="npu"), 0, 2**0.5, -2, 2),
    "randint long": (lambda: empty(torch.long).random_(2**40), 2**39, 2**40 / 12**0.5, 0, 2**40),
    "randint float": (lambda: torch.randint_like(empty(), 5), 2, 2**0.5, 0, 4),
    "random int8": (lambda: empty(torch.int8).random_(), 63.3, 36.8, 0, 127),
    "random bool": (lambda: empty(torch.bool).random_(), 0.5, 0.5, 0, 1),
    "bernoulli": (lambda: empty().bernoulli_(0.2), 0.2, 0.4, 0, 1),
    "bernoulli of a tensor": (lambda: torch.bernoulli(full(0.8)), 0.8, 0.4, 0, 1),
    "exponential": (lambda: empty().exponential_(2), 0.5, 0.5, 0, math.inf),
    "dropout": (lambda: nn.functional.dropout(full(1.0), 0.2), 1, 0.5, 0, 1.25),
    "multinomial": (
        lambda: torch.tensor([1.0, 0, 4]).npu().multinomial(N, replacement=True),
        *(1.6, 0.8, 0, 2),
    ),
    "xavier": (lambda: nn.init.xavier_normal_(empty().view(200, 200)), 0, 200**-0.5, *UNBOUNDED),
    "kaiming": (lambda: nn.init.kaiming_uniform_(empty().view(-1, 2)), 0, 1, -1.74, 1.74),
    "truncated": (lambda: nn.init.trunc_normal_(empty()), 0, 0.8796, -2, 2),
}


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_draws_have_their_distribution_and_follow_the_seed(name):
    draw, mean, deviation, least, most = DISTRIBUTIONS[name]
    first, second = draw().cpu(), draw().cpu()
    torch.manual_seed(7)
    assert torch.equal(draw().cpu(), first)
    first, second = first.double().flatten(), second.double().flatten()
    assert abs(first.mean() - mean) < 0.04 * deviation
    assert abs(first.std() - deviation) < 0.04 * deviation
    assert least <= first.min() <= first.max() <= most
    assert abs(torch.corrcoef(torch.stack([first, second]))[0, 1]) < 0.04


def test_a_generator_has_its_own_state():
    generator = torch.Generator("npu").manual_seed(5)
    state = generator.get_state()
    first = torch.rand(9, device="npu", generator=generator)
    assert not torch.equal(torch.rand(9, device="npu"), first)
    generator.set_state(state)
    assert torch.equal(torch.rand(9, device="npu", generator=generator), first)


def test_permutations_and_samples_repeat_nothing():
    order = torch.randperm(500, device="npu").tolist()
    assert order != sorted(order) == list(range(500))
    weights = torch.tensor([[1.0, 0, 2, 3], [0, 5, 5, 1]]).npu()
    assert [sorted(row) for row in weights.multinomial(3).tolist()] == [[0, 2, 3], [1, 2, 3]]


def test_the_gradient_of_dropout_has_its_mask():
    x = torch.ones(33, 7, device="npu", requires_grad=True)
    y = nn.functional.dropout(x, 0.5)
    y.sum().backward()
    assert set(y.flatten().tolist()) == {0, 2}
    assert torch.equal(x.grad, y)


@pytest.mark.parametrize(
    "name", ["rand", "randn", "randint", "random int8", "dropout", "exponential"]
)
def test_a_graph_draws_at_each_replay_what_a_call_would(name):
    if name in ("dropout", "exponential") and "950" in torch.npu.get_device_name():
        pytest.skip("the emulator lacks the operator that the 950 captures")
    draw = DISTRIBUTIONS[name][0]
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        drawn = draw()
    torch.manual_seed(11)
    expected = [draw().cpu() for _ in range(2)]
    torch.manual_seed(11)
    for each in expected:
        graph.replay()
        assert torch.equal(drawn.cpu(), each)
    assert not torch.equal(*expected)
