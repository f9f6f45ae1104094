"""The ways in which a number can reach a build, besides its source and its arguments.

Each case is called in a folder of its own with 1, and again with 2. It arranges for the macro VALUE
or the function `value` to give that number, and returns options that are the same both times.
"""

import os
import subprocess
from pathlib import Path

from pyacl_gather._toolchain.host_compiler import find_compiler

#: Goes before a source. VALUE is then usable, whichever way it comes.
PREAMBLE = """
#if defined(QUOTED)
#include "value.h"
#elif defined(ANGLED)
#include <sub/value.h>
#elif defined(OPTIONAL)
#if __has_include("local.h")
#define VALUE 2
#else
#define VALUE 1
#endif
#endif
#ifndef VALUE
extern "C" int value();
#define VALUE value()
#endif
"""


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def header(name, number):
    write(name, f"#define VALUE {number}\n")


def compiled(name, number, *options):
    """Make an object, or with -shared a library. It takes the place of the old file."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    command = [*find_compiler(is_c=False), "-fPIC", *(options or ["-c"]), "-xc++", "-", "-o", name]
    text = f'extern "C" int value() {{ return {number}; }}'
    subprocess.run(command, input=text, text=True, check=True)


def archive(name, number):
    compiled(f"{name}.o", number)
    subprocess.run(["ar", "rcs", name, f"{name}.o"], check=True)
    Path(f"{name}.o").unlink()


def response_file(number):
    write("my options", f"\ufeff-O1\r\n'-DVALUE=({number} + 0)'\r\n")
    return ["@my options"]


def nested_response_file(number):
    write("flags/outer", "@flags/inner")
    write("flags/inner", f"-DVALUE={number}")
    return ["@flags/outer"]


def preprocessors_response_file(number):
    write("flags", f"-DVALUE={number}")
    return ["-Wp,@flags"]


def forced_include(number):
    header("inc/forced.h", number)
    return ["-Iinc", "-include", "forced.h"]


def forced_include_that_only_the_compiler_finds(number):
    header("forced.h", number)
    return ["-Wp,-imacros,forced.h"]


def include_next(number):
    write("a/sub/value.h", "#include_next <sub/value.h>\n")
    header("b c/sub/value.h", number)
    return ["-DANGLED", "-Ia", "-isystem", "b c", "-MMD"]


def header_in_a_new_folder(number):
    header(f"{'ba'[number - 1]}/sub/value.h", number)
    return ["-DANGLED", "-Wp,-Ia,-Ib"]


def header_beside_the_source(number):
    header(["inc/value.h", "value.h"][number - 1], number)
    return ["-DQUOTED", "--include-directory=inc"]


def header_beside_a_header(number):
    write("a/value.h", '#include "inner.h"\n')
    header(f"{'ba'[number - 1]}/inner.h", number)
    return ["-DQUOTED", "-Wp,-Ia,-Ib"]


def header_that_hides_the_systems(number):
    write("forced.h", "#include <iso646.h>\n#ifndef VALUE\n#define VALUE 1\n#endif\n")
    if number == 2:
        header("inc/iso646.h", number)
    return ["-Wp,-Iinc", "-include", "forced.h"]


def header_that_is_only_asked_for(number):
    if number == 2:
        write("local.h", "")
    return ["-DOPTIONAL"]


def link_to_another_folder(number):
    header(f"v{number}/sub/value.h", number)
    Path("current").unlink(missing_ok=True)
    Path("current").symlink_to(f"v{number}")
    return ["-DANGLED", "-Wp,-isystem,current"]


def archive_by_name(number):
    archive("lib/libvalue.a", number)
    return ["-L", "lib", "-l", "value"]


def archive_by_path(number):
    archive("libvalue.a", number)
    return ["libvalue.a"]


def archive_through_the_linkers_options(number):
    archive("lib/value.a", number)
    return ["-Wl,-Llib,-l:value.a"]


def archive_in_an_earlier_folder(number):
    archive(f"{'ba'[number - 1]}/libvalue.a", number)
    return ["-La", "-Lb", "-lvalue"]


def archive_although_there_is_a_shared_library(number):
    archive("libvalue.a", number)
    if number == 1:
        compiled("libvalue.so", 7, "-shared")
    return ["-L.", "-Wl,-Bstatic", "-lvalue", "-Wl,-Bdynamic"]


def shared_library_beside_the_archive(number):
    name = f"value{os.getpid()}{Path.cwd().name}"  # A process has one library of each name.
    archive(f"lib{name}.a", 1) if number == 1 else compiled(f"lib{name}.so", 2, "-shared")
    return ["-L.", f"-l{name}"]


def member_of_a_thin_archive(number):
    compiled("parts/value.o", number)
    if number == 1:
        subprocess.run(["ar", "rcsT", "libvalue.a", "parts/value.o"], check=True)
    return ["-L.", "-lvalue"]


def linkers_response_file(number):
    archive(f"lib{number}.a", number)
    write("link", f"lib{number}.a")
    return ["-Wl,@link"]


def archive_in_a_linker_script(number):
    archive("far/libreal.a", number)
    write("libvalue.so", "SEARCH_DIR(far) GROUP(-lreal)")
    return ["-L.", "-lvalue"]


def included_linker_script(number):
    archive(f"lib{number}.a", number)
    write("outer.ld", "INCLUDE inner.txt")
    write("lib/inner.txt", f"INPUT(lib{number}.a)")
    return ["-Llib", "outer.ld"]


HEADERS = [
    *(response_file, nested_response_file, preprocessors_response_file, forced_include),
    *(forced_include_that_only_the_compiler_finds, include_next, header_in_a_new_folder),
    *(header_beside_the_source, header_beside_a_header, header_that_hides_the_systems),
    *(header_that_is_only_asked_for, link_to_another_folder),
]
LIBRARIES = [
    *(archive_by_name, archive_by_path, archive_through_the_linkers_options),
    *(archive_in_an_earlier_folder, archive_although_there_is_a_shared_library),
    *(shared_library_beside_the_archive, member_of_a_thin_archive, linkers_response_file),
    *(archive_in_a_linker_script, included_linker_script),
]
