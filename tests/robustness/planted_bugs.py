"""planted_bugs.py SANITIZER [BUG]: list the bugs that it must report, or commit one.

Only instrumented code of ours makes the faulty access, so a build without the sanitizer misses it.
"""

import ctypes
import sys

import pyacl_gather as pg
from pyacl_gather._toolkit.extension import ffi, lib

libc = ctypes.CDLL(None)
libc.malloc.restype = ctypes.c_void_p


def overflow_in_the_binding():
    lib.pg_device_at(0, ffi.cast("int*", libc.malloc(2)))


def misalignment_in_the_emulator():
    lib.aclrtGetDeviceCount(ffi.cast("uint32_t*", libc.malloc(8) + 1))


def race_in_the_emulator():
    write = ctypes.CDLL(pg.backend().library).aclrtGetDeviceCount
    count, threads = ctypes.c_uint32(), [ctypes.c_ulong() for _ in range(2)]
    for thread in threads:
        libc.pthread_create(ctypes.byref(thread), None, write, ctypes.byref(count))
    for thread in threads:
        libc.pthread_join(thread, None)


# The keys are words of the report.
BUGS = {
    "address": {
        "heap-buffer-overflow": overflow_in_the_binding,
        "misaligned-address": misalignment_in_the_emulator,
    },
    "thread": {"data-race": race_in_the_emulator},
}

if __name__ == "__main__":
    if len(sys.argv) == 2:
        print(*BUGS[sys.argv[1]])
    else:
        pg.init()
        BUGS[sys.argv[1]][sys.argv[2]]()
