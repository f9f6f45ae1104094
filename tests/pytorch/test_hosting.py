"""The real torch_npu on the emulator: its runtime, its threads and its errors."""

import torch


def test_a_tensor_makes_the_round_trip():
    values = torch.randn(5, 3)
    assert torch.equal((values.npu() + 1).cpu(), values + 1)
