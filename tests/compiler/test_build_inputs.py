"""The kernel that runs is the one that the inputs describe."""

import enum
import os
import shlex
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import build_inputs as cases
import ml_dtypes
import numpy as np
import pytest
from build_inputs import HEADERS, LIBRARIES, PREAMBLE, archive, compiled, header, write
from fake_bisheng import Cann
from hypothesis import given, settings
from hypothesis import strategies as st
from support import run, run_cli

import pyacl_gather as pg
from pyacl_gather._toolchain.host_compiler import find_compiler
from pyacl_gather._toolchain.response_files import expand
from pyacl_gather.compiler import build_library

pytestmark = pytest.mark.usefixtures("runtime", "in_folder")

HOST = f'{PREAMBLE}extern "C" int number() {{ return VALUE; }}\n'
KERNEL = "__global__ __vector__ void put(__gm__ int* out) { *out = VALUE; }\n"
TEMPLATE = f"{PREAMBLE}template <int N> {KERNEL}"
FOLDER = str(Path(__file__).parent)


@pytest.fixture
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("host.cpp", HOST)
    write("k.asc", PREAMBLE + KERNEL)
    write("template.asc", TEMPLATE)


def of_host(*options):
    return pg.load(build_library("host.cpp", options=options), "int number(void);").number()


def result_of(module, name="put"):
    module.kernel(name)(out := pg.zeros(1, "i4"), blocks=1)
    return out.numpy().item()


def forbid_compilers(monkeypatch):
    monkeypatch.delattr("subprocess.Popen")


@pytest.mark.parametrize("case", [*HEADERS, *LIBRARIES])
def test_a_changed_input_is_built_again_and_then_cached(case, monkeypatch):
    assert of_host(*case(1)) == 1
    assert of_host(*(options := case(2))) == 2
    forbid_compilers(monkeypatch)
    assert of_host(*options) == 2


@pytest.mark.slow
@pytest.mark.parametrize("case", [*HEADERS, cases.archive_by_name])
def test_a_kernel_follows_its_inputs(case):
    assert [result_of(pg.compile("k.asc", options=case(number))) for number in (1, 2)] == [1, 2]


@pytest.mark.skipif(not shutil.which("ld.gold"), reason="needs a second linker")
@pytest.mark.parametrize("case", [cases.member_of_a_thin_archive, cases.archive_in_a_linker_script])
def test_another_linker_tells_its_inputs_in_another_way(case):
    assert [of_host("-fuse-ld=gold", "-Lfar", *case(number)) for number in (1, 2)] == [1, 2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "sources"),
    [
        ("nested_response_file", ["k.asc"]),
        ("include_next", ["k.asc"]),
        ("header_in_a_new_folder", ["k.asc", "host.cpp"]),
        ("archive_by_path", ["k.asc", "host.cpp"]),
        ("archive_in_a_linker_script", ["k.asc"]),
        ("shared_library_beside_the_archive", ["k.asc"]),
    ],
)
def test_so_does_one_that_bisheng_builds(tmp_path, case, sources):
    code = f"""
        sys.path.append({FOLDER!r})
        import build_inputs
        for number in 1, 2, None:
            if number:
                options = build_inputs.{case}(number)
            else:
                del build_inputs.subprocess.Popen
            module = pg.compile(*{sources}, options=options)
            module.kernel("put")(out := pg.zeros(1, "i4"), blocks=1)
            print(out.numpy()[0])
    """
    assert Cann(tmp_path).python(code).stdout.split() == ["1", "2", "2"]


@pytest.mark.parametrize("case", [cases.archive_by_name, cases.include_next])
def test_so_does_an_ai_cpu_kernel_that_runs_on_the_host(case):
    write(
        "t.aicpu",
        f'{PREAMBLE}extern "C" [[gnu::visibility("default")]] int n() {{ return VALUE; }}',
    )
    for number in 1, 2:
        project = pg.compiler.build.Project(["t.aicpu"], None, (), case(number), False)
        assert pg.load(project.build({}, on_host=True), "int n(void);").n() == number


