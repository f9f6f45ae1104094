"""Write the cffi extension's source, and the table of ACL functions, from the C headers.

Usage: generate.py INCLUDE_DIR OUTPUT_DIR
"""

import re
import sys
from pathlib import Path

import cffi

# Each needs those before it. The operators' headers follow them.
ACL_HEADERS = [
    "acl/error_codes/rt_error_codes.h",
    "acl/acl_base.h",
    "acl/acl_rt.h",
    "acl/acl.h",
    "aclnn/opdev/op_errno.h",
    "aclnn/acl_meta.h",
    "aclnn/aclnn_base.h",
]
OWN_HEADERS = ["core.h", "dlpack.h", "operators.h"]

# See python/bridge.h.
CONVERTERS = """
namespace pg::python {
char* pointer_in(PyObject* cdata, PyObject* ctype) {
  return _cffi_to_c_pointer(cdata, (struct _cffi_ctypedescr*)ctype);
}
PyObject* new_cdata(const void* pointer, PyObject* ctype) {
  return _cffi_from_c_pointer((char*)pointer, (struct _cffi_ctypedescr*)ctype);
}
}
"""
# It lasts until the call returns.
RAW_CALL = "pg::CheckerMode(PYACL_EMU_RAW_CALL)"


def declarations(header: Path) -> str:
    """Return what cffi can read of a header: all but its guards, includes and linkage."""
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", header.read_text(), flags=re.DOTALL)
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    return re.sub(r"^#(?!define \w+ +\d).*$", "", text, flags=re.MULTILINE)


def main(include_dir: Path, output_dir: Path) -> None:
    """Write acl_functions.h and _native.cpp."""
    operators = sorted(f"aclnnop/{path.name}" for path in include_dir.glob("aclnnop/*.h"))
    headers = [*ACL_HEADERS, *operators]
    acl = "".join(declarations(include_dir / header) for header in headers)
    functions = re.findall(r"\b([aA]cl\w+)\((?!\*)", acl)

    includes = "".join(f'#include "{header}"\n' for header in headers)
    entries = " ".join(f"X({name})" for name in functions)
    (output_dir / "acl_functions.h").write_text(
        f"#pragma once\n{includes}#define PG_ACL_FUNCTIONS(X) {entries}\n"
    )

    # The extension links no toolkit: cffi's wrappers call through the table too.
    redirects = "".join(f"#define {name} ({RAW_CALL}, *pg::acl.{name})\n" for name in functions)
    ffi = cffi.FFI()
    ffi.cdef(acl + "".join(declarations(Path(__file__).with_name(each)) for each in OWN_HEADERS))
    own = "".join(f'#include "{header}"\n' for header in ["acl.h", *OWN_HEADERS])
    ffi.set_source("pyacl_gather._native", own + CONVERTERS + redirects)
    ffi.emit_c_code(str(output_dir / "_native.cpp"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
