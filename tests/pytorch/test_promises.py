"""The programs of tests/robustness, with the real torch_npu as the library that owns ACL."""

import ctypes

import pytest
import torch
import torch_npu
from robustness.neighbour import Neighbour
from support import ROOT
from with_torch import run_program


class TorchNpu(Neighbour):
    def __init__(self):
        torch.ones(1).npu()
        self._acl, self.stream = ctypes.CDLL("libascendcl.so"), torch.npu.current_stream()
        self.stream.waiting = []  # Its queue on the host cannot be looked into.
        self.context = self.current_context()

    def copy(self, dst, src, count):
        def at(address):
            make = torch_npu._C._construct_storage_from_data_pointer
            return torch.empty(0, device="npu").set_(
                make(address, torch.device("npu:0"), 4 * count)
            )

        at(dst).copy_(at(src))


@pytest.mark.parametrize("program", ["promises_hold", "a_fault_ends_the_context"])
def test_beside_torch_npu(program):
    code = f"""
        import sys; sys.path[:0] = {[str(ROOT / "tests"), str(ROOT / "tests/pytorch")]}
        from robustness import beside_neighbour
        from test_promises import TorchNpu
        beside_neighbour.{program}(TorchNpu())
    """
    run_program(code)