@pytest.mark.parametrize("variable", ["CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "CXX"])
def test_the_compilers_variables_count_with_their_folder(variable, tmp_path, monkeypatch):
    options = ["-lvalue"] if variable == "LIBRARY_PATH" else []
    write("host.cpp", HOST if options else f"#define ANGLED\n{HOST}")
    start = shlex.join(find_compiler(is_c=False)) + " -I" if variable == "CXX" else ""
    for number, (folder, entry) in enumerate(["ax", "ay", "by", "by"], 1):
        (tmp_path / folder).mkdir(exist_ok=True)
        os.chdir(tmp_path / folder)
        header(f"{entry}/sub/value.h", number)
        archive(f"{entry}/libvalue.a", number)
        monkeypatch.setenv(variable, start + entry)
        library = build_library(tmp_path / "host.cpp", options=options)
        assert pg.load(library, "int number(void);").number() == number


def test_a_variable_that_changes_a_macro(monkeypatch):
    if "clang" in run([*find_compiler(is_c=False), "--version"]).stdout:
        pytest.skip("older releases of Clang ignore the variable")
    for year in 1, 2:
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(year * 370 * 86400))
        assert of_host("-DVALUE=(__DATE__[10] - '0')") == year


@pytest.mark.parametrize("was_read_before", [False, True])
def test_a_file_that_is_edited_during_the_build_is_not_taken_for_built(
    monkeypatch, was_read_before
):
    [option] = cases.forced_include_that_only_the_compiler_finds(1)
    compiler = shlex.join(find_compiler(is_c=False))
    read = f'case " $* " in *" -E "*) exec {compiler} {option * was_read_before} "$@";; esac'
    edit = "[ -e once ] && rm once && echo '#define VALUE 2' > forced.h"
    write("compiler", f'#!/bin/sh\n{read}\n{compiler} {option} "$@" || exit\n{edit}\nexit 0\n')
    Path("compiler").chmod(0o755)
    Path("once").touch()
    monkeypatch.setenv("CXX", "./compiler")
    if was_read_before:
        with pytest.raises(pg.CompileError, match=r"forced\.h has changed"):
            of_host()
    else:
        assert of_host() == 1
    assert of_host() == 2


@pytest.mark.parametrize(
    "case",
    [
        cases.nested_response_file,
        cases.header_beside_a_header,
        cases.forced_include,
        cases.included_linker_script,
    ],
)
def test_a_template_keeps_the_folder_of_its_compile(case):
    Path("theirs").mkdir()
    module = pg.compile("template.asc", options=case(1))
    os.chdir("theirs")
    case(2)
    assert result_of(module, "put<0>") == 1


def test_a_template_keeps_the_variables_of_its_compile(monkeypatch):
    for number, folder in enumerate(["inc", "theirs/inc"], 1):
        header(f"{folder}/sub/value.h", number)
    write("compiler", f'#!/bin/sh\nexec {shlex.join(find_compiler(is_c=False))} "$@"\n')
    Path("compiler").chmod(0o755)
    monkeypatch.setenv("CXX", "./compiler")
    monkeypatch.setenv("CPATH", "inc")
    module = pg.compile("template.asc", defines={"ANGLED": 1})
    os.chdir("theirs")
    monkeypatch.setenv("CXX", "false")
    monkeypatch.setenv("CPATH", str(Path("inc").absolute()))
    assert result_of(module, "put<0>") == 1


@pytest.mark.parametrize(
    "options", [["./lib{}.so"], ["-Wl,./lib{}.so"], ["-Wl,-L.,-rpath,.", "-l{}"], ["-L.", "-l{}"]]
)
def test_a_shared_library_is_found_from_any_folder(options, tmp_path):
    compiled(f"lib{tmp_path.name}.so", 1, "-shared")
    compiled(f"theirs/lib{tmp_path.name}.so", 2, "-shared")
    path = build_library("host.cpp", options=[each.format(tmp_path.name) for each in options])
    os.chdir("theirs")
    assert pg.load(path, "int number(void);").number() == 1


@pytest.mark.slow
def test_bisheng_runs_in_the_folder_of_the_compile(tmp_path):
    header("inc/value.h", 1)
    header("theirs/inc/value.h", 2)
    code = """
        import os
        module = pg.compile("template.asc", options=["-DQUOTED", "-Iinc"])
        os.chdir("theirs")
        module.kernel("put<0>")(out := pg.zeros(1, "i4"), blocks=1)
        print(out.numpy()[0])
    """
    assert Cann(tmp_path).python(code).stdout == "1\n"


def test_a_template_outlasts_a_folder_that_it_does_not_need(tmp_path):
    Path("gone").mkdir()
    os.chdir("gone")
    module = pg.compile(tmp_path / "template.asc", options=["-DVALUE=5"])
    (tmp_path / "gone").rmdir()
    assert result_of(module, "put<0>") == 5


@pytest.mark.parametrize("case", [cases.archive_by_name, cases.header_in_a_new_folder])
def test_a_module_does_not_mix_old_files_with_new_ones(case):
    module = pg.compile("template.asc", options=case(1))
    case(2)
    with pytest.raises(pg.CompileError, match=r"value\.[ah] has changed .* compile it again"):
        module.kernel("put<0>")


def test_a_file_that_the_build_writes_is_no_changed_input():
    module = pg.compile("template.asc", options=["-DVALUE=N", "-Wl,-Map=link.map"])
    assert (result_of(module, "put<1>"), result_of(module, "put<2>")) == (1, 2)


def test_a_file_beside_the_source_does_not_stand_in_for_a_librarys_header():
    write("inc/sub/value.h", '#include "config.h"\n')
    header("inc/config.h", 1)
    header("config.h", 2)
    with pytest.raises(pg.CompileError, match=r"means .*inc/config\.h, .* rename one"):
        of_host("-DANGLED", "-Iinc")


def test_a_rebuilt_shared_library_is_refused_while_its_old_code_is_loaded(tmp_path):
    options = ["-L.", f"-l{tmp_path.name}"]
    for _ in range(2):
        compiled(f"lib{tmp_path.name}.so", 1, "-shared")
        assert of_host(*options) == 1
    compiled(f"lib{tmp_path.name}.so", 2, "-shared")
    with pytest.raises(pg.ToolkitError, match=r"\.so is needed, .* an older build .* Restart"):
        of_host(*options)
    compiled(f"other/lib{tmp_path.name}.so", 3, "-shared")
    with pytest.raises(pg.ToolkitError, match=r"other/lib\w+\.so is needed, .* under that name"):
        of_host("-Lother", *options)


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "No such file"), (b"@flags", "leads back"), ("-O1".encode("utf-16"), "not UTF-8")],
)
def test_a_bad_response_file_is_named(content, message):
    if content:
        Path("flags").write_bytes(content)
    with pytest.raises(pg.InvalidArgumentError, match=f"@flags .*{message}"):
        of_host("@flags")


