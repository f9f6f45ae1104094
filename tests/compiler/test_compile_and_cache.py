"""Sources as users have them, diagnostics, and the cache."""

import os
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import run, run_python

import pyacl_gather as pg
from pyacl_gather._toolchain import kernel_compiler
from pyacl_gather.compiler import build_library

pytestmark = pytest.mark.usefixtures("runtime")

KERNEL = "__global__ __vector__ void put(__gm__ int* out) { *out = VALUE; }\n"


def result_of(module, name="put"):
    out = pg.zeros(1, "i4")
    module.kernel(name)(out, blocks=1)
    return out.numpy().item()


class Host:
    """A host source, which is quick to build, and a compiler that counts its links."""

    def __init__(self, folder):
        self.folder, self.source, self.log = folder, folder / "host.cpp", folder / "links"
        self.source.write_text('#include "value.h"\nextern "C" int value() { return VALUE + X; }')
        (folder / "value.h").write_text("#define VALUE 10")
        self.log.touch()
        self.compiler = folder / "compiler"
        self.compiler.write_text(
            f'#!/bin/sh\ncase "$*" in *-shared*) echo >> {shlex.quote(str(self.log))}\n'
            '[ "$DIE" ] && kill -9 $PPID && exit;; esac\n'
            f'exec {os.environ.get("CXX") or "c++"} "$@"\n'
        )
        self.compiler.chmod(0o755)

    def value(self, x=1):
        return pg.load(build_library(self.source, defines={"X": x}), "int value(void);").value()

    def build_elsewhere(self, **options):
        code = f"print(pg.compiler.build_library({str(self.source)!r}, defines=dict(X=1)))"
        return run_python(code, **options).stdout

    @property
    def builds(self):
        return len(self.log.read_text())


@pytest.fixture
def host(tmp_path, monkeypatch):
    made = Host(tmp_path)
    monkeypatch.setenv("CXX", str(made.compiler))
    monkeypatch.setenv("PYACL_GATHER_CACHE", str(tmp_path / "cache"))
    return made


def test_a_source_as_a_windows_editor_saves_it(tmp_path):
    folder = tmp_path / '算子 "a" b'
    folder.mkdir()
    (folder / "值.h").write_bytes("\ufeff#define VALUE 7 // 值\r\n".encode())
    # In GBK the comment's last character ends in a backslash.
    text = f'#include "值.h"\n// 運算乗\n{KERNEL}'.replace("\n", "\r\n")
    (folder / "核 k.asc").write_bytes(text.encode("gbk"))
    module = pg.compile(folder / "核 k.asc")
    assert result_of(module) == 7
    with pytest.raises(pg.InvalidArgumentError, match="takes no threads="):
        module.kernel("put")(None, blocks=1, threads=1)


def test_an_error_points_at_the_users_line(tmp_path):
    path = tmp_path / "my kernel.asc"
    path.write_bytes(f"\ufeff// one\r\n\r\n{KERNEL}".encode())
    with pytest.raises(pg.CompileError, match=r"my kernel.asc:3:.*VALUE") as caught:
        pg.compile(path)
    assert (caught.value.file, caught.value.line) == (str(path), 3)
    assert "pg_" not in str(caught.value)


@pytest.mark.parametrize("compiler", list(filter(shutil.which, ["g++", "clang++"])))
def test_an_error_in_the_toolkit_points_at_the_users_call(tmp_path, monkeypatch, compiler):
    monkeypatch.setenv("CXX", compiler)
    (path := tmp_path / "k.asc").write_text("""#include "kernel_operator.h"
        template <class T> __aicore__ void f(AscendC::LocalTensor<T> a) {
          AscendC::Exp(a, a, 8);
        }
        __global__ __vector__ void k() { f(AscendC::LocalTensor<int8_t>()); }""")
    with pytest.raises(pg.CompileError) as caught:
        pg.compile(path)
    assert (caught.value.file, caught.value.line) == (str(path), 3)
    assert str(caught.value).startswith(f"{path}:3: error: ")


