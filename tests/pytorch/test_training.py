"""Optimisers through torch_npu, against torch on the CPU."""

import copy

import pytest
import torch
from torch import nn, optim

OPTIMISERS = {
    "plain": (optim.SGD, {}),
    "momentum": (optim.SGD, {"momentum": 0.9, "dampening": 0.1, "weight_decay": 0.01}),
    "nesterov": (optim.SGD, {"momentum": 0.9, "nesterov": True, "maximize": True}),
    "adam": (optim.Adam, {"weight_decay": 0.01, "amsgrad": True}),
    "adamw": (optim.AdamW, {}),
    "rmsprop": (optim.RMSprop, {"momentum": 0.5, "centered": True}),
    "adagrad": (optim.Adagrad, {}),
}


def trained(device, kind, options, *, dtype=torch.float32, clip=None):
    generator = torch.Generator().manual_seed(3)
    shapes = [(7, 5), (5,), (), *[(2,)] * 24]  # More than torch_npu passes in one list.
    values = [torch.randn(shape, generator=generator).to(dtype) for shape in shapes]
    weights = [nn.Parameter(each.to(device)) for each in values]
    optimiser = kind(weights, lr=0.05, **options)
    for step in range(3):
        optimiser.zero_grad(set_to_none=step == 0)
        sum((each - 1).square().sum() for each in weights).backward()
        if clip:
            clip(weights)
        optimiser.step()
    return [each.detach().cpu() for each in weights]


@pytest.mark.parametrize("foreach", [None, True, False])
@pytest.mark.parametrize("name", OPTIMISERS)
def test_steps_are_those_of_the_cpu(name, foreach):
    kind, options = OPTIMISERS[name]
    found, expected = (trained(d, kind, {**options, "foreach": foreach}) for d in ("npu", "cpu"))
    torch.testing.assert_close(found, expected)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_sgd_in_other_dtypes(dtype):
    found, expected = (trained(d, *OPTIMISERS["momentum"], dtype=dtype) for d in ("npu", "cpu"))
    torch.testing.assert_close(found, expected, rtol=0.02, atol=0.02)


@pytest.mark.parametrize(
    "clip",
    [
        lambda weights: nn.utils.clip_grad_norm_(weights, 1.5),
        lambda weights: nn.utils.clip_grad_norm_(weights, 1.5, norm_type="inf", foreach=False),
        lambda weights: nn.utils.clip_grad_value_(weights, 0.5),
    ],
    ids=["norm", "largest", "value"],
)
def test_clipped_gradients(clip):
    found, expected = (trained(d, optim.SGD, {}, clip=clip) for d in ("npu", "cpu"))
    torch.testing.assert_close(found, expected)


def test_an_embedding_learns():
    tables = [nn.Embedding(1000, 64)]
    tables.append(copy.deepcopy(tables[0]).npu())
    index = torch.randint(0, 1000, (32, 8))
    results = []
    for table in tables:
        loss = table(index.to(table.weight.device)).square().mean()
        loss.backward()
        optim.SGD(table.parameters(), lr=0.1).step()
        results.append([loss, table.weight.grad.abs().sum(), table.weight])
    torch.testing.assert_close(*results, check_device=False)