@settings(max_examples=30)
@given(st.lists(st.text("a \\'\"é\xa0\n", min_size=1, max_size=5), max_size=3), st.data())
def test_a_response_file_gives_back_the_words_that_were_quoted(words, data):
    def quoted(word):
        quote = data.draw(st.sampled_from(["", "'", '"']))
        special = f"\\{quote}" if quote else "\\'\" \n"
        return quote + "".join(f"\\{each}" if each in special else each for each in word) + quote

    Path("flags").write_text("\r\n".join(map(quoted, words)), encoding="utf-8", newline="")
    assert expand(["@flags"], Path.cwd())[0] == words


def test_an_architecture_is_checked_however_it_is_given():
    other = "dav-2201" if pg.backend().arch == "dav-3510" else "dav-3510"
    write("flags", f"--npu-arch {other}")
    with pytest.raises(pg.UnsupportedError, match=f"is for {other}"):
        pg.compile("k.asc", options=["@flags"])


class Level(enum.IntEnum):
    HIGH = 3


def test_a_define_has_the_value_that_it_had_in_python():
    numbers = [
        *(np.True_, np.False_, np.array(True), np.int8(-3), np.array(5), Level.HIGH),
        *(np.float16(0.1), np.float32(0.1), ml_dtypes.bfloat16(0.1), np.float64(1e-30)),
        *(Fraction(1, 2), np.inf, -np.float32("inf"), np.nan, np.uint64(2**64 - 1), -(2**63)),
    ]
    defines = {f"V{place}": each for place, each in enumerate(numbers)}
    stores = "".join(f"out[{place}] = {name};" for place, name in enumerate(defines))
    text = f"""
        #if !V0 || V1 || !V2 || V5 != 3 || V15 >= 0
        #error
        #endif
        static_assert(sizeof TEXT == sizeof "a\u2028b");
        __global__ __vector__ void store(__gm__ double* out) {{ {stores} }}
    """
    module = pg.compile_source(text, defines={**defines, "TEXT": np.str_('"a\u2028b"')})
    module.kernel("store")(out := pg.zeros(len(numbers), "f8"), blocks=1)
    np.testing.assert_array_equal(out.numpy(), [float(each) for each in numbers])


@pytest.mark.parametrize(
    "value", [np.array([True]), (1, 2), b"1", np.dtype("f4"), np.timedelta64(1), 1j, 2**64]
)
def test_a_define_that_c_would_misread_is_refused(value):
    with pytest.raises(pg.InvalidArgumentError, match=r"defines\['WIDE'\] is .*; pass"):
        pg.compile_source("", defines={"WIDE": value})


@pytest.mark.emulator
def test_cc_keeps_the_order_of_the_linkers_options():
    cases.archive_although_there_is_a_shared_library(1)
    write("main.cpp", f"{HOST}int main() {{ return number(); }}")
    write("flags", "-Wl,-Bstatic -lvalue -Wl,-Bdynamic")
    run_cli("cc", "main.cpp", "-L.", "@flags", "-o", "main")
    run(["./main"], status=1)


@pytest.mark.emulator
@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_learns_from_cc_which_headers_an_object_needs():
    header("value.h", 1)
    Path("out").mkdir()
    run_cli("cc", "-MMD", "-DQUOTED", "-c", "k.asc", "-o", "out/k.o")
    write("Makefile", "out/k.o:\n\ttrue\ninclude out/k.d\n")

    def is_out_of_date(*options):
        return subprocess.run(["make", "-q", *options], check=False).returncode

    assert (is_out_of_date(), is_out_of_date("-W", str(Path("value.h").absolute()))) == (0, 1)
