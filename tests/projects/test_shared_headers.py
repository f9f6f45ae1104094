"""The op_common headers, and the families of log macros."""

from pathlib import Path

import numpy as np
import pytest
from simd_support import A2, A5, BF16, launch, numbers
from support import assert_same_bits

import pyacl_gather as pg
from pyacl_gather._opproject import host
from pyacl_gather._opproject.definition import read_definitions
from pyacl_gather._opproject.host_build import build_host
from pyacl_gather._opproject.project import find_project

PROJECT = Path(__file__).parent / "headers"
KERNELS = PROJECT / "op_kernel/helpers.asc"
DTYPES = {"float32": 0, "int32": 3, "int64": 9}


def shaped(*shape):
    return [host.Tensor(DTYPES["int64"], shape)]


def holding(values, dtype="int64"):
    return [host.Tensor(DTYPES[dtype], (len(values),), values=np.array(values, dtype).tobytes())]


class Probes:
    def __init__(self):
        self.library = build_host(find_project(PROJECT, A2))
        self.definitions = {d.type: d for d in read_definitions(self.library, "ascend910b")}

    def tile(self, what, *integers, x=None, soc=A2):
        call = [x or holding([1, 2, 3])], [shaped(3)], [what, integers]
        return host.tile(self.library, self.definitions["Probe"], soc, *call)

    def ask(self, *question, **options):
        return np.frombuffer(self.tile(*question, **options).data, np.int64).tolist()

    def infer(self, name, inputs, *attributes):
        return host.infer(self.library, self.definitions[name], A2, inputs, attributes)[0][0].shape


@pytest.fixture(scope="module")
def probes():
    return Probes()


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (100, 32, [3, 4, 96, 128, 64]),
        (64, 32, [2, 2, 64, 64, 64]),
        (0, 32, [0, 0, 0, 0, 1]),
        (-7, 2, [-3, -3, -6, -6, -(2**63)]),
        (9, 0, [9, 9, 0, 0, 8]),
        (2**63 - 2, 4, [2**61 - 1, 2**61, 2**63 - 4, 2**63 - 1, 2**62]),
    ],
)
def test_division_and_alignment(probes, a, b, expected):
    assert probes.ask("division", a, b) == expected


def test_splitting(probes):
    assert probes.ask("parts", 100, 8) == [1, 8, 13, 9]
    assert probes.ask("parts", 9, 8) == [1, 5, 2, 1]
    assert probes.ask("parts", 3, 8) == [1, 3, 1, 1]
    assert probes.ask("factor", 96, 32) == [1, 3, 32, 32]
    assert probes.ask("factor", 20, 32) == [1, 1, 0, 20]
    assert probes.ask("parts", 0, 8) == probes.ask("factor", 8, 0) == [0, 0, 0, 0]


def test_the_hash_is_murmur3(probes):
    assert probes.ask("hash") == [0xBA6BD213, 0xB3DD93FA, 0x514E28B7]


def test_the_hosts_narrow_floats_round_as_numpy_but_fp16_saturates(probes):
    edges = [2.5, -3.5, 2049, 2051, 3e-8, 1e-6, 300, -300, 65520, -1e9, np.inf]
    values = np.concatenate([numbers(40, "f4"), np.array(edges, "f4")])
    got = np.reshape(probes.ask("narrow", *values.view("u4").tolist()), (-1, 5)).T

    def saturated(x):
        return np.clip(x, -65504, 65504).astype("f2")

    half = saturated(values)
    assert got[0].tolist() == half.view("u2").tolist()
    assert got[1].tolist() == half.astype("f4").view("u4").tolist()
    assert got[2].tolist() == np.clip(np.rint(half), -128, 127).tolist()
    assert got[3].tolist() == saturated(half.astype("f8") ** 2).view("u2").tolist()
    assert got[4].tolist() == values.astype(BF16).view("u2").tolist()


def test_the_chips_figures(probes):
    vector, cube, ub, workspace, has_registers = probes.ask("chip")
    assert (vector, cube, workspace, has_registers) == (48, 24, 16 * 2**20, 0)
    assert 191 * 1024 < ub <= 192 * 1024
    assert probes.ask("chip", soc=A5)[-1] == 1


