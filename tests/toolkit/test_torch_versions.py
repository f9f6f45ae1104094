"""What is said of a pair of torch and torch_npu."""

import pytest
from support import run_cli

from pyacl_gather._toolkit import torch_versions


@pytest.mark.parametrize("pair", [("2.13.0+cpu", "2.13.0"), ("2.1.0", None), (None, None)])
def test_nothing_is_said_of_the_tested_pair_or_without_torch_npu(pair):
    assert torch_versions.note(*pair) is None


@pytest.mark.emulator
@pytest.mark.parametrize("command", ["env", "info"])
@pytest.mark.parametrize(
    ("torch", "torch_npu"), [("2.13.0", "2.13.0"), ("2.13.0+cpu", "2.7.1"), ("2.7.1+cpu", "2.7.1")]
)
def test_any_other_pair_is_named_beside_the_tested_one(command, torch, torch_npu, tmp_path):
    for name, version in ("torch", torch), ("torch_npu", torch_npu):
        (folder := tmp_path / f"{name}-{version}.dist-info").mkdir()
        (folder / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    result = run_cli(command, PYTHONPATH=tmp_path)
    said = result.stderr if command == "env" else result.stdout
    assert f"torch_npu {torch_npu} with torch {torch} is not tested" in said
    assert "torch-npu==2.13.0 with the CPU build of torch, torch==2.13.0+cpu" in said
