"""Which files and macros of a folder make up its operator."""

import pytest

import pyacl_gather as pg
from pyacl_gather._opproject.definition import read_definitions
from pyacl_gather._opproject.host_build import build_host
from pyacl_gather._opproject.project import find_project
from pyacl_gather._opproject.selection import select

A2, A5 = "Ascend910B1", "Ascend950PR_9579"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def project(root, soc=A2, options=(), **cmake_lists):
    files = {f"op_{side}/CMakeLists.txt": text for side, text in cmake_lists.items()}
    sources = {"op_host/a.cpp": "// HOST", "op_kernel/sub/k.cpp": "// TILE"}
    return find_project(write(root, files | sources), soc, options)


@pytest.mark.parametrize(("soc", "own"), [(A2, ["arch22", "arch32"]), (A5, ["arch35"])])
def test_the_chip_chooses_among_the_host_folders(tmp_path, soc, own):
    folders = ["arch20", "arch22", "arch32", "arch35", "op_api", "shared"]
    write(tmp_path, {f"op_host/{each}/b.cpp": "" for each in folders})
    write(tmp_path, {"op_graph/infer.cpp": "InferDataType", "op_graph/fusion.cpp": ""})
    found = [each.parent.name for each in project(tmp_path, soc).host_sources]
    assert found == ["op_host", *own, "shared", "op_graph"]


@pytest.mark.parametrize(
    ("part", "text"),
    [("op_host", "such as .*/mine$"), ("..", "such as .*/mine$"), ("x", "which is missing")],
)
def test_a_wrong_folder_is_named(tmp_path, part, text):
    project(tmp_path / "mine")
    with pytest.raises(pg.InvalidArgumentError, match=text):
        find_project(tmp_path / "mine" / part, A2)


@pytest.mark.parametrize("saved", [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-16")])
def test_cmake_files_give_macros_and_the_kernels_file(tmp_path, saved):
    kernel = """
        # npu_op_kernel_options(k ALL OPTIONS -DCOMMENT)
        if("${CMAKE_BUILD_TYPE}x" STREQUAL "Debugx")
          npu_op_kernel_options(k ALL OPTIONS -g -DUNUSED)
        endif()
        NPU_OP_KERNEL_OPTIONS(k Mine COMPUTE_UNIT Ascend910B1 OPTIONS -DTILE=8 "-DA=1 -DB")
        add_ops_compile_options(ALL COMPUTE_UNIT ascend950 OPTIONS -DTILE=9)
        npu_op_kernel_sources(k OP_TYPE Mine KERNEL_DIR sub KERNEL_FILE k.cpp)
    """
    host = "target_compile_definitions(t PRIVATE HOST=2 _GLIBCXX_USE_CXX11_ABI=0)"
    found = project(tmp_path, kernel=saved(kernel), host=saved(host))
    assert found.kernel_options("Mine") == ["-DTILE=8", "-DA=1", "-DB"]
    assert found.kernel_options("Other") == []
    assert found.kernel_file("Mine") == tmp_path / "op_kernel/sub/k.cpp"
    assert [each for each in found.host_options if each.startswith("-D")] == ["-DHOST=2"]
    assert project(tmp_path, A5).kernel_options("Mine") == ["-DTILE=9"]


@pytest.mark.parametrize(
    "text",
    [
        "if(BIG)\nadd_ops_compile_options(ALL OPTIONS -DTILE=8)\nendif()",
        "add_ops_compile_options(ALL OPTIONS -DTILE=${TILE})",
    ],
)
def test_a_macro_in_doubt_must_be_given(tmp_path, text):
    with pytest.raises(pg.UnsupportedError, match=r"defines=\{'TILE'"):
        project(tmp_path, kernel=text)
    assert project(tmp_path, options=["-DTILE=4"]).kernel_options("Mine") == ["-DTILE=4"]


def test_functions_of_other_operators_are_linked_as_they_are_needed(tmp_path):
    definition = """
        #include "math/lender/op_host/lender.h"
        #include "register/op_def_registry.h"
        #include "shared.h"
        struct Mine : ops::OpDef {
          explicit Mine(const char* name) : OpDef(name) {
            Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
            Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
            Attr("n").AttrType(ops::OPTIONAL).Int(Lender().Tens() + kOnes);
            AICore().AddConfig("ascend910b");
          }
        };
        namespace ops { OP_ADD(Mine); }
    """
    lender = "math/lender/op_host"
    files = {
        "common/inc/shared.h": "constexpr int kOnes = 3;",
        "math/mine/op_host/mine_def.cpp": definition,
        "math/mine/op_kernel/mine.cpp": "",
        f"{lender}/lender.h": "struct Lender { int Tens() const; };\nint Hundreds(int);",
        f"{lender}/a_unrelated.cpp": "#error never built\nint f() { return Hundreds(1); }",
        f"{lender}/tens.cpp": '#include "lender.h"\n'
        "int Lender::Tens() const { return 20 + Hundreds(1); }",
        f"{lender}/arch35/hundreds.cpp": "int Thousands();\n"
        "int Hundreds(int n) { return 100 * n + Thousands(); }",
        "math/mine/CMakeLists.txt": "add_all_modules_sources(OPTYPE mine DEPENDENCIES far)",
        "conversion/far/op_host/arch22/far.cpp": "int Thousands() { return 4000; }",
    }
    library = build_host(find_project(write(tmp_path, files) / "math/mine", A2))
    assert read_definitions(library, "ascend910b")[0].attributes[0].default == 4123


LONE = """
    #include "math/mine/op_kernel/ones.h"
    #include "../../../math/mine/op_kernel/tens.h"
    #include "op_host/shared.h"
    #include "register/op_def_registry.h"
    struct Mine : ops::OpDef {
      explicit Mine(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT});
        Output("y").DataType({ge::DT_FLOAT});
        Attr("n").AttrType(ops::OPTIONAL).Int(Hundreds() + kTens + kOnes);
        AICore().AddConfig("ascend910b").AddConfig("ascend910_95");
      }
    };
    namespace ops { OP_ADD(Mine); }
"""


@pytest.fixture
def lone(tmp_path):
    """An operator that was copied out of its repository, renamed and edited."""
    files = {
        "repository/common/inc/op_host/shared.h": "int Hundreds();",
        "repository/common/src/op_host/shared.cpp": "int Hundreds() { return 100; }",
        "repository/math/mine/op_kernel/ones.h": "constexpr int kOnes = 9;",
        "copy/op_host/mine_def.cpp": LONE,
        "copy/op_kernel/ones.h": "constexpr int kOnes = 3;",
        "copy/op_kernel/tens.h": "constexpr int kTens = 20;",
    }
    return write(tmp_path, files) / "copy"


def test_a_copied_operator_finds_its_own_headers_and_the_shared_code(lone):
    found = find_project(lone, A2, [f"-I{lone.parent}/repository/common/inc"])
    assert select(found, None).definitions[0].attributes[0].default == 123


@pytest.mark.parametrize("soc", [A2, A5])
def test_a_header_that_stayed_in_the_repository_is_explained(lone, soc):
    with pytest.raises(pg.CompileError, match=r"op_host/shared.h may be there: add .* common/inc"):
        select(find_project(lone, soc), None)


def test_the_tiling_api_brings_the_standard_headers_that_canns_does(tmp_path):
    source = '#include "tiling/tiling_api.h"\nvoid f() { std::cout << std::sqrt(ceil(1.5)); }'
    write(tmp_path, {"op_host/a.cpp": source, "op_kernel/a.cpp": ""})
    assert build_host(find_project(tmp_path, A2)).is_file()
