"""Tiling and inference functions: their contexts, their results and their failures."""

import platform
import re
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, run_python

from pyacl_gather._opproject import host
from pyacl_gather._opproject.definition import read_definitions
from pyacl_gather._opproject.host import Tensor
from pyacl_gather._toolchain import operator_host
from pyacl_gather._toolchain.environment import Environment
from pyacl_gather.errors import AclError

FLOAT, INT32, INT64 = 0, 3, 9
A2, A5 = "Ascend910B1", "Ascend950PR_9579"
SOURCE = Path(__file__).with_name("contexts") / "probes.cpp"
X, Y = Tensor(FLOAT, (2, 3)), Tensor(FLOAT, (6,))
DIMS = Tensor(INT64, (2,), values=struct.pack("2q", 4, 9))
BIAS = Tensor(INT32, (3,))

# The page's operator, a namesake of the other library's, and a way to crash while loading.
AROUND_THE_PAGE = """
#include "register/op_def_registry.h"
struct Scale : ops::OpDef {
  explicit Scale(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Output("y").DataType({ge::DT_FLOAT});
    AICore().AddConfig("ascend950");
  }
};
using Probe = Scale;
OP_ADD(Scale);
OP_ADD(Probe);
IMPL_OP(Probe).Tiling([](gert::TilingContext* context) { return context->SetTilingKey(11); });
static int loaded = std::getenv("CRASH_ON_LOAD") ? *static_cast<volatile int*>(nullptr) : 0;
"""


class Operator:
    def __init__(self, library, name):
        self.library = library
        self.definition = next(d for d in read_definitions(library, "ascend950") if d.type == name)

    def arguments(self, mode, x=X, bias=(), items=(X,), dims=DIMS, rest=(1, 0.5, False, ())):
        return [[x], bias, items, [dims]], [mode, *rest]

    def tile(self, mode, soc=A5, y=Y, **changes):
        inputs, attributes = self.arguments(mode, **changes)
        return host.tile(self.library, self.definition, soc, inputs, [[y]], attributes)

    def says(self, mode, **changes):
        return self.tile(mode, **changes).data.decode()

    def infer(self, mode, **changes):
        return host.infer(self.library, self.definition, A5, *self.arguments(mode, **changes))[0][0]


def build(source):
    options, environment = ["-O0", "-Wall", "-Wextra", "-Werror"], Environment.current()
    objects = operator_host.compile_objects([source], options, environment)
    return operator_host.link([objects[0].file], environment)


@pytest.fixture(scope="module")
def probe():
    return Operator(build(SOURCE), "Probe")


@pytest.fixture(scope="module")
def page_library(tmp_path_factory):
    page = (ROOT / "docs/reference/projects/tiling.md").read_text()
    source = tmp_path_factory.mktemp("page") / "scale.cpp"
    source.write_text(re.search(r"```cpp\n(.*?)```", page, re.DOTALL)[1] + AROUND_THE_PAGE)
    return build(source)


def tile_plain(operator, x=X):
    return host.tile(operator.library, operator.definition, A5, [[x]], [[x]], [])


def test_the_example_of_the_page(page_library):
    tiling = tile_plain(Operator(page_library, "Scale"), Tensor(FLOAT, (10, 100)))
    assert tiling == (0, 56, (16 << 20,), 0, struct.pack("I4xQ", 18, 1000))


def test_two_libraries_keep_their_own_functions_and_classes(probe, page_library):
    assert tile_plain(Operator(page_library, "Probe")).key == 11
    assert probe.tile("decide").blocks == 5
    assert list(host.tiling_classes(page_library)) == ["Scale"]


def test_an_absent_input_keeps_its_instance_index(probe):
    items = [Tensor(FLOAT, (7,)), Tensor(FLOAT, (8, 1))]
    assert probe.says("tensors", items=items).splitlines() == [
        "instances|[2, 3]|null|[7]|[8, 1]|[2]|null",
        "optional|null|null|DT_UNDEFINED",
        "dynamic|[7]|[8, 1]|null",
        "last|[2]|DT_INT64",
        "outputs|[6]|DT_FLOAT|null",
        "view|0|3|1|0",
    ]


