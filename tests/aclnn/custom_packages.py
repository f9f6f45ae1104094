"""Custom operator packages for the tests."""

from pathlib import Path

from fake_cann import COMPILER, INCLUDE
from support import run

# More floats and more integers than there are registers, interleaved.
_TYPES = [
    *("int8_t", "float", "const aclIntArray*", "double", "bool", "const float", "char*", "int"),
    *("double", "const aclScalar*", "float", "int32_t", "double", "const aclTensor*", "uint64_t"),
    *("float", "const aclTensorList*", "double", "aclDataType", "float", "const aclScalarList*"),
    *("double", "const aclBoolArray*", "int8_t", "float", "const aclFloatArray*", "bool"),
    *("const int64_t", "double", "char*", "float", "int32_t", "const aclScalar*", "uint64_t"),
    *("double", "int64_t", "aclDataType", "const aclIntArray*"),
]
#: The parameters of aclnnForty, which copies x to out and records what it was given.
FORTY = {
    "x": "const aclTensor*",
    **{f"p{number}": ctype for number, ctype in enumerate(_TYPES, 1)},
    "out": "const aclTensor*",
}
_FORTY_PARAMETERS = ", ".join(f"{ctype} {name}" for name, ctype in FORTY.items())
_OPERATORS = {
    "aclnnForty": _FORTY_PARAMETERS,
    "aclnnJoin": "const aclTensor* headOptional, const aclTensorList* parts, "
    "const aclTensor* tailOptional, const aclTensor* out",
    "aclnnExchange": "aclTensor* xRef, const aclTensor* y, const aclTensor* oldOut",
    "aclnnNothing": "int64_t ignored",
    "aclnnPick": "const aclTensor* self, const aclTensor* index, aclTensor* out",
    "aclnnOdd": "int64_t* count",
}


def declaration(name, parameters):
    return (
        f"aclnnStatus {name}GetWorkspaceSize({parameters},\n"
        "    uint64_t* workspaceSize, aclOpExecutor** executor)"
    )


def write_header(root, operators, name="operators.h"):
    header = root / "op_api/include" / name
    header.parent.mkdir(parents=True, exist_ok=True)
    declared = "".join(f"{declaration(*operator)};\n" for operator in operators.items())
    header.write_text(f'extern "C" {{\n{declared}}}\n')
    return header


def library_of(root):
    return root / "op_api/lib/libcust_opapi.so"


def _compile(root, *arguments):
    library_of(root).parent.mkdir(parents=True, exist_ok=True)
    includes = [f"-I{INCLUDE}", f"-I{root}/op_api/include"]
    run([*COMPILER, "-shared", "-fPIC", *includes, *arguments, "-o", library_of(root)])
    return root


def build_full(root):
    """The package of custom_package.cpp. It links nothing, so the loader must supply ACL."""
    write_header(root, _OPERATORS)
    defines = [f"-DFORTY_PARAMETERS={_FORTY_PARAMETERS}", f"-DFORTY_NAMES={', '.join(FORTY)}"]
    return _compile(root, "-std=c++17", *defines, Path(__file__).with_name("custom_package.cpp"))


def build_forwarding(root):
    """The package of forwarding_package.cpp."""
    x, index, out = "const aclTensor* x", "const aclTensor* index", "aclTensor* out"
    operators = {
        **dict.fromkeys(("aclnnAlong", "aclnnWrapped"), f"{x}, int64_t axis, {index}, {out}"),
        **dict.fromkeys(("aclnnRows", "aclnnColumns"), f"{x}, {index}, {out}"),
        "aclnnNonzero": f"{x}, {out}",
        "aclnnHead": f"const aclTensor* unusedOptional, const aclTensorList* others, {x}, {out}",
        "aclnnUnpacking": f"{x}, aclTensor* packed, {out}",
    }
    write_header(root, operators)
    return _compile(root, "-std=c++17", Path(__file__).with_name("forwarding_package.cpp"))


def build_redescribing(root):
    """aclnnAbsOfOne hands aclnnAbs descriptors of its own, for an int32 at each address."""
    write_header(root, {"aclnnAbsOfOne": "const aclTensor* x, aclTensor* out"})
    source = root / "operators.c"
    source.write_text("""
        #include "aclnnop/aclnn_abs.h"
        static aclTensor* own[2];
        static aclTensor* describe(int slot, const aclTensor* given) {
          const int64_t n = 1;
          void* data;
          aclGetRawTensorAddr(given, &data);
          aclDestroyTensor(own[slot]);
          return own[slot] = aclCreateTensor(&n, 1, ACL_INT32, &n, 0, ACL_FORMAT_ND, 0, 0, data);
        }
        int aclnnAbsOfOneGetWorkspaceSize(aclTensor* x, aclTensor* out, uint64_t* n, void* made) {
          return aclnnAbsGetWorkspaceSize(describe(0, x), describe(1, out), n, made);
        }
        int aclnnAbsOfOne(void* workspace, uint64_t n, aclOpExecutor* executor, void* stream) {
          return aclnnAbs(workspace, n, executor, stream);
        }
        void forget(void) { aclDestroyTensor(own[0]), aclDestroyTensor(own[1]); }
    """)
    return _compile(root, "-x", "c", source)


def build_refusing(root, code, operators, *more, prelude=""):
    """A package whose every stage one returns `code`, a C expression, which tells it apart."""
    write_header(root, operators)
    source = root / "operators.c"
    source.write_text(
        prelude
        + "".join(
            f"int {name}GetWorkspaceSize() {{ return {code}; }} int {name}() {{ return 1; }}\n"
            for name in operators
        )
    )
    return _compile(root, "-x", "c", source, "-x", "none", *more)
