"""Builds whole programs with the emulator's compile step, and reads what they report."""

from support import run

from pyacl_gather._toolchain.emulator import compile_object
from pyacl_gather._toolchain.host_compiler import find_compiler
from pyacl_gather._toolkit import find_install

HARNESS = r"""
#include <stdio.h>
#include <string.h>
#include "acl/acl.h"

static aclrtStream stream;
static int* memory;

// One line: the name, the statuses of launch and synchronisation, the result and the error text.
static void report(const char* name) {
  const int launched = aclrtGetLastError(ACL_RT_THREAD_LEVEL), ran = aclrtSynchronizeDevice();
  const char* text = aclGetRecentErrMsg();
  int result;
  aclrtMemcpy(&result, 4, memory, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%s|%d|%d|%d|%.*s\n", name, launched, ran, result, text ? int(strcspn(text, "\n")) : 0,
         text ? text : "");
  aclrtMemset(memory, 4, 0, 4);
  aclrtGetLastError(ACL_RT_THREAD_LEVEL);
}

static void start() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  aclrtMalloc((void**)&memory, 4096, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(memory, 4, 0, 4);
  printf("%s\n", aclrtGetSocName());
}
"""


def compile_file(source, arch="dav-3510", simt=False, options=()):
    return compile_object(
        source,
        source.with_name(source.name + ".o"),
        compiler=find_compiler(is_c=False),
        include_dir=find_install().include_dirs[0],
        arch=arch,
        enable_simt=simt,
        options=["-O0", "-Wall", "-Wextra", "-Werror", *options],
    )


def build(folder, sources, **how):
    """Write the files, and return the program made of the kernel sources among them."""
    for name, text in {"harness.h": HARNESS, **sources}.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    units = [folder / name for name in sources if not name.endswith(".h")]
    for unit in units:
        compile_file(unit, **how)
    library = find_install().runtime
    objects = [f"{unit}.o" for unit in units]
    link = [*objects, library, f"-Wl,-rpath,{library.parent}", "-o", folder / "program"]
    run([*find_compiler(is_c=False), *link])
    return folder / "program"


def reports(program, soc=None):
    """Without `soc`, a program runs on the chip that it was built for."""
    soc, *lines = run([program], PYACL_GATHER_SOC=soc).stdout.splitlines()
    rows = (line.split("|", 4) for line in lines)
    return {"soc": soc} | {name: (*map(int, numbers), text) for name, *numbers, text in rows}
