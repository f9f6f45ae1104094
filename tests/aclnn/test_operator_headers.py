"""Reading prototypes from headers."""

import os

import pytest
from custom_packages import declaration, write_header
from hypothesis import given
from hypothesis import strategies as st

import pyacl_gather as pg
from pyacl_gather._opcall import headers
from pyacl_gather._opcall.prototypes import read_prototypes
from pyacl_gather._opcall.roles import tensor_roles

END = "uint64_t* workspaceSize, aclOpExecutor** executor);"
REAL = f"aclnnStatus aclnnAGetWorkspaceSize(const aclTensor* x, int64_t n, {END}"
DECOY = f"aclnnStatus aclnnAGetWorkspaceSize(bool wrong, {END}"


def read(text):
    return [str(each) for each in read_prototypes(text.encode()).values()]


@pytest.mark.parametrize(
    "text",
    [
        f"ACLNN_API {REAL}",
        f'__attribute__((visibility("default"))) {REAL}',
        f'__attribute__ ((visibility("default")))\n{REAL}',
        f'ACL_DEPRECATED_MESSAGE("use \\"{DECOY}\\" // or /* not")\n{REAL}',
        f"#include <array>\nconstexpr int k = 1'000; constexpr char q = '\"'; {REAL}",
        f'constexpr auto text = R"x(" \n{DECOY})")x";{REAL}',
        f"\ufeff/** @brief 算子 {DECOY} */\r\n// 的 {DECOY}\r\n{REAL}",
        f"// continued \\\n{DECOY}\n#define OLD \\\n{DECOY}\n{REAL}",
        f"#if 0\n#ifdef X\n#else\n#endif\n{DECOY}\n#else\n{REAL}\n#endif",
        f"aclnnStatus\naclnnAGetWorkspaceSize (\n const aclTensor *x, // a, b)\n"
        f" /* c; */ const int64_t n,\n {END}",
        "aclnnStatus aclnnAGetWorkspaceSize(aclTensor const*const x, std::int64_t n = 1,"
        "uint64_t *workspace_size, aclOpExecutor * *);",
        REAL.replace(" n,", " n __attribute__((unused)),"),
        f"inline int f() {{ return aclnnAGetWorkspaceSize(a, &b, &c); }} {REAL}",
        f"{REAL} aclnnStatus aclnnA(void*, uint64_t, aclOpExecutor*, aclrtStream); int aclUtil();",
    ],
)
def test_quirks_leave_the_prototype_as_it_is(text):
    assert read(text) == ["aclnnA(const aclTensor* x, int64_t n)"]


def test_one_header_may_hold_several_operators_with_any_names():
    text = declaration("aclRfft1D", "int, unsigned int, char*") + ";"
    text += declaration("aclStft", "bool a, bool a, float w[3]") + ";"
    assert read(text) == [
        "aclRfft1D(int arg0, unsigned int arg1, char* arg2)",
        "aclStft(bool a, bool a1, float* w)",
    ]


GAPS = st.sampled_from([" ", "\n\t", "\r\n", "/*, 注) */", " // (x;\n", "\\\n ", "\n#pragma a\n"])
TYPES = st.sampled_from(["aclTensor*", "aclScalarList*", "char*", "int", "double", "aclDataType"])


@given(st.lists(st.tuples(st.booleans(), TYPES), max_size=42), st.lists(GAPS, min_size=1))
def test_any_spelling_of_a_prototype_reads_the_same(parameters, gaps):
    listed = [f"{'const ' * const}{ctype} p{n}" for n, (const, ctype) in enumerate(parameters)]
    text = f"aclnnStatus aclnnAGetWorkspaceSize ( {' , '.join([*listed, END])}".replace("*", " *")
    text = "".join(word + gaps[n % len(gaps)] for n, word in enumerate(text.split()))
    assert read_prototypes(text.encode())["aclnnA"].parameters == tuple(
        (f"p{n}", ctype, const and "*" in ctype) for n, (const, ctype) in enumerate(parameters)
    )


