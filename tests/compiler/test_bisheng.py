"""The CANN path, with a fake bisheng that records its commands."""

import re

import pytest
from fake_bisheng import A2, A5, Cann
from support import ROOT, run, run_cli

SIMT = "__global__ void k(int* x, int by) { x[threadIdx.x] = by; }"
SIMD = '#include "kernel_operator.h"\n__global__ __vector__ void k(__gm__ int* x) {}'
C_API = '#include "c_api/asc_simd.h"\n__global__ __vector__ void k(__gm__ int* x) {}'
HYBRID = f"{SIMD}\n__simt_vf__ inline void f() {{}}"
LIST_HEADERS = "-MD -MT object -MF headers.d"


@pytest.fixture
def cann(tmp_path):
    return Cann(tmp_path)


@pytest.mark.parametrize(
    ("soc", "sources", "styles"),
    [
        (A5, [SIMT, SIMD, C_API, HYBRID], ["dav-3510 --enable-simt", *["dav-3510"] * 3]),
        (A2, [SIMD, C_API], ["dav-2201"] * 2),
    ],
)
def test_one_command_for_each_style_and_chip(cann, soc, sources, styles):
    code = f"""
        for text in {sources!r} * 2:
            open("k.asc", "w").write(text)
            pg.compiler.build_library("k.asc", defines=dict(N=4), include_dirs=["inc"])
    """
    cann.python(code, soc, PRETEND=1)
    assert cann.commands() == [
        f"-shared -fPIC k.asc -o kernels.so --npu-arch={style} -std=c++17 -I. -O2 -DN=4 -I./inc "
        f"{LIST_HEADERS} -Wl,--trace"
        for style in styles
    ]


@pytest.mark.emulator
def test_the_compiler_starts_once_queued_copies_have_passed_and_takes_no_fault(cann):
    code = f"""
        x, y, stream, seen = pg.zeros(2**23), pg.zeros(2**23), pg.Stream(), []
        sys.addaudithook(lambda name, _: name == "subprocess.Popen" and seen.append(stream.query()))
        open("k.asc", "w").write({SIMT!r})
        pg.gather(x, 0, pg.asarray([2**30]), stream=stream)
        for _ in range(100):
            x.copy_to(y, stream=stream)
        pg.compiler.build_library("k.asc")
        try:
            stream.synchronize()
        except pg.AclError as error:
            print(seen, error.code)
    """
    assert cann.python(code, PRETEND=1).stdout == "[True, True] 507035\n"  # Preprocessor, bisheng.


def test_an_error_of_cann_8s_compiler_names_the_release_that_is_needed(tmp_path):
    cann = Cann(tmp_path, "8.1")
    cann.bisheng.write_text("#!/bin/sh\necho unknown argument; exit 1")
    code = f"""
        try:
            pg.compile_source({SIMD!r})
        except pg.CompileError as error:
            print(error)
    """
    printed = cann.python(code, A2).stdout
    assert re.search(r"unknown argument\s+Kernels need CANN 9.0 or later, and this is 8.1", printed)


def test_ai_cpu_code_is_compiled_apart_and_linked(cann):
    (cann.folder / "t.aicpu").write_text("__global__ __aicpu__ uint32_t t(void*) { return 0; }")
    (cann.folder / "k.asc").write_text(SIMD)
    (cann.install.lib64 / "libtiling_api.a").touch()
    cann.python("pg.compiler.build_library('t.aicpu', 'k.asc', debug=True)", A2, PRETEND=1)
    cross = "$A/toolkit/toolchain/hcc"
    headers = f"{cross}/aarch64-target-linux-gnu/include"
    assert cann.commands() == [
        "-c -fPIC -x aicpu t.aicpu -o 0-t.o -I$A/asc/include/aicpu_api "
        "--cce-aicpu-L$A/lib64/device/lib64 --cce-aicpu-laicpu_api -std=c++17 "
        f"-D_GLIBCXX_USE_CXX11_ABI=0 --cce-aicpu-toolkit-path={cross}/bin "
        f"--cce-aicpu-sysroot={cross}/sysroot -isystem {headers} -isystem {headers}/c++/7.3.0 "
        f"-isystem {headers}/c++/7.3.0/aarch64-target-linux-gnu "
        f"-isystem {headers}/c++/7.3.0/backward -I. -O0 -g {LIST_HEADERS}",
        f"-c -fPIC k.asc -o 1-k.o --npu-arch=dav-2201 -std=c++17 -I. -O0 -g {LIST_HEADERS}",
        "-shared -fPIC 0-t.o 1-k.o -o kernels.so -ltiling_api -Wl,--trace",
    ]


