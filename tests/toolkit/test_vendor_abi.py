"""Every declaration against the table that was drawn from the vendor's headers."""

import re
import sys
import textwrap

import pytest
from fake_cann import COMPILER, INCLUDE, UNBOUND_HEADERS, declared_functions, emulator_library
from support import ROOT, reference_json, run

from pyacl_gather import raw
from pyacl_gather._toolkit import extension, loader

FUNCTIONS = sorted(function.name for function in declared_functions())
HEADERS = sorted(
    {str(path.relative_to(INCLUDE)) for path in INCLUDE.glob("acl*/**/*.h")}
    - {"aclnn/opdev/op_log.h", "aclnn/opdev/platform.h"}  # C++, for the host code of operators.
)
TYPEDEFS = [name for name in raw.ffi.list_types()[0] if not name.startswith("pg_")]
CONSTANTS = sorted(set(dir(raw.lib)) - set(FUNCTIONS))
REQUIRED = {*loader._RUNTIME_NEEDS.split(), *loader._OPERATORS_NEED.split()}
# The table stops at the gather family. The other operators are from the headers of ops-math and
# ops-nn. Each line has names, a colon, and the parameters that they share. A name that CANN 8.1
# lacks ends in a star.
OPERATORS = {
    name: parameters
    for path in sorted((ROOT / "tests/toolkit/signatures").glob("*.txt"))
    for names, parameters in (line.split(": ") for line in path.read_text().splitlines())
    for name in names.split()
}
NOT_IN_THE_TABLE = {
    f"aclnn{name.rstrip('*')}{stage}": parameters
    for name, operands in OPERATORS.items()
    for stage, parameters in {
        "GetWorkspaceSize": f"{operands}, uint64_t *, aclOpExecutor **",
        "": "void *, uint64_t, aclOpExecutor *, aclrtStream",
    }.items()
}


@pytest.fixture(scope="module")
def abi():
    table = reference_json("cann/abi.json")
    for name, parameters in NOT_IN_THE_TABLE.items():
        like_gather = table["functions"]["aclnnGather"] | {"params": parameters.split(", ")}
        table["functions"].setdefault(name, like_gather)
    for name in OPERATORS:
        for stage in ("GetWorkspaceSize", "") if name.endswith("*") else ():
            table["functions"][f"aclnn{name[:-1]}{stage}"]["in"] = ["9.x"]
    table["functions"]["aclnnSetPytorchRandom"] = table["functions"]["aclnnGather"] | {
        "params": ["int32_t"],
        "in": ["9.x"],
    }
    return table


@pytest.fixture(scope="module")
def values(abi):
    enumerators = {name: value for enum in abi["enums"].values() for name, value in enum.items()}
    return {**abi["constants"], **enumerators}


def pointer_type(function):
    return f"{function['returns']} (*)({', '.join(function['params']) or 'void'})"


def declared(kind):
    return [name for name in TYPEDEFS if raw.ffi.typeof(name).kind == kind]


def header_text():
    return "".join(
        (INCLUDE / header).read_text() for header in HEADERS if header not in UNBOUND_HEADERS
    )


def structs_with_fields():
    # Some versions of cffi abort when asked for the fields of an opaque struct.
    text = header_text()
    return [name for name in declared("struct") if f"struct {name} {{" in text]


def only_in_9(abi):
    return {name for name in FUNCTIONS if "8.1" not in abi["functions"][name]["in"]}


def test_the_binding_has_the_functions_of_the_headers():
    assert {"aclInit", "aclnnGather", "AclSetTensorAddr"} < set(FUNCTIONS)
    assert sorted(loader.ACL_FUNCTIONS) == FUNCTIONS


def test_bound_signatures_are_the_vendors(abi):
    bound = {name: raw.ffi.typeof(getattr(extension.lib, name)) for name in FUNCTIONS}
    assert bound == {name: raw.ffi.typeof(pointer_type(abi["functions"][name])) for name in bound}


def test_bound_typedefs_are_the_vendors(abi):
    bound = {name: raw.ffi.typeof(name) for name in TYPEDEFS}
    assert "aclrtStream" in bound
    assert bound == {name: raw.ffi.typeof(abi["typedefs"][name]) for name in bound}


def test_bound_enums_are_the_vendors(abi):
    bound = {name: raw.ffi.typeof(name).relements for name in declared("enum")}
    assert "aclDataType" in bound
    assert bound == {name: abi["enums"][name] for name in bound}


