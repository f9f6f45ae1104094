"""``pyacl-gather lint``: its options, output and statuses, and the project's own kernels."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support import ROOT, run_cli, run_python

from pyacl_gather._lint.findings import REMEDIES
from pyacl_gather._lint.launches import as_cxx
from pyacl_gather.cli import main

HELPER = "#pragma once\n\nQUALIFIER inline int helper() { return 1; }\n"
KERNEL = """
#include "helper.h"
__global__ __vector__ void kernel(__gm__ int* out) { *out = helper(); }
"""


@pytest.fixture
def lint(tmp_path, monkeypatch, capsys):
    """Writes files, whose names have _ for the dot, and returns the status and the lines."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **files):
        for name, text in files.items():
            Path(name.replace("_", ".")).write_text(text)
        try:
            status = main(["lint", *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr()).splitlines()

    return run


def test_finding_in_a_shared_header_is_printed_once_like_a_compilers(lint, tmp_path):
    (tmp_path / "my include").mkdir()
    (tmp_path / "my include" / "helper.h").write_text(HELPER)
    files = {"a_asc": KERNEL, "b_asc": KERNEL}
    assert lint("a.asc", "-I", "my include", "-DQUALIFIER=", "b.asc", **files) == (
        1,
        [
            "my include/helper.h:3:22: error: 'helper' is a host function, but device code in "
            "'kernel' uses it. Mark it __aicore__ [missing-qualifier]"
        ],
    )
    assert lint("a.asc", "-Imy include", "-D", "QUALIFIER=__aicore__", "-O2") == (0, [])


def test_architecture_and_style_choose_what_is_read(lint):
    text = "#if __NPU_ARCH__ == 3510\n__global__ __aicore__ void k(float* x) {}\n#endif\n"
    assert lint("k.asc", "--npu-arch=dav-3510", k_asc=text)[0] == 1
    assert lint("k.asc", "--npu-arch", "dav-2201") == (0, [])
    assert lint("k.asc", "--npu-arch=dav-3510", "--enable-simt") == (0, [])


def test_ai_cpu_and_host_files_need_only_parse(lint):
    helper = "#include <stdint.h>\nstatic double half_of(int x) { return *new double(x * 0.5); }\n"
    tiler = "template <class T> __global__ __aicpu__ uint32_t tile(T* p)"
    files = {
        "t_aicpu": f"{helper}{tiler} {{ return half_of(*p); }}",
        "k_asc": f"""{tiler};
            template extern __global__ __aicpu__ uint32_t tile<int>(int*);
            void host(int n) {{ tile<<<1, nullptr, nullptr>>>(&n, sizeof n); }}""",
        "m_cpp": f'#include "acl/acl.h"\n{helper}',
        "m_c": '#include "acl/acl.h"\nint main(void) { int new = 0; return new; }',
    }
    assert lint("t.aicpu", "k.asc", "m.cpp", "m.c", **files) == (0, [])


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("k.asc", "\n__global__ void k(int* x) { x[0] = }", "k.asc:2:36"),
        ("k.asc", '#include "absent.h"', "k.asc:1:10"),
        ("k.asc", "__global__ void k() {}\nvoid f() { k<<<absent, 1>>>(); }", "k.asc:2:"),
        ("k.asc", "__global__ void k() {}\nvoid f() { k<<<1, 1>>>(1); }", "k.asc:2:12"),
        ("k.asc", "__global__ void k() {}\nvoid f() { k<<<1, 1>>(); }", "k.asc:2:"),
        ("k.asc", "#include <utility>\nstd::pair<void, int> x;", "k.asc:2:22"),
        ("k.aicpu", "int f() {", "k.aicpu:1:"),
        ("k.cpp", "\0\1\2 garbage", "k.cpp:1:"),
    ],
)
def test_file_that_does_not_parse_is_not_clean(lint, name, text, place):
    status, lines = lint(name, "--npu-arch=dav-3510", **{name: text})
    assert status == 1
    assert lines[0].startswith(place)
    assert lines[0].endswith("[syntax]")


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ((), "FILE"),
        (("absent.asc",), "absent.asc does not exist"),
        (("k.h",), "a header is read with its includer"),
        (("k.asc", "--npu-arch=dav-1"), "dav-2201"),
        (("k.asc", "--npu-arch=dav-2201", "--enable-simt"), "needs dav-3510"),
        (("k.asc", "--fast"), "--fast"),
        (("k.asc", "-I"), "-I"),
        (("k.asc", "-D", ""), "-D"),
    ],
)
def test_users_mistake_gives_one_line_and_status_2(lint, arguments, text):
    status, (line,) = lint(*arguments, k_asc="", k_h="")
    assert status == 2
    assert text in line


def test_status_1_is_only_for_findings(lint, monkeypatch):
    name = os.fsdecode(b"\xff.asc")
    status, (line,) = lint(name, **{name: KERNEL})
    assert status == 2
    assert "in UTF-8" in line
    monkeypatch.setenv("CXX", "absent")
    assert "set CXX" in run_cli("lint", name, status=2, cwd=".").stderr


def test_errors_show_qualifiers_as_they_were_written(lint):
    _, lines = lint("k.asc", k_asc="void f(__gm__ int* a, __ubuf__ int* b) { a * b; }")
    assert re.search("'int . __gm__'.* and 'int . __ubuf__'", lines[0])


def test_long_expression_is_checked(lint):
    text = f"__global__ __vector__ void k(__gm__ float* x) {{ *x = {'x[1] + ' * 600}0.5; }}"
    assert lint("k.asc", k_asc=text)[1][0].endswith("[double]")


def test_missing_libclang_names_the_extra(tmp_path):
    (tmp_path / "k.asc").touch()
    code = """
        sys.modules["clang"] = None
        from pyacl_gather.cli import main
        main(["lint", "k.asc"])
    """
    assert "pip install libclang" in run_python(code, status=2, cwd=tmp_path).stderr


@pytest.mark.dav_3510
@pytest.mark.skipif(not shutil.which("clang++"), reason="needs clang++")
def test_clangs_headers_serve_too():
    run_cli("lint", ROOT / "examples" / "kernels" / "squares.asc", CXX="clang++")


def test_launches_become_calls_on_the_same_lines():
    text = 'f<A<B<int>>><<<n >> 1, // x\n g<T>>>>(a,\n b); "<<<1>>>" operator<<<T>(x); /* <<< */'
    assert as_cxx(text) == (
        "f<A<B<int>>>" + " " * 15 + "\n" + " " * 8 + "(a,\n b), pyacl_slots(n >> 1,   g<T>); "
        '"<<<1>>>" operator<<<T>(x); /* <<< */'
    )


# `make lint` covers the shipped kernels and the examples.
def test_dialects_kernels_break_only_the_rule_that_they_mean_to(lint):
    _, (line,) = lint("--npu-arch=dav-3510", *sorted((ROOT / "tests" / "dialect").glob("*.asc")))
    assert "asc_copy_gm2ub takes a __ubuf__ pointer here" in line


def test_documented_example_prints_the_documented_findings(lint):
    page = (ROOT / "docs/reference/lint.md").read_text()
    source, output = re.findall(r"```(?:cpp|text)\n(.*?)```", page, re.DOTALL)
    assert lint("kernel.asc", kernel_asc=source) == (1, output.splitlines())
    assert set(re.findall(r"`([a-z0-9-]+)`", page)) >= set(REMEDIES)
