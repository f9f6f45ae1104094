"""``pyacl-gather cc``. It loads no toolkit, so it runs in this process."""

import shlex
import shutil
import subprocess
from pathlib import Path

import fake_cann
import pytest
from support import ROOT, run_python

from pyacl_gather.cli import main

EXAMPLE = ROOT / "examples/gather.cpp"
EXAMPLE_OUTPUT = "dim 0: [[1, 8], [4, 2]]\ndim 1: [[1, 3], [5, 4]]\n"

# `new` is a name only in C.
C_GATHER = r"""
#include <stdio.h>
#include <stdlib.h>

#include "acl/acl.h"
#include "aclnnop/aclnn_gather.h"

#define CHECK(call) if (call) exit(__LINE__)

static aclTensor* upload(const int32_t* values, int64_t count, void** new) {
  const size_t bytes = count * sizeof *values;
  CHECK(aclrtMalloc(new, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  CHECK(aclrtMemcpy(*new, bytes, values, bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return aclCreateTensor(&count, 1, ACL_INT32, NULL, 0, ACL_FORMAT_ND, &count, 1, *new);
}

int main(void) {
  int32_t values[] = {10, 20, 30}, positions[] = {2, 0}, result[] = {-1, -1};
  void *data[3], *workspace = NULL;
  uint64_t size;
  aclOpExecutor* executor;
  CHECK(aclInit(NULL));
  CHECK(aclrtSetDevice(0));
  aclTensor* self = upload(values, 3, &data[0]);
  aclTensor* index = upload(positions, 2, &data[1]);
  aclTensor* out = upload(result, 2, &data[2]);
  CHECK(aclnnGatherGetWorkspaceSize(self, 0, index, out, &size, &executor));
  CHECK(size && aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST));
  CHECK(aclnnGather(workspace, size, executor, NULL));
  CHECK(aclrtSynchronizeStream(NULL));
  CHECK(aclrtMemcpy(result, sizeof result, data[2], sizeof result, ACL_MEMCPY_DEVICE_TO_HOST));
  printf("%d %d\n", result[0], result[1]);
  CHECK(aclrtResetDevice(0));
  return aclFinalize();
}
"""
C_ANSWER = """
#include "acl/acl.h"
int answer(void) { int new = 34; return new + (int)aclDataTypeSize(ACL_INT64); }
"""
C_MAIN = '#include <stdio.h>\nint answer(void);\nint main(void) { printf("%d", answer()); }\n'
CXX_MAIN = """
#include <cstdio>
extern "C" int answer();
int main() { int* value = new int(answer()); std::printf("%d %ld", *value, __cplusplus); }
"""


@pytest.fixture(autouse=True)
def scratch_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYACL_GATHER_BACKEND", "emulator")
    monkeypatch.delenv("PYACL_GATHER_RELEASE", raising=False)


@pytest.fixture
def cann(release, monkeypatch, tmp_path):
    installed = fake_cann.install(release, tmp_path / "昇腾 a,b")
    monkeypatch.setenv("PYACL_GATHER_BACKEND", "auto")
    monkeypatch.setenv("ASCEND_HOME_PATH", str(installed.root))
    return installed


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def cc(*arguments, status=0):
    assert main(["cc", *map(str, arguments)]) == status


def execute(program, **variables):
    """Run from another folder, with nothing in the environment but `variables`."""
    command = [Path(program).absolute()]
    return subprocess.run(
        command, env=variables, cwd="/", capture_output=True, text=True, timeout=100, check=False
    )


def output_of(program):
    result = execute(program)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_example_gathers_along_both_axes():
    cc(EXAMPLE, "-Wall", "-Wextra", "-Werror", "-o", "gather")
    assert output_of("gather") == EXAMPLE_OUTPUT


def test_the_example_reports_a_failed_call():
    cc(EXAMPLE, "-o", "gather")
    result = execute("gather", PYACL_GATHER_DEVICES="0")
    assert result.returncode == 1
    assert result.stderr.startswith("aclInit(nullptr) failed with 500000")


@pytest.mark.parametrize("release", fake_cann.RELEASES)
def test_the_example_builds_against_cann(cann):
    cc(EXAMPLE, "-lascendcl", "-lnnopbase", "-lopapi", "-o", "gather")
    assert output_of("gather") == EXAMPLE_OUTPUT
    assert cann.gather_library.name.encode() in Path("gather").read_bytes()


@pytest.mark.parametrize("release", fake_cann.RELEASES)
def test_a_stub_folder_from_a_build_script_is_not_used_at_run_time(cann):
    cc(write("main.c", C_GATHER), "-L", cann.devlib, "-o", "main")
    assert output_of("main") == "30 10\n"


@pytest.mark.parametrize("release", ["8.1"])
def test_building_needs_no_driver(cann):
    shutil.rmtree(cann.prefix / "driver")
    cc(write("main.c", C_GATHER), "-o", "main")
    assert b"libascendcl.so" in Path("main").read_bytes()


@pytest.mark.parametrize("release", ["9"])
def test_a_broken_cann_is_not_replaced_by_the_emulator(cann, capfd):
    cann.runtime.unlink()
    cc(write("main.c", C_GATHER), "-o", "main", status=1)
    assert "has no runtime library" in capfd.readouterr().err


@pytest.mark.parametrize("libraries", ["", "-lascendcl -l nnopbase -lopapi_nn"])
def test_a_c_program_gathers(libraries):
    cc(write("main.c", C_GATHER), *libraries.split(), "-o", "main")
    assert output_of("main") == "30 10\n"


