"""These tests need the real torch_npu, and `pyacl-gather env`. Run `make test-torch`."""

import importlib.util

import pytest

if importlib.util.find_spec("torch_npu") is None:
    collect_ignore_glob = ["*.py"]


@pytest.fixture(autouse=True)
def seeded():
    """Starts torch_npu first, as most programs do, and raises a fault in the guilty test."""
    import torch

    torch.npu.init()
    torch.manual_seed(7)
    yield
    torch.npu.synchronize()


def pytest_collection_modifyitems(items):
    # torch_npu says these once, in whichever test comes first.
    for text in ("Cannot create tensor with internal format", "The current CANN and Soc versions"):
        for item in (each for each in items if each.path.parent.name == "pytorch"):
            item.add_marker(pytest.mark.filterwarnings(f"ignore:{text}"))