def test_an_empty_list_takes_no_instance_index(probe):
    view = X._replace(strides=(1, 10), offset=4)
    lines = probe.says("tensors", x=view, bias=[BIAS], items=[]).splitlines()
    assert lines[:3] == [
        "instances|[2, 3]|[3]|[2]|null",
        "optional|[3]|DT_INT32|DT_INT32",
        "dynamic|null",
    ]
    assert lines[-1] == "view|1|1|10|4"


def test_attributes_are_followed_by_the_private_ones(probe):
    rest = (-(2**40), 0.25, True, (3, -1))
    assert probe.says("attributes", rest=rest) == f"6|{-(2**40)}|0.25|1|3,-1,|42|1"
    assert probe.says("attributes") == "6|1|0.5|0||42|1"


def test_what_a_tiling_decides_and_its_defaults(probe):
    assert probe.tile("decide") == (2**64 - 1, 5, (2**33, 96), 4096, b"")
    assert probe.tile("shrink").data == struct.pack("i", 9)
    assert probe.tile("nothing") == (0, 0, (), 0, b"")


@pytest.mark.parametrize(
    ("soc", "figures"),
    [
        (A2, "48 24 48 196352 524032 201326592 Ascend910B 196608 16777216 48"),
        ("Ascend910B4", "40 20 40 196352 524032 100663296 Ascend910B 196608 16777216 40"),
        ("Ascend910_9362", "40 20 40 196352 524032 176160768 Ascend910_93 196608 16777216 40"),
        (A5, "56 28 56 253952 524288 134217728 Ascend950 253952 16777216 56"),
        ("Ascend310P3", "8 8 8 262144 1048576 16777216 Ascend310P 262144 2097152 8"),
    ],
)
def test_the_platform_is_that_of_the_named_chip(probe, soc, figures):
    assert probe.says("platform", soc=soc) == figures


def test_tiling_parse_runs_once_for_each_chip(probe):
    for soc in (A2, A5, A2):
        for rows in (1, 2):
            assert probe.says("info", soc=soc, x=Tensor(FLOAT, (rows,))) == f"{soc} 1"
    with pytest.raises(AclError, match=r"(?s)561002.*TilingParse function of Probe.*not this"):
        probe.tile("nothing", soc="Ascend910B3")


@pytest.mark.parametrize("mode", ["save", "in place"])
def test_a_tiling_class_has_canns_layout(probe, mode):
    data = probe.tile(mode).data
    assert data[:32] == struct.pack("<?7xqf4xH3b3x", True, -(2**40), 2.5, 513, 0, 0, -3)
    assert struct.unpack_from("3I", data, 32) == (20, 64, 20 * 64)  # srcM, srcK and srcSize
    assert data[96:] == struct.pack("3I4x", 5, 6, 7)


def test_tiling_classes_are_described_with_their_padding(probe):
    classes = host.tiling_classes(probe.library)
    assert {name: each.name for name, each in classes.items()} == {
        "InnerOp": "Inner",
        "Probe": "Outer",
        "Probe_7": "Inner",
    }
    outer = classes["Probe"]
    assert outer.size == 112
    assert [(*field[:5], field.is_padding) for field in outer.fields] == [
        ("flag", "bool", 0, "b1", None, False),
        ("widePH", "uint8_t", 1, "u1", 7, True),
        ("wide", "int64_t", 8, "i8", None, False),
        ("scale", "float", 16, "f4", None, False),
        ("innerPH", "uint8_t", 20, "u1", 4, True),
        ("inner", "Inner", 24, "", None, False),
        ("softmax", "SoftMaxTiling", 32, "", None, False),
        ("dims", "uint32_t", 96, "u4", 3, False),
        ("OuterPH", "uint8_t", 108, "u1", 4, True),
    ]
    assert outer.fields[5].struct == classes["InnerOp"]
    assert outer.fields[6].struct.fields[1][:4] == ("srcK", "uint32_t", 4, "u4")


