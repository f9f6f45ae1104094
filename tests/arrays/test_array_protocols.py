"""Python's built-ins, NumPy and torch on a DeviceArray: each works, or names the remedy."""

import math
import operator
import pickle
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
HOST = np.array([[1, -2, 3], [4, 5, -6]])
ARITHMETIC = [
    "floordiv",
    "mod",
    "pow",
    "matmul",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
]

WORKING = {
    "iter": lambda x: [np.array(row) for row in x],
    "reversed": lambda x: [np.array(row) for row in reversed(x)],
    "numbers": lambda x: [int(x[1, 2]), float(x[0, 1]), complex(x[0, 0]), bool(x[0, 0])],
    "format": lambda x: f"{x[1, 1]:03d}",
    "bytes": bytes,
    "in": lambda x: [5 in x, 7 in x],
    "list of elements": lambda x: np.array([x[0, 0], x[1, 1]]),
    "ufunc": np.abs,
    "reduction": lambda x: [np.sum(x, axis=0), np.add.reduce(x), np.max(x, 0), np.argmax(x, 0)],
    "ufunc with where": lambda x: np.add(x, 1, out=np.zeros((2, 3), int), where=np.asarray(x) > 0),
    "function": lambda x: np.concatenate([x, x]),
    "as an index": lambda x: np.arange(9)[x],
    "with an ndarray": lambda x: [x + HOST, HOST - x, x == HOST, np.less(HOST, x)],
    "with a NumPy scalar": lambda x: [x * np.int8(2), x == np.int8(3), np.int8(3) < x],
}


@pytest.mark.parametrize("use", WORKING.values(), ids=WORKING)
def test_it_gives_what_numpy_gives(use):
    np.testing.assert_array_equal(use(pg.asarray(HOST)), use(HOST), strict=True)


def test_numpys_functions_give_host_results():
    x, total = pg.asarray(HOST), np.zeros_like(HOST)
    total += x
    results = [total, np.add(x, 1), np.sum(x), np.mean(x, axis=0), np.min(x)]
    assert all(isinstance(each, np.ndarray | np.generic) for each in results)
    with pytest.raises(TypeError):
        np.copyto(x, HOST)


@pytest.mark.parametrize(
    ("use", "remedy"),
    [
        *((each, r"x.numpy\(\)") for each in (int, float, complex, round, math.floor)),
        (bool, r"x.max\(\) for any"),
        (operator.invert, "x == False"),
        (lambda x: f"{x:.2f}", r"x.numpy\(\)"),
        (lambda x: list(x[0, 0]), r"int\(x\)"),
        (lambda x: range(x[0, 0]), r"int\(x\)"),
        (pickle.dumps, r"numpy\(\)"),
        (lambda x: operator.delitem(x, 0), "take a slice"),
        (lambda x: np.add(HOST, 1, out=x), r"x\[...\] = values"),
        (lambda x: np.add.at(x, 0, 1), r"x\[...\] = values"),
        pytest.param(
            memoryview,
            r"x.numpy\(\)",
            marks=pytest.mark.skipif(sys.version_info < (3, 12), reason="needs __buffer__"),
        ),
    ],
)
def test_it_names_the_remedy(use, remedy):
    with pytest.raises(TypeError, match=remedy):
        use(pg.asarray(HOST))


@pytest.mark.parametrize("name", ARITHMETIC)
def test_other_arithmetic_is_refused(name):
    x, apply = pg.asarray(HOST), getattr(operator, f"__{name}__")
    for operands in [(x, 1), (2, x), (x, x), (x, pg.asarray(HOST)), (x, HOST.tolist())]:
        with pytest.raises(TypeError, match=r"x.numpy\(\)"):
            apply(*operands)


@pytest.mark.parametrize("name", ARITHMETIC)
def test_an_in_place_operator_does_not_rebind_the_name_to_a_host_array(name):
    with pytest.raises(TypeError, match=r"x.numpy\(\)"):
        getattr(operator, f"__i{name}__")(pg.asarray(HOST), HOST)


def test_it_is_hashed_by_identity():
    x, y = pg.asarray(HOST), pg.asarray(HOST)
    assert ({x: 1, y: 2}[y], len({x, y, x}), x in (None, "auto"), f"{x}") == (2, 2, False, str(x))


def as_torch(monkeypatch):
    """Return a function that asks for a capsule from where torch does."""
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace())
    return eval("lambda x, **given: x.__dlpack__(**given)", {"__name__": "torch.utils.dlpack"})


def test_a_torch_without_an_npu_is_told_of_numpy(monkeypatch):
    x, ask = pg.asarray(HOST), as_torch(monkeypatch)
    with pytest.raises(BufferError, match=r"torch.from_numpy\(x.numpy\(\)\)"):
        ask(x, max_version=(1, 0))
    assert pg.from_dlpack(ask(x, dl_device=(1, 0))).numpy().tolist() == HOST.tolist()
    assert pg.from_dlpack(x).ptr == x.ptr  # Other consumers go on beside it.