def test_bound_structs_are_the_vendors(abi):
    assert "aclrtPtrAttributes" in structs_with_fields()
    for name in structs_with_fields():
        fields = [(field, info.type) for field, info in raw.ffi.typeof(name).fields]
        assert fields == [(field, raw.ffi.typeof(kind)) for field, kind in abi["structs"][name]]


def test_bound_constants_are_the_vendors(values):
    bound = {name: getattr(raw.lib, name) for name in CONSTANTS}
    assert bound == {name: values[name] for name in bound}


def test_every_constant_of_the_headers_is_bound():
    assert {*re.findall(r"\bACL(?:NN)?_\w+", header_text()), "OK"} == set(CONSTANTS)


LANGUAGES = {
    "c": ("c11", "#include <assert.h>\n#define SAME __builtin_types_compatible_p"),
    "c++": ("c++11", "#include <type_traits>\n#define SAME(...) std::is_same<__VA_ARGS__>::value"),
}


def check_syntax(language, *files):
    options = [f"-std={LANGUAGES[language][0]}", "-Wall", "-Wextra", "-Werror", "-pedantic"]
    run([*COMPILER, "-x", language, *options, "-fsyntax-only", f"-I{INCLUDE}", *files])


@pytest.mark.parametrize("language", LANGUAGES)
def test_compiled_headers_are_the_vendors_down_to_const(abi, values, language, tmp_path):
    types = [(f"__typeof__(&{name})", pointer_type(abi["functions"][name])) for name in FUNCTIONS]
    types += [(name, abi["typedefs"][name]) for name in TYPEDEFS]
    types += [
        (f"__typeof__((({name}*)0)->{field})", kind)
        for name in structs_with_fields()
        for field, kind in abi["structs"][name]
    ]
    claims = [f"SAME({ours}, {theirs})" for ours, theirs in types]
    # OK is a variable, which C does not allow in a constant expression.
    claims += [f"{name} == {values[name]}" for name in CONSTANTS if (name, language) != ("OK", "c")]
    lines = [LANGUAGES[language][1], *(f'#include "{header}"' for header in HEADERS)]
    lines += [f'static_assert({claim}, "{claim}");' for claim in claims]
    (tmp_path / "claims").write_text("\n".join(lines) + "\n")

    check_syntax(language, tmp_path / "claims")


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_header_compiles_alone(language, tmp_path):
    sources = [tmp_path / str(number) for number in range(len(HEADERS))]
    for source, header in zip(sources, HEADERS, strict=True):
        source.write_text(f'#include "{header}"\nint main(void) {{ return 0; }}\n')

    check_syntax(language, *sources)


def test_headers_mark_exactly_what_8_1_lacks(abi):
    marked = {function.name for function in declared_functions() if function.is_9_only}
    assert marked == only_in_9(abi)


def test_headers_declare_nothing_that_9_has_dropped(abi):
    assert [name for name in FUNCTIONS if "9.x" not in abi["functions"][name]["in"]] == []


def unexported(release):
    # In a child, because this process must not hold two emulators.
    code = f"""
        import ctypes
        library = ctypes.CDLL({str(emulator_library(release))!r})
        print(*(name for name in {FUNCTIONS} if not hasattr(library, name)))
    """
    return set(run([sys.executable, "-c", textwrap.dedent(code)]).stdout.split())


def test_the_emulator_exports_every_declared_function():
    assert unexported("9") == set()


def test_the_8_1_emulator_hides_exactly_what_8_1_lacks(abi):
    assert unexported("8.1") == only_in_9(abi)


def test_each_header_belongs_to_the_library_that_the_vendor_names(abi):
    libraries = {"acl": "libascendcl.so", "aclnn": "libnnopbase.so", "aclnnop": "libopapi.so"}
    ours = {each.name: libraries[each.header.split("/")[0]] for each in declared_functions()}
    assert ours == {name: abi["functions"][name]["library"] for name in ours}


def test_all_that_the_loader_requires_is_in_both_releases(abi):
    releases = {name: abi["functions"][name]["in"] for name in REQUIRED}
    assert releases == {name: ["8.1", "9.x"] for name in REQUIRED}


def test_the_loader_requires_all_that_the_native_core_calls_without_looking():
    text = "".join(path.read_text() for path in (ROOT / "native/binding").rglob("*.cpp"))
    called = set(re.findall(r"(?:\bacl\.|PG_CHECK\()([aA]cl\w+)", text))
    looked_for = set(re.findall(r"if \(!?acl\.(\w+)\)", text))
    assert "aclrtMalloc" in called
    assert called - looked_for - REQUIRED == set()
