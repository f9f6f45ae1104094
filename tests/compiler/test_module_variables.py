"""Kernels in two libraries of a module must not seem to share a ``__gm__`` variable."""

import pytest

import pyacl_gather as pg
from pyacl_gather._ascendc.lexer import tokenize
from pyacl_gather.compiler.variables import _used_by

SOURCE = """
__gm__ int kept;
__gm__ int table[2] = {10, 20};
__aicore__ inline void keep(int value) { kept = value; }
__global__ __vector__ void put(int value) { keep(value + table[0]); }
__global__ __vector__ void get(__gm__ int* out) { *out = kept; }
template <int N> __global__ __vector__ void get_late(__gm__ int* out) { *out = kept; }
template <int N> __global__ __vector__ void look_up(__gm__ int* out) { *out = table[N]; }
"""


def test_a_template_that_would_miss_a_write_is_refused(runtime):
    module, out = pg.compile_source(SOURCE), pg.zeros(2, "i4")
    module.kernel("put")(5, blocks=1)
    module.kernel("get")(out, blocks=1)
    module.kernel("look_up<1>")(out[1:], blocks=1)
    assert list(out.numpy()) == [15, 20]
    with pytest.raises(pg.UnsupportedError, match=r"get_late<0> and put .* Pass kept as an array"):
        module.kernel("get_late<0>")


@pytest.mark.parametrize(
    ("body", "used"),
    [
        ("x = a[i[0]] + s.f * n; if (n == 1 || n <= 2) {}", {"a": False, "s": False, "n": False}),
        ("a[1] += 2; s.f = 1; n++;", {"a": True, "s": True, "n": True}),
        ("add(a + 1); s.set(); add(&n, 1);", {"a": True, "s": True, "n": True}),
        ("Worker().run(); x.a = fixed[0];", {"n": True}),
    ],
)
def test_what_counts_as_a_write(body, used):
    text = f"""
        namespace space {{ __gm__ int n = 0, a[2]; }}
        __attribute__((aligned(32))) __gm__ S s;
        const __gm__ int fixed[1] = {{1}};
        struct Worker {{ __gm__ int* x; void run(); }};
        void Worker::run() {{ --n; }}
        __global__ __launch_bounds__(8) void other() {{ a[0] = 1; }}
        template <class T> __global__ __launch_bounds__(8) void k(__gm__ T* x) {{ {body} }}
    """
    assert _used_by(tokenize(text), "k") == used