def test_both_functions_read_value_dependent_inputs(probe):
    assert probe.says("values") == "9"
    assert probe.infer("values", bias=[BIAS]) == ((4, 9, INT32), INT32, None)
    assert host.value_inputs(probe.library, probe.definition, A5) == ({3}, {1, 3})


def test_inference_leaves_open_what_the_project_does(probe):
    assert probe.infer("nothing") == (None, None, None)
    assert probe.infer("unknown") == ((-1,), None, (6,))
    with pytest.raises(AclError, match="gave an output 26 dimensions"):
        probe.infer("rank")


def test_an_operator_without_functions(probe):
    bare = Operator(probe.library, "Bare")
    assert host.infer(bare.library, bare.definition, A5, [[X]], []) == [[((2, 3), FLOAT, None)]]
    with pytest.raises(AclError, match=f"Bare has no tiling function for {A5}"):
        tile_plain(bare)


def test_the_cache_tells_apart_all_that_a_function_can_see(probe):
    changes = [
        {},
        {"soc": "Ascend950PR_9589"},
        {"x": X._replace(shape=(3, 2))},
        {"x": X._replace(dtype=INT32)},
        {"x": X._replace(format=0)},
        {"x": X._replace(strides=(1, 2))},
        {"x": X._replace(strides=(1, 2), offset=1)},
        {"y": X},
        {"bias": [X], "items": []},
        {"items": [X, X]},
        {"dims": DIMS._replace(values=bytes(16))},
        {"dims": DIMS._replace(values=None)},
        {"rest": (2, 0.5, False, ())},
        {"rest": (1, 0.0, False, ())},
        {"rest": (1, -0.0, False, ())},
        {"rest": (1, 0.5, True, ())},
        {"rest": (1, 0.5, False, (0,))},
    ]
    runs = [probe.says("count", **each) for each in changes]
    assert len(set(runs)) == len(changes)
    assert [probe.says("count", **each) for each in changes] == runs


def test_the_cache_drops_what_was_used_least_recently(probe):
    def run_for(number):
        values = np.full(1 << 19, number).tobytes()  # 4 MiB
        return probe.says("count", dims=Tensor(INT64, (1 << 19,), values=values))

    kept, dropped = run_for(0), run_for(1)
    for number in range(2, 10):
        run_for(number)
        assert run_for(0) == kept
    assert run_for(1) != dropped


def test_threads_share_one_run_and_keep_their_own_failures(probe):
    def work(number):
        with pytest.raises(AclError, match="overflowed its stack" if number % 2 else "such axis"):
            probe.tile("recurse" if number % 2 else "throw")
        return [probe.says("count", x=Tensor(FLOAT, (size, 77))) for size in range(50)]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(work, range(4))
    assert len(set(first)) == 50
    assert others == [first] * 3


def place_of(mode):
    before = SOURCE.read_text().partition(f'== "{mode}"')[0]
    return f"probes.cpp:{len(before.splitlines())}"


FAILURES = {
    "log": r"returned GRAPH_FAILED.*\[WARNING\] probes.cpp:\d+.*rank 2.*\[ERROR\].*100% . wrong",
    "flood": r"returned GRAPH_PARAM_INVALID.*warning 0.*the cause.*and \d+ more lines",
    "throw": "threw an exception: no such axis",
    "throw int": "threw something that is not a std::exception",
    "null": f"crashed at {place_of('null')}: it used a null pointer",
    "abort": f"crashed at {place_of('abort')}: it called abort",
    "recurse": "crashed at .*: it overflowed its stack",
    "wild call": "crashed.*: it used a null pointer",
    "device values": "crashed at .*: it read the values of the input x, .* ValueDepend",
    "past values": "crashed at .*: it read past the end of the 16 bytes of the input dims",
}
if platform.machine() == "x86_64":
    FAILURES["divide"] = f"crashed at {place_of('divide')}: .* divided by zero"
