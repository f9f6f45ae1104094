"""These tests need the real torch_npu and the variables of `pyacl-gather env`: `make test-torch`."""

import importlib.util

import pytest

if importlib.util.find_spec("torch_npu") is None:
    collect_ignore_glob = ["*.py"]


@pytest.fixture(autouse=True)
def seeded():
    """Starts torch_npu first, as in most programs, and raises a fault in the test that caused it."""
    import torch

    torch.npu.init()
    torch.manual_seed(7)
    yield
    torch.npu.synchronize()