@pytest.mark.parametrize(
    ("options", "standard"), [("", 201703), ("-std=c++14", 201402), ("-std=c99", 201703)]
)
def test_c_and_cxx_files_each_keep_their_language_and_standard(options, standard, capfd):
    sources = [write("answer.c", C_ANSWER), write("main.cpp", CXX_MAIN)]
    cc(*sources, *options.split(), "-Werror", "-o", "main")
    assert output_of("main") == f"42 {standard}"
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("space", ["", " "], ids=["joined", "separate"])
def test_options_take_their_values_either_way(space):
    write("my headers/base.h", "#define BASE 100\n")
    write("my libs/answer.c", C_ANSWER)
    cc("-shared", "my libs/answer.c", "-o", "my libs/libanswer.so")
    write("main.c", '#include "base.h"\n' + C_MAIN.replace("answer())", "BASE + MORE + answer())"))

    cc(
        *shlex.split(
            "-I_'my headers' -D_MORE=7 main.c -L_'my libs' -l_answer -o_main".replace("_", space)
        )
    )

    assert output_of("main") == "149"


@pytest.mark.parametrize(("options", "expected"), [("-O0", False), ("-O2 -g", True)])
def test_optimisation_and_debug_options_reach_the_compiler(options, expected):
    source = (
        '#ifdef __OPTIMIZE__\nconst char* mark = "is optimised";\n#endif\nunsigned number = 1;\n'
    )
    cc("-c", write("part.c", source), *options.split(), "-o", "part.o")
    built = Path("part.o").read_bytes()
    # Lines are always kept, for the checker; only -g also describes types.
    assert (b"is optimised" in built, b"unsigned int" in built) == (expected, expected)


@pytest.mark.parametrize(("option", "part"), [("-c", "answer.o"), ("-shared", "lib/answer.so")])
def test_a_built_part_can_be_an_input(option, part):
    cc(option, write("lib/answer.c", C_ANSWER), "-o", part)
    cc(write("main.c", C_MAIN), part, "-o", "main")
    assert output_of("main") == "42"


@pytest.mark.emulator
def test_a_shared_library_uses_the_same_runtime_as_python(tmp_path):
    source = '#include "acl/acl.h"\nint wait_for(void* s) { return aclrtSynchronizeStream(s); }\n'
    cc("-shared", write("wait.c", source), "-o", "libwait.so")
    code = f"""
        import ctypes
        with pg.Device(0), pg.Stream() as stream:
            pg.emulator.fail_next("aclrtSynchronizeStream", 507899)
            wait_for = ctypes.CDLL({str(tmp_path / "libwait.so")!r}).wait_for
            print(wait_for(stream), wait_for(stream))
    """
    assert run_python(code).stdout == "507899 0\n"


@pytest.mark.parametrize("folder", ["a b", "a,b", "昇腾 程序", "a=b", "@a", "./-a"])
def test_paths_may_hold_unusual_characters(folder):
    cc("-shared", write(f"{folder}/answer.c", C_ANSWER), "-o", f"{folder}/libanswer.so")
    cc(write(f"{folder}/main.c", C_MAIN), f"-L{folder}", "-lanswer", f"-o{folder}/main")
    assert output_of(f"{folder}/main") == "42"


@pytest.mark.parametrize("others", [[], ["main.cpp"]], ids=["alone", "mixed"])
def test_a_compile_error_shows_the_compilers_text(others, capfd):
    write("main.cpp", CXX_MAIN)
    cc(write("bad.c", "\nint answer(void) { return nonsense; }\n"), *others, "-o", "main", status=1)
    error = capfd.readouterr().err
    assert "bad.c:2:" in error
    assert "bad.o" not in error
    assert not Path("main").exists()


def test_a_newer_function_does_not_link_for_8_1(monkeypatch, capfd):
    monkeypatch.setenv("PYACL_GATHER_RELEASE", "8.1")
    source = '#include "acl/acl.h"\nint main(void) { return aclFinalizeReference(0); }\n'
    cc(write("main.c", source), "-o", "main", status=1)
    assert "aclFinalizeReference" in capfd.readouterr().err


def test_cxx_may_name_a_command_with_options(monkeypatch, capfd):
    monkeypatch.setenv("CXX", shlex.join([*fake_cann.COMPILER, "-DSTATUS=7"]))
    cc(write("main.cpp", "int main() { return STATUS; }\n"), "--verbose", "-o", "main")
    assert execute("main").returncode == 7
    assert "-DSTATUS=7" in shlex.split(capfd.readouterr().err)


@pytest.mark.parametrize(("variable", "source"), [("CC", "main.c"), ("CXX", "main.cpp")])
def test_a_missing_compiler_is_named(variable, source, monkeypatch, capfd):
    monkeypatch.setenv(variable, "no-such-compiler")
    cc(write(source, ""), "-o", "main", status=1)
    assert f"(tried no-such-compiler). Install one, or set {variable}." in capfd.readouterr().err


def test_a_compiler_with_an_open_quote_is_named(monkeypatch, capfd):
    monkeypatch.setenv("CXX", '"my c++')
    cc(write("main.cpp", ""), "-o", "main", status=1)
    assert """CXX is '"my c++', which is no command""" in capfd.readouterr().err


def test_an_options_value_is_not_taken_for_a_file():
    write("macros.h", "#define STATUS 7\n")
    source = write("main.c", "int main(void) { return STATUS; }\n")
    cc(source, "-x", "c", "-imacros", "macros.h", "-o", "main")
    assert execute("main").returncode == 7