PIECES = [
    *("aGetWorkspaceSize(", "(", ")", ",", ";", "*", "[", "[[", "=", " ", "\n", "\\", "a", "int "),
    *("/*", "*/", "//", '"', "'", 'R"(', 'R"', "#", "#if 0\n", "__attribute__((", "const ", END),
]


@given(st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3), max_size=40))
def test_garbage_after_a_declaration_neither_raises_nor_hides_it(pieces):
    found = read_prototypes(REAL.encode() + b"\n" + b"".join(pieces))
    assert str(found["aclnnA"]) == "aclnnA(const aclTensor* x, int64_t n)"
    for each in found.values():
        assert len({parameter.name for parameter in each.parameters}) == len(each.parameters)


@pytest.mark.parametrize("piece", [*PIECES, '"\\', "__attribute__(()", "a1,", "int a,"])
def test_a_long_run_of_anything_is_read(piece):
    # A reader that is quadratic would take minutes here.
    run = piece * (100_000 // len(piece))
    assert "aclnnA" in read_prototypes(f"{REAL} {run}".encode())
    assert "aclnnA" in read_prototypes(f"{REAL} bGetWorkspaceSize({run}, {END}".encode())


@pytest.mark.parametrize(
    ("name", "parameters", "roles"),
    [
        ("aclnnEmbedding", "const T weight, const T indices, const T out", "rrw"),
        ("aclnnA", "const T x, bool b, const T yOut, const T scaleOutOptional", "uww"),
        ("aclnnA", "const T gradOut, const T self, T gradInput", "uuw"),
        ("aclnnA", "const T gradOut, T out", "uw"),
        ("aclnnA", "const T x, const T y", "uu"),
        ("aclnnA", "const T x, T varRef", "uu"),
        ("aclnnA", "T x, T y, T z", "uuw"),
        ("aclnnInplaceA", "T self", "u"),
        ("aclnnA", "const T self, int64_t ignoreIndex, T totalWeight, T out", "ulw"),
        ("aclnnA", "const T sumDyXmu, T counter, T gradInput", "ulw"),
        ("aclnnA", "const T features, T labels, T loss, T backprop", "ullw"),
        ("aclnnA", "const T self, T gradOut, T gradInput", "ulw"),
        ("aclnnA", "const T self, T out, T totalWeightOut", "uww"),
        ("aclnnA", "const T self, T valuesOut, T indices", "uww"),
    ],
)
def test_only_evident_results_count_as_wholly_written(name, parameters, roles):
    text = declaration(name, parameters.replace("T ", "aclTensor* "))
    found = tensor_roles(read_prototypes(text.encode())[name], name == "aclnnEmbedding")
    assert "".join(found.values()) == roles


def test_a_changed_or_moved_header_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str(tmp_path))
    header = write_header(tmp_path, {"aclnnA": "int a"})
    assert str(pg.aclnn.prototype("aclnnA")) == "aclnnA(int a)"
    before = header.stat()
    write_header(tmp_path, {"aclnnA": "int b"})
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert str(pg.aclnn.prototype("aclnnA")) == "aclnnA(int b)"
    moved = header.rename(header.with_name("other.h"))
    assert pg.aclnn.prototype("aclnnA").header == str(moved)
    moved.unlink()
    with pytest.raises(pg.aclnn.MissingHeaderError):
        pg.aclnn.prototype("aclnnA")


def test_a_scan_passes_over_loops_pipes_and_huge_files(tmp_path):
    folder = write_header(tmp_path, {"aclnnB": "int b"}, "level2/unrelated.h").parents[1]
    (folder / "loop").symlink_to(folder)
    (folder / "dangling.h").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.h")
    (folder / "huge.h").write_text(REAL.ljust(headers.MOST_HEADER_BYTES + 1))
    assert list(headers.scan((folder,))) == ["aclnnB"]


@pytest.mark.parametrize("name", ["GatherV2", "GatherNd", "IndexSelect", "Embedding", "Add"])
def test_the_gather_family_is_found_without_a_scan(name, monkeypatch):
    monkeypatch.delattr(headers, "scan")
    assert pg.aclnn.prototype(f"aclnn{name}").parameters[-1].name == "out"