@pytest.mark.parametrize(
    "content", ["// 乗\nint a;\n".encode("gbk"), "#pragma once\r\nint a;\r\n".encode("utf-16")]
)
def test_a_refused_header_is_named(tmp_path, content):
    (tmp_path / "k.h").write_bytes(content)
    (tmp_path / "k.asc").write_text('#include "k.h"')
    with pytest.raises(pg.CompileError, match="encoding") as caught:
        pg.compile(tmp_path / "k.asc")
    assert caught.value.file == str(tmp_path / "k.h")


def test_a_kernels_name_may_have_any_letters():
    module = pg.compile_source(KERNEL.replace("put", "填充"), defines={"VALUE": 7})
    assert result_of(module, "填充") == 7


def test_fields_come_from_bases_and_nameless_members_once_each():
    module = pg.compile_source("""
        struct Other { int size; };
        template <class T> struct Base { T x; };
        struct Tiling : Base<int> { int size; struct { int inner; }; };
    """)
    assert module.struct("Tiling").names == ("x", "size", "inner")


def test_a_cache_hit_starts_no_program_and_misses_no_new_header(tmp_path):
    (path := tmp_path / "k.asc").write_text(
        f'#if __has_include("name.h")\n#include "name.h"\n#endif\n{KERNEL}'
    )
    code = f"""
        pg.init()
        started = []
        sys.addaudithook(lambda name, _: name == "subprocess.Popen" and started.append(name))
        print(*pg.compile({str(path)!r}, defines=dict(VALUE=1)).kernel_names, bool(started))
    """
    assert [run_python(code).stdout for _ in range(2)] == ["put True\n", "put False\n"]
    (tmp_path / "name.h").write_text("#define put renamed")
    assert pg.compile(path, defines={"VALUE": 1}).kernel_names == ("renamed",)


def test_a_change_of_our_own_rewriter_is_a_new_build(host, tmp_path, monkeypatch):
    package = Path(pg.__file__).parent
    for name in ("_ascendc", "_toolchain"):
        shutil.copytree(package / name, tmp_path / name)
    monkeypatch.setattr(kernel_compiler, "__file__", str(tmp_path / "_toolchain" / "any.py"))
    monkeypatch.setattr(kernel_compiler, "_own_code", kernel_compiler._own_code.__wrapped__)
    assert (host.value(), host.value(), host.builds) == (11, 11, 1)
    with (tmp_path / "_ascendc" / "rewrite" / "launches.py").open("a") as file:
        file.write("\n")
    assert (host.value(), host.builds) == (11, 2)