def test_a_kernel_runs_through_launchers_that_use_nothing_of_the_emulator(cann):
    code = f"""
        x = pg.zeros(2, "i4")
        pg.compile_source({SIMT!r}).kernel("k")(x, 7, blocks=1, threads=2)
        print(pg.backend().name, x.numpy())
    """
    assert cann.python(code).stdout == "cann [7 7]\n"
    [(_, [text])] = cann.calls()
    generated = re.sub(r"#line .*|//.*", "", text.replace(SIMT, ""))
    assert re.search(r'extern "C"[^;]*\bpg_launch_0\(', generated)
    assert "k<<<pg_blocks, pg_threads, pg_shape[6], pg_stream>>>(*pg_0, *pg_1);" in generated
    assert not re.search(r"(?i)#include|pyacl|emu|__NPU_ARCH__|std::", generated)


def test_bishengs_diagnostics_and_its_absence(cann):
    cann.bisheng.write_text("#!/bin/sh\necho 'k.asc:3:1: error: no such API' >&2; exit 1")
    code = f"""
        import os, pytest
        with pytest.raises(pg.CompileError, match="no such API") as caught:
            pg.compile_source({SIMT!r})
        assert caught.value.line == 3
        os.unlink({str(cann.bisheng)!r})
        with pytest.raises(pg.ToolkitError, match="ccec_compiler/bin/bisheng"):
            pg.compile_source({SIMT!r})
    """
    cann.python(code)


def test_cc_gives_bisheng_the_users_own_file(cann):
    (cann.folder / "k.asc").write_text(SIMT)
    variables = cann.install.environment(PRETEND=1)
    run_cli("cc", "k.asc", "--npu-arch=dav-3510", "-o", "k", cwd=cann.folder, **variables)
    [command] = cann.commands()
    assert command.startswith("k.asc -o k --npu-arch=dav-3510 --enable-simt -std=c++17 -O2 -L$A/")


def test_cc_links_objects_with_the_kernel_runtime(cann):
    (cann.folder / "runtime.c").write_text("int register_kernels(void) { return 42; }")
    (cann.folder / "k.c").write_text(
        "int register_kernels(void); int main(void) { return register_kernels(); }"
    )
    variables = cann.install.environment()
    # A linker takes an object under an archive's name too.
    runtime = cann.install.lib64 / "libascendc_runtime.a"
    for arguments in (["-c", "runtime.c", runtime], ["-c", "k.c", "k.o"], ["k.o", "k"]):
        run_cli("cc", *arguments[:-1], "-o", arguments[-1], cwd=cann.folder, **variables)
    run([cann.folder / "k"], status=42)


@pytest.mark.dav_3510
def test_cc_builds_a_program_for_the_emulator(tmp_path):
    program = tmp_path / "squares"
    run_cli("cc", ROOT / "examples/kernels/squares.asc", "-lascendcl", "-lruntime", "-o", program)
    assert run([program]).stdout.split() == [str(i * i) for i in range(8)]
    refusal = run([program], status=1, PYACL_GATHER_SOC=A2).stderr
    assert "3510" in refusal
    assert "2201" in refusal


@pytest.mark.emulator
def test_cc_links_ai_cpu_kernels_from_objects(tmp_path):
    (tmp_path / "t.aicpu").write_text(
        "__global__ __aicpu__ uint32_t t(void* p) { return *(int*)p; }"
    )
    (tmp_path / "main.asc").write_text("""
        #include "acl/acl.h"
        extern __global__ __aicpu__ uint32_t t(void*);
        int main() {
          int status = 1;
          aclrtStream stream;
          aclInit(nullptr), aclrtSetDevice(0), aclrtCreateStream(&stream);
          t<<<1, nullptr, stream>>>(&status, sizeof status);
          return aclrtSynchronizeStream(stream) == 507018 ? 42 : 0;
        }""")
    run_cli("cc", "-c", "t.aicpu", "-o", "t.o", cwd=tmp_path)
    run_cli("cc", "main.asc", "t.o", "--npu-arch", "dav-2201", "-o", "main", cwd=tmp_path)
    run([tmp_path / "main"], status=42, PYACL_GATHER_SOC=A2)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--npu-arch=dav-1"], 2, "dav-2201"),
        (["--npu-arch=dav-2201", "--enable-simt"], 2, "needs dav-3510"),
        ([], 1, "k.asc:2"),
    ],
)
def test_cc_refuses(tmp_path, options, status, message):
    (tmp_path / "k.asc").write_text("\n#error no")
    assert (
        message in run_cli("cc", "k.asc", *options, "-o", "k", cwd=tmp_path, status=status).stderr
    )
