"""Stage one's arguments on AArch64, which most Ascend hosts are."""

import shutil

import pytest
from custom_packages import FORTY, declaration
from support import ROOT, run

from pyacl_gather._opcall.operators import _words
from pyacl_gather._opcall.prototypes import read_prototypes

TOOLS = ("aarch64-linux-gnu-g++", "qemu-aarch64")
TYPES = [
    ctype if ctype in ("float", "double", "int8_t", "int32_t") else "int64_t"
    for ctype in (each.removeprefix("const ") for each in [*FORTY.values(), "float", "double"])
]


@pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"needs {' and '.join(TOOLS)}")
def test_44_arguments_arrive_on_aarch64(tmp_path, monkeypatch):
    listed = ", ".join(f"{ctype} p{n}" for n, ctype in enumerate(TYPES))
    with monkeypatch.context() as patch:
        patch.setattr("platform.machine", lambda: "aarch64")
        words = _words(read_prototypes(declaration("a", listed).encode())["a"])
    types = [*TYPES, "int64_t", "int64_t"]
    (tmp_path / "main.cpp").write_text(f"""
        #include <cstdio>
        #include "launch/convention.cpp"
        void show({listed}, int64_t p42, int64_t p43) {{
          {"".join(f'printf("%g ", double(p{n}));' for n in range(44))}
        }}
        struct {{ {"".join(f"alignas(8) {t} p{n} = -{n + 1};" for n, t in enumerate(types))} }} all;
        const pg_word words[] = {{ {", ".join(f"{{{word.offset}}}" for word in words)} }};
        int main() {{ pg::call_packed((void*)show, words, {len(words)}, &all); }}
    """)
    run([TOOLS[0], "-static", f"-I{ROOT}/native/binding", "main.cpp"], cwd=tmp_path)
    assert run([TOOLS[1], tmp_path / "a.out"]).stdout.split() == [str(-n) for n in range(1, 45)]
