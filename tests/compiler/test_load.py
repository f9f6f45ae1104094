"""Launchers of a library that is built already."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather._launch import declarations
from pyacl_gather._launch.convention import words_for
from pyacl_gather._launch.types import Field
from pyacl_gather.compiler import build_library

TYPES = """
#define COUNT (2 + 1)
typedef const float* Input;
enum Kind { kFirst, kSecond };
struct Mixed { float a; int32_t b; double c; };
typedef struct { float x, y, z; } Floats;
struct Large { int8_t tag; int64_t values[COUNT]; Input source; };
"""
MANY = """int many(double* out, int8_t a, float b, Mixed c, uint64_t d, Floats e, Large f, Kind g,
    short h, Mixed i, double j, Floats k, float l, Floats m, bool n, int o, float p, long q,
    aclrtStream stream)"""
VALUES = "a b c.a c.b c.c d e.x e.z f.tag f.values[2] g h i.b i.c j k.y l m.x m.z n o p q"

SOURCE = f"""
#include "acl/acl.h"
{TYPES}
__global__ void twice(const float* x, float* y) {{ y[threadIdx.x] = 2 * x[threadIdx.x]; }}

extern "C" {{
void launch(void* stream, const float* x, float* y, uint32_t n) {{
  twice<<<1, n, 0, stream>>>(x, y);
}}
int launch_then_fail(const float* x, float* y, aclrtStream queue) {{
  twice<<<1, 1, 0, queue>>>(x, y);
  return 100000;
}}
int64_t negate(int32_t value) {{ return -value; }}
{MANY} {{
  const double seen[] = {{ {", ".join(f"double({each})" for each in VALUES.split())} }};
  (void)stream;
  return aclrtMemcpy(out, sizeof seen, seen, sizeof seen, ACL_MEMCPY_HOST_TO_DEVICE);
}}
}}
"""
DECLARATIONS = f"""
#include <stdint.h>
{TYPES}
#ifdef __cplusplus
extern "C" {{  // As a header would have it.
#endif
void launch(void* stream, Input x, __gm__ float* y, uint32_t n);
int launch_then_fail(const float* x, float* y, aclrtStream queue);
int64_t negate(int32_t);
{MANY};
}}
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    source = tmp_path_factory.mktemp("load") / "launchers.asc"
    source.write_text(SOURCE)
    with pg.init():
        return build_library(source)


@pytest.fixture
def library(path, runtime):
    return pg.load(path, DECLARATIONS)


def floats(*values):
    return pg.asarray(np.array(values, "f4"))


@pytest.mark.dav_3510
@pytest.mark.emulator
def test_the_launch_is_queued_on_its_stream_and_keeps_its_arrays(library, stream):
    for given in (stream, SimpleNamespace(npu_stream=stream.handle)):
        y = floats(0, 0)
        with pg.emulator.paused(stream):
            library.launch(given, floats(1, 2), y, 2)
            assert not stream.query()
            floats(-1, -1)  # Would take the place of a block freed too early.
        assert_array_equal(y.numpy(), [2, 4])


@pytest.mark.dav_3510
def test_arguments_go_by_name_and_the_stream_may_be_left_out(library):
    y = floats(0)
    library.launch(n=1, y=y, x=floats(4))
    assert (y.numpy(), library.negate(7)) == (8, -7)


@pytest.mark.dav_3510
def test_registers_and_the_stack_are_filled_as_c_does(library):
    out = pg.zeros(len(VALUES.split()), "f8")
    large = {"tag": -9, "values": [0, 0, 10], "source": None}
    first = (-1, 2, (3, -4, 5), 2**40, (7, 0, 8), large, 1, -12, (0, 13, 14))
    library.many(out, *first, 15, (0, 16, 0), 17, (18, 0, 19), True, -21, 22, -23)
    expected = [-1, 2, 3, -4, 5, 2**40, 7, 8, -9, 10, 1, -12, *range(13, 20), 1, -21, 22, -23]
    assert_array_equal(out.numpy(), expected)


@pytest.mark.dav_3510
def test_a_refused_launch_raises_once(library):
    y = floats(3)
    with pytest.raises(pg.AclError, match=r"(?s)launch failed with.*5000"):
        library.launch(None, y, y, 5000)
    library.launch(None, y, y, 1)
    assert y.numpy() == 6