@pytest.mark.dav_3510
def test_styles_and_languages_share_a_module(tmp_path):
    files = {
        "simd.asc": KERNEL,
        "simt.asc": "__global__ void count(int* out) { out[threadIdx.x] = blockDim.x; }",
        "tiling.aicpu": "__global__ __aicpu__ uint32_t tile(void*) { return 0; }",
        "host.cpp": "int unused() { return VALUE; }",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    module = pg.compile(*(tmp_path / name for name in files), defines={"VALUE": "(2 + 3)"})
    out = pg.zeros(2, "i4")
    module.kernel("count")(out, blocks=1, threads=2)
    assert (result_of(module), *out.numpy()) == (5, 2, 2)
    assert "tile" in module.kernel_names


def test_a_module_keeps_the_source_that_it_was_given(tmp_path):
    path, header = tmp_path / "k.asc", tmp_path / "k.h"
    header.write_text("")
    path.write_text(f'#include "k.h"\ntemplate <int VALUE> {KERNEL}')
    module = pg.compile(path)
    path.unlink()
    assert result_of(module, "put<4>") == 4
    header.write_text("// edited")
    with pytest.raises(pg.CompileError, match=r"k\.h has changed"):
        module.kernel("put<5>")


@pytest.mark.parametrize(
    ("soc", "options", "message"),
    [
        ("Ascend310P3", [], "Ascend310P3 is dav-2002, but kernels run on"),
        ("Ascend910B1", [], "SIMT code, which needs dav-3510.*dav-2201"),
        ("Ascend950PR_9579", ["--npu-arch=dav-2201"], "for dav-2201, but .* is dav-3510"),
    ],
)
def test_chips_that_cannot_run_it(options, message):
    with pytest.raises(pg.UnsupportedError, match=message):
        pg.compile_source("__global__ void k(int* x) { x[threadIdx.x] = 0; }", options=options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pg.compile(), "at least one"),
        (lambda: pg.compile("missing.asc"), "no file .*missing.asc"),
        (lambda: pg.compile(__file__), "must end in"),
        (lambda: pg.compile(KERNEL), "compile_source"),
        (lambda: pg.compile_source(b""), "text is b''"),
        (lambda: pg.compile_source("", "/../x"), "suffix is"),
        (lambda: pg.compile_source("", options="-O3"), "pass a list"),
        (lambda: pg.compile_source("", include_dirs="."), "pass a list"),
        (lambda: pg.compile_source("", defines={"A -o x": 1}), "no macro name"),
        (lambda: pg.compile_source("", defines={"A": "1\n2"}), "one line"),
    ],
)
def test_wrong_arguments(call, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        call()


def test_the_key_covers_what_changes_the_code(host, monkeypatch):
    assert (host.value(), host.value(), host.builds) == (11, 11, 1)
    assert (host.value(x=2), host.builds) == (12, 2)
    (host.folder / "value.h").write_text("#define VALUE 20")
    assert (host.value(), host.builds) == (21, 3)
    host.compiler.write_text(host.compiler.read_text() + "# a newer release\n")
    assert (host.value(), host.builds) == (21, 4)
    monkeypatch.setattr(pg, "__version__", "99")
    assert (host.value(), host.builds) == (21, 5)


@pytest.mark.parametrize(
    "more", ["", "__global__ void twin(int) {} __global__ void twin(float) {}"]
)
def test_a_cached_kernel_runs_no_compiler(host, monkeypatch, more):
    assert result_of(pg.compile_source(KERNEL + more, defines={"VALUE": 3})) == 3
    monkeypatch.delattr("subprocess.Popen")
    assert result_of(pg.compile_source(KERNEL + more, defines={"VALUE": 3})) == 3


@pytest.mark.parametrize("name", ["kernels.so", "manifest.json"])
def test_a_damaged_entry_is_built_again(host, name):
    damaged = build_library(host.source, defines={"X": 1}).with_name(name)
    damaged.write_bytes(damaged.read_bytes()[:20])
    assert (host.value(), host.builds) == (11, 2)


@pytest.mark.emulator
def test_processes_share_one_build_after_a_killed_one(host):
    host.build_elsewhere(DIE=1, status=-9)
    with ThreadPoolExecutor() as pool:
        paths = set(pool.map(lambda _: host.build_elsewhere(), range(3)))
    assert (len(paths), host.value(), host.builds) == (1, 11, 2)
    assert not list(host.folder.glob("cache/*/build-*"))


def test_a_cache_that_cannot_be_written_only_warns(host, monkeypatch):
    monkeypatch.setenv("PYACL_GATHER_CACHE", str(host.source / "below a file"))
    with pytest.warns(RuntimeWarning, match="PYACL_GATHER_CACHE"):
        assert host.value() == 11


@pytest.mark.dav_3510
@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_on_a_kernels_line(tmp_path):
    path = tmp_path / "stop.asc"
    path.write_text("__global__ void k(int seed) {\n  int twice = seed * 2;\n  (void)twice++;\n}\n")
    code = f"import pyacl_gather as pg; pg.compile({str(path)!r}, debug=True)"
    code += ".kernel('k')(21, blocks=1, threads=1); pg.Device().synchronize()"
    steps = ["set breakpoint pending on", "break stop.asc:3", "run", "print twice"]
    commands = [part for step in steps for part in ("-ex", step)]
    output = run(["gdb", "-nx", "-batch", *commands, "--args", sys.executable, "-c", code]).stdout
    assert "(void)twice++;" in output
    assert "$1 = 42" in output
