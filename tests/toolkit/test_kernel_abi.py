"""Kernels that were built for another ABI are refused before they run."""

import hashlib
import re
import sys

import pytest
from fake_cann import INCLUDE
from support import ROOT, run, run_cli, run_python

EMULATOR = {"PYACL_GATHER_BACKEND": "emulator"}
STAMP = re.search(r'STAMP "(\w+)"', (INCLUDE / "pyacl/abi_stamp.h").read_text())[1].encode()
# An object whose stamp has another note's name is like one that has no stamp.
CHANGES = {"other stamp": (STAMP, STAMP[::-1]), "no stamp": (b"pyacl.a\0", b"nothing\0")}
SOURCES = {
    "main.asc": """
        #include <stdio.h>
        [[gnu::constructor]] static void early() { puts("started"), fflush(stdout); }
        int main() { return 0; }
    """,
    "kernel.asc": """
        __global__ __aicore__ void nothing() {}
        extern "C" void launch(void* stream) { nothing<<<1, nullptr, stream>>>(); }
    """,
    "tiler.aicpu": "extern __global__ __aicpu__ unsigned tile(void*) { return 0; }",
}
stale = pytest.mark.parametrize("change", CHANGES)


def cc(folder, *arguments):
    run_cli("cc", *arguments, cwd=folder, **EMULATOR)


def changed(path, change, folder):
    old, new = CHANGES[change]
    content = path.read_bytes()
    assert old in content
    (folder / path.name).write_bytes(content.replace(old, new))
    (folder / path.name).chmod(0o755)
    return folder / path.name


def assert_refused(result, name):
    assert (result.returncode, result.stdout) == (1, "")
    assert re.search(f"{name} has kernels that were built for another .* Rebuild it", result.stderr)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    for name, text in SOURCES.items():
        (folder / name).write_text(text)
        cc(folder, "-c", name, "-o", f"{name}.o")
    cc(folder, *(f"{name}.o" for name in SOURCES), "-Wl,--gc-sections", "-s", "-o", "program")
    cc(folder, "-shared", "kernel.asc.o", "-o", "libkernel.so")
    return folder


def test_the_stamp_covers_every_header_but_the_vendors_c_api():
    sources = ROOT / "native/include"  # The build adds headers that only include these.
    names = sorted(str(path.relative_to(sources)) for path in sources.rglob("*.h"))
    hashes = "".join(
        f"{name} {hashlib.sha256((INCLUDE / name).read_bytes()).hexdigest()}\n"
        for name in names
        if not name.startswith(("acl/", "aclnn/", "aclnnop/"))
    )
    assert hashlib.sha256(hashes.encode()).hexdigest().startswith(STAMP.decode())


def test_each_object_has_one_stamp_and_a_current_program_runs(built):
    assert (built / "program").read_bytes().count(STAMP) == len(SOURCES)
    assert run([built / "program"], **EMULATOR).stdout == "started\n"


@stale
def test_a_program_ends_before_its_constructors(built, change, tmp_path):
    program = changed(built / "program", change, tmp_path)
    assert_refused(run([program], status=None, **EMULATOR), "program")


@stale
@pytest.mark.parametrize("name", ["kernel.asc.o", "tiler.aicpu.o"])
def test_one_stale_object_among_others_is_found(built, change, name, tmp_path):
    cc(tmp_path, built / "main.asc.o", changed(built / name, change, tmp_path), "-o", "mixed")
    assert_refused(run([tmp_path / "mixed"], status=None, **EMULATOR), "mixed")


@stale
def test_load_raises_for_a_library_and_for_one_that_needs_it(built, change, tmp_path):
    library = changed(built / "libkernel.so", change, tmp_path)
    (tmp_path / "outer.c").write_text("void launch(void*);\nvoid outer(void* s) { launch(s); }\n")
    cc(tmp_path, "-shared", "outer.c", "-L.", "-lkernel", "-o", "libouter.so")
    code = f"""
        for name, function in [("libkernel.so", "launch"), ("libouter.so", "outer")] * 2:
            try:
                pg.load("./" + name, f"void {{function}}(void* stream);")
            except pg.ToolkitError as error:
                print(error)
        pg.load({str(built / "libkernel.so")!r}, "void launch(void* stream);")
    """
    lines = run_python(code, cwd=tmp_path, **EMULATOR).stdout.splitlines()
    assert len(lines) == 4
    assert all(f"{library} has kernels" in line and "Rebuild it" in line for line in lines)


@stale
def test_a_library_that_other_code_opens_ends_the_process(built, change, tmp_path):
    libraries = [built / "libkernel.so", changed(built / "libkernel.so", change, tmp_path)]
    code = "import ctypes, sys; [ctypes.CDLL(each) for each in sys.argv[1:]]; print('loaded')"
    result = run([sys.executable, "-c", code, *libraries], status=None, **EMULATOR)
    assert_refused(result, re.escape(str(libraries[1])))