@pytest.mark.dav_3510
@pytest.mark.emulator
def test_a_failed_launcher_still_keeps_what_it_queued(library, stream):
    y = floats(0)
    with pg.emulator.paused(stream):
        with pytest.raises(pg.InvalidArgumentError, match="launch_then_fail failed with 100000"):
            library.launch_then_fail(floats(4), y, stream=stream)
        floats(-1)
    assert y.numpy() == 8


@pytest.mark.dav_3510
def test_wrong_calls(library):
    y = floats(0)
    for call, message in [
        (lambda: library.launch(None, pg.zeros(1, "i4"), y, 1), "launch: x is an array of int32"),
        (lambda: library.launch(None, y, y, -1), "n is -1"),
        (lambda: library.launch(None, y, y), "n missing"),
        (lambda: library.launch(None, y, y, 1, 2), "but got 5"),
        (lambda: library.launch(None, y, y, 1, x=y), "x=, which is unknown or given twice"),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            call()
    with pytest.raises(AttributeError, match="the library has launch, "):
        library.lunch()
    library.close()
    with pytest.raises(pg.ClosedError):
        library.negate(1)


@pytest.mark.dav_3510
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("void absent(void);", "has no function absent"),
        ("void launch(Unknown* x);", "cannot be read at `void launch"),
        ("void launch(half x);", "launch has half by value"),
        ("struct S; void launch(struct S s);", "fields are not declared"),
        ("void launch(int x, ...);", "without a known type"),
        ("float launch(void);", "neither void nor an integer"),
        ("#pragma pack(1)\nstruct S { char a; int b; }; void launch(S s);", "alignments"),
        ("", "no function"),
    ],
)
def test_wrong_declarations(path, runtime, text, message):
    with pytest.raises(pg.InvalidArgumentError, match=re.escape(message)):
        pg.load(path, text)


def test_a_file_that_is_no_library(runtime):
    with pytest.raises(pg.ToolkitError, match="did not load"):
        pg.load(__file__, "void f(void);")


def test_a_rebuilt_library_is_loaded_afresh(runtime, tmp_path):
    source, path = tmp_path / "value.c", tmp_path / "libvalue.so"
    for value in (1, 2):
        source.write_text(f"int value(void) {{ return {value}; }}")
        path.unlink(missing_ok=True)
        path.write_bytes(build_library(source).read_bytes())
        assert pg.load(path, "int value(void)").value() == value


@pytest.mark.dav_3510
@pytest.mark.parametrize("soc", ["Ascend910B1"])
def test_code_for_another_architecture_is_refused(library):
    with pytest.raises(pg.AclError, match=r"(?s)(?=.*3510)(?=.*2201)"):
        library.launch(None, floats(1), floats(1), 1)


def test_aarch64_passes_float_structs_by_member_and_large_ones_by_address(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    text = f"{TYPES} void f(Floats a, Large b, Floats c, Mixed d, Floats e, float f);"
    parameters = declarations.parse(text)["f"].parameters
    words = words_for(Field(name, 100 * i, each) for i, (name, each) in enumerate(parameters, 1))
    offsets = [word.offset for word in words]
    assert offsets[:6] == [100, 104, 108, 300, 304, 308]
    assert words[8:11] == [(200, True), (400, False), (408, False)]
    # `e` does not fit the two float registers that are left, and `f` may not use them either.
    assert offsets[16:] == [500, 508, 600]


def test_declarations_need_a_compiler_only_for_macros_and_conditions(monkeypatch):
    header = "\ufeff#ifndef H\r\n#define H\r\n#define T \\ \r\n int64_t\r\nT f(T n);\r\n#endif"
    assert declarations.parse(header)["f"].result.dtype == np.int64
    with pytest.raises(pg.InvalidArgumentError, match="cannot be preprocessed"):
        declarations.parse("#if 0\nint f();")
    monkeypatch.setenv("CXX", "/no/compiler")
    plain = "\ufeff#pragma once\r\n#include <stdint.h>\r\nint64_t f(GM_ADDR x);"
    assert declarations.parse(plain)["f"].result.dtype == np.int64