TILING_FAILURES = {
    "save short": "the buffer has 16 bytes, but the tiling data has 112",
    "save nested": "SaveToBuffer of Inner copies nothing on CANN",
    "write past": "it used byte 65536 of the tiling data, whose capacity is 65536",
    "past struct": "wrote byte 280 of the tiling data, whose size is 256 bytes",
    "size past": "set the size of its data to 65537 bytes",
    "huge struct": "it added 1048576 bytes to 0 of tiling data",
    "workspaces": "it asked for 21 workspaces",
    "lost workspace": r"workspace 1, but its last call was GetWorkspaceSizes\(1\)",
    "no platform": "PlatformAscendC was made from a null pointer",
    "unknown figure": r"\[AICoreSpec\] cube_freq.* missing from pyacl_gather",
}


@pytest.mark.parametrize(("mode", "text"), (FAILURES | TILING_FAILURES).items())
def test_a_failed_tiling_is_named(probe, mode, text):
    with pytest.raises(AclError, match=f"(?s)the tiling function of Probe .*{text}") as caught:
        probe.tile(mode)
    assert caught.value.code == 561002
    assert len(caught.value.text) < 4000


@pytest.mark.parametrize("mode", ["log", "throw", "null", "device values"])
def test_a_failed_inference_is_named(probe, mode):
    text = f"(?s)the InferShape function of Probe {FAILURES[mode]}"
    with pytest.raises(AclError, match=text) as caught:
        probe.infer(mode)
    assert caught.value.code == 561001


def test_calls_that_do_not_fit_are_refused(probe):
    with pytest.raises(AclError, match="the input x has 26 dimensions"):
        probe.tile("nothing", x=Tensor(FLOAT, (1,) * 26))
    with pytest.raises(AclError, match="'Pentium' is not a chip"):
        probe.tile("nothing", soc="Pentium")
    with pytest.raises(AclError, match="cannot load an operator's host library"):
        host.tiling_classes(SOURCE)


def test_an_error_that_is_logged_on_the_way_to_success_is_shown(probe, capfd):
    probe.tile("grumble")
    assert re.search("(?s)Probe succeeded, but logged.*odd, but fine", capfd.readouterr().err)


def in_a_child(library, code, **options):
    start = (
        f"sys.path.insert(0, {str(SOURCE.parents[1])!r})\n"
        "from test_contexts import *\n"
        f"probe = Operator(Path({str(library)!r}), 'Probe')\n"
    )
    return run_python(start + code, **options)


@pytest.mark.parametrize(
    ("mode", "status", "text"),
    [("exit", 3, "called exit"), ("free twice", -6, "crashed.*the heap is damaged")],
)
def test_what_must_end_the_process_says_so(probe, mode, status, text):
    result = in_a_child(probe.library, f"probe.tile({mode!r})", status=status)
    assert re.search(f"the tiling function of Probe {text}", result.stderr)


def test_a_crash_in_a_static_initialiser_says_so(page_library):
    result = in_a_child(page_library, "", status=-11, CRASH_ON_LOAD="1")
    assert f"the code that runs as {page_library} is loaded crashed" in result.stderr


def test_a_crash_in_printf_leaves_stdout_to_other_threads(probe):
    code = (
        "import ctypes\n"
        "pytest.raises(AclError, probe.tile, 'printf')\n"
        "ThreadPoolExecutor().submit(ctypes.CDLL(None).puts, b'still here').result()\n"
        "probe.tile('grumble')"
    )
    result = in_a_child(probe.library, code, ASCEND_SLOG_PRINT_TO_STDOUT="1")
    assert re.search(r"still here\n\[ERROR\] probes.cpp.*odd, but fine", result.stdout)