def test_the_current_platform_is_the_one_tiled_for(probes):
    assert probes.ask("current") == [0, 1, 2201]
    assert probes.ask("current", soc=A5) == [0, 0, 3510]
    assert probes.ask("current", soc="Ascend910_9391") == [1, 0, 2201]


@pytest.mark.parametrize("dtype", ["int32", "int64"])
def test_an_inputs_integers(probes, dtype):
    assert probes.ask("values", x=holding([-5, 6, 7], dtype)) == [-5, -5, 6, 7]


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (holding([1.5], "float32"), "input 0 is DT_FLOAT, but should have integers"),
        (holding(range(1, 40)), "input 0 has 39 values, more than a shape holds"),
    ],
)
def test_integers_that_cannot_be_read(probes, x, message):
    with pytest.raises(pg.AclError, match=message):
        probes.tile("values", x=x)


def test_a_tiling_class_stops_at_the_step_that_fails(probes):
    assert probes.ask("steps", 0) == [1, 2, 3, 4, 5, 6, 7, 0]
    assert probes.ask("steps", 5) == [1, 2, 3, 4, 5, 7]
    assert probes.ask("steps", 3) == [1, 2, 3, 50331649]  # GRAPH_PARAM_INVALID
    assert [probes.tile("steps", failing).key for failing in (0, 7)] == [42, 0]


def test_the_error_quotes_every_family_of_log(probes):
    with pytest.raises(pg.AclError) as caught:
        probes.tile("logs")
    for line in [
        "probes.cpp:",
        "Named: a warning",
        "x is [3] of DT_INT64",
        "Probe: the dtype of x is 100%s, but should be nil",
        "Probe: invalid value of axis, 9: too great",
        "Probe: the shape of input 1 is [2], but should be [3]",
        "Long: aaaa",
        "through slog 5",
        "recorded 6",
        "inner 7",
        "EZ0004: param_name = bias",
        "context->GetInputShape(9) is nullptr",
    ]:
        assert line in str(caught.value)


@pytest.mark.parametrize(
    "shapes", [[(3, 1), (4,), (2, 1, 1)], [(), (), ()], [(1, 0), (5, 1), ()], [(7,), (2, 7), (1,)]]
)
def test_broadcasting(probes, shapes):
    assert probes.infer("Spread", [shaped(*s) for s in shapes]) == np.broadcast_shapes(*shapes)


def test_shapes_that_do_not_broadcast(probes):
    with pytest.raises(pg.AclError, match=r"shapes \[\[3\], \[1\], \[2, 4\]\] do not broadcast"):
        probes.infer("Spread", [shaped(3), shaped(1), shaped(2, 4)])


def test_an_element_wise_shape(probes):
    assert probes.infer("Probe", [shaped(2, 1, 5)], "", []) == (2, 1, 5)


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("axes", [(), (1,), (-1, 0), (0, 1, 2)])
def test_reducing(probes, axes, keep):
    expected = np.ones((2, 3, 4)).sum(axes, keepdims=keep).shape
    assert probes.infer("Shrink", [shaped(2, 3, 4), holding(axes)], keep) == expected


def test_an_axis_that_is_not_there(probes):
    with pytest.raises(pg.AclError, match=r"the shape \[2, 3\] has no axis -3"):
        probes.infer("Shrink", [shaped(2, 3), holding([-3])], False)


@pytest.mark.parametrize("soc", [A5])
def test_a_kernels_division(runtime):
    [y] = launch(KERNELS, "divide", np.zeros(7, "i4"), 100, 32)
    assert y.tolist() == [3, 4, 96, 128, 16, 32, 256]


@pytest.mark.parametrize("soc", [A5])
@pytest.mark.parametrize(
    ("which", "types"),
    list(
        enumerate(
            [("f2", "f4"), ("f4", BF16), (BF16, "i4"), ("f4", "i2"), ("f2", "i1")]
            + [(same, same) for same in ("f2", "f4")]
        )
    ),
)
def test_loads_and_stores_convert_through_float(runtime, which, types):
    x = numbers(256, types[0])
    _, y = launch(KERNELS, "conversions", x, np.zeros(64, types[1]), which)
    wide = x.astype("f4")
    expected = wide[3:67] if types[0] == types[1] else wide[:64] + wide[64:128]
    assert_same_bits(y, expected.astype(types[1]))
