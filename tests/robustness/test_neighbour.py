"""The promises, beside a library that owns ACL. tests/pytorch has them beside torch_npu."""

import sys

import pytest
from support import ROOT, run

import pyacl_gather as pg

pytestmark = pytest.mark.emulator

# Exit handlers run in the reverse order of these two.
START = "from robustness.neighbour import Neighbour; neighbour = Neighbour({library!r}, {reset!r})"
IMPORT = "from robustness import beside_neighbour"


@pytest.fixture
def run_beside(runtime, increment):
    def run_program(name, order=(START, IMPORT), reset="aclrtResetDevice", **variables):
        lines = [f"import sys; sys.path.insert(0, {str(ROOT / 'tests')!r})"]
        lines += [line.format(library=pg.backend().library, reset=reset) for line in order]
        code = "\n".join([*lines, f"beside_neighbour.{name}(neighbour)"])
        result = run([sys.executable, "-W", "error", "-c", code], **variables)
        assert (result.stdout, result.stderr) == ("0 0 0\n", "")

    return run_program


def test_order_lifetimes_and_ownership_on_8_1(run_beside):
    run_beside("promises_hold", PYACL_GATHER_RELEASE="8.1")


@pytest.mark.parametrize(
    "program", ["a_fault_ends_the_context", "the_neighbours_fault_ends_the_context"]
)
def test_stop_on_failure(run_beside, program):
    run_beside(program)


@pytest.mark.parametrize(
    ("order", "reset"),
    [
        ((START, IMPORT), "aclrtResetDevice"),
        ((IMPORT, START), "aclrtResetDevice"),
        ((IMPORT, START), "aclrtResetDeviceForce"),
    ],
    ids=["we-go-first", "it-goes-first", "it-goes-first-by-force"],
)
def test_exit_is_quiet(run_beside, order, reset):
    run_beside("everything_is_left_to_exit", order, reset)
