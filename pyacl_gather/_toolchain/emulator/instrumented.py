"""The instrumented build: a second build of a file's code, which tells the checker of each access.

The compiler's address sanitizer makes the calls. Its assembly is renamed, and goes into the same
object as the plain code, which it leaves untouched. So the two share their variables, and whatever
links the object gets both. An ELF note leads the emulator to it; check/code.cpp reads it.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from .machines import machine_of

_SUFFIX = ".checked"
# Around a variable, which is the plain code's own unless that has optimised it away.
_UNDECIDED = "\0"
_NAME = r"[\w.$\udc80-\udcff]+"
_SYMBOL = re.compile(rf"(?<![\w.$%@\udc80-\udcff])(?![\d$]){_NAME}")
_CALLEE = re.compile(rf'"?({_NAME})"?(?:@PLT)?')
_DEFINITION = re.compile(rf'^(?:"?({_NAME})"?:|\s*\.(?:set|comm)\s+"?({_NAME}))', re.MULTILINE)
_DECLARATIONS = (".type", ".size", ".globl", ".global", ".weak", ".hidden", ".local", ".comm")
_DROPPED = (".file", ".loc", ".ident", ".addrsig", ".addrsig_sym", ".cfi_sections", ".protected")
_DROPPED_SECTION = re.compile(r"\.(debug|init_array|fini_array|ctors|dtors|note|comment|linker)")
_VARIABLES = re.compile(r"\.(bss|data(?!\.rel\.ro))")
_ACCESS = re.compile(r"__asan_(load|store)(\d+|N)_noabort")
_FAILED_CHECKS = {
    "__ubsan_handle_type_mismatch_v1": "pyaclEmu_misaligned",
    "__ubsan_handle_out_of_bounds": "pyaclEmu_bad_index",
}
# C functions that device code may give a pointer to. aicore/instrumented_calls.cpp wraps them.
_WRAPPED = re.compile(r"(?:__asan_)?(memcpy|memmove|memset|sincosf|modff|frexpf|remquof)")
_NOT_INSTRUMENTED = ("_ZN5pyacl", "_ZSt", "_ZNSt", "_ZNKSt", "__", "_Unwind", "acl")
# The emulator's other headers announce their accesses themselves.
_PLAIN_HEADERS = ("half.h", "math.h", "short_vectors.h", "addresses.h", "cpp_api_math.h", "norms.h")
# Where compilers and their libraries keep headers. A user's folder may be named include too.
_STANDARD_HEADER = re.compile(
    r"^/usr/([\w-]+-linux-\w+/)?include/|/sysroot/usr/include/|/include/c\+\+/(\d|v1/)"
    r"|/lib\w*/(gcc[\w-]*/[\w.-]+|clang)/[\d.]+/include"
)
_CODE = '\t.section .text.unlikely.pyacl,"ax",@progbits'
_NOTES = '\t.section .note.pyacl,"a",@note\n\t.balign 4'
_FAILURE = b"the compiler could not instrument "


def _text(assembly: bytes) -> str:
    # In Latin-1, two of the bytes that UTF-8 names may have would count as spaces.
    return assembly.decode("ascii", "surrogateescape")


def _bytes(text: str) -> bytes:
    return text.encode("ascii", "surrogateescape")


def note_of_failure(source: str) -> bytes:
    """Return the assembly to append in place of an instrumented build that could not be built."""
    content = b"%s%s\0" % (_FAILURE, os.fsencode(source))
    lines = [_NOTES, f"\t.long 8, {len(content)}, 2", '\t.string "pyacl.c"']
    return _bytes("\n".join(["", *lines, f"\t.byte {str(list(content))[1:-1]}", "\t.balign 4\n"]))


def is_instrumented(binary: Path) -> bool:
    """Return whether an object or a library has every instrumented build that it should."""
    return _FAILURE not in binary.read_bytes()


def _definitions(assembly: str) -> set[str]:
    return {label or alias for label, alias in _DEFINITION.findall(assembly)}


class InstrumentedBuild:
    """The assembly that `instrumented_command` gives, renamed. It needs no plain code yet."""

    def __init__(self, assembly: bytes, include_dir: Path, is_clang: bool, folder: Path) -> None:
        sanitized = _text(assembly)
        self._machine, self._is_clang = machine_of(sanitized), is_clang
        self._headers = include_dir.resolve()
        self._folder = folder  # Clang shortens the paths below its working folder.
        self._own_headers: set[str] = set()
        self._system_headers: set[str] = set()
        self._files: dict[str, str] = {}
        self._variables: set[str] = set()
        lines = self._useful_lines(sanitized)
        self._own = _definitions("\n".join(lines))
        self._foreign: set[str] = set()
        self._forwarded: set[str] = set()
        self._sites: list[str] = []
        self._out = [_CODE, ".Lpyacl_code:"]
        # About the place that the translation has come to.
        self._place: tuple[str, str] | None = None
        self._is_watched = self._has_loaded = self._store_is_announced = False
        for line in lines:
            self._translate(line)

    def behind(self, assembly: bytes) -> bytes:
        """Return what to append to the plain code's assembly."""
        plain = _text(assembly)
        defined = _definitions(plain)
        code = re.sub(
            f"{_UNDECIDED}(.*?){_UNDECIDED}",
            lambda match: match[1] if match[1] in defined else match[1] + _SUFFIX,
            "\n".join(self._out),
        )
        return _bytes("\n".join(["", code, *self._support(plain), *self._tables(defined), ""]))

    def _useful_lines(self, sanitized: str) -> list[str]:
        """Drop debug information and start-up code, and take the rest out of its COMDAT groups."""
        lines, section = [], ".text"
        for line in sanitized.split("\n"):
            word, rest = [*line.split(None, 1), "", ""][:2]
            if word == ".file" and (paths := re.findall(r'"((?:[^"\\]|\\.)*)"', rest)):
                is_whole = paths[-1].startswith(("/", "<"))
                self._add_file(rest.split()[0], paths[-1] if is_whole else "/".join(paths))
            elif word in (".section", ".text", ".data", ".bss"):
                section = rest.split(",")[0].strip('"') if word == ".section" else word
                line = _section_directive(section, rest)
            elif word == ".comm" or (word.endswith(":") and _VARIABLES.match(section)):
                name = rest.split(",")[0] if word == ".comm" else word[:-1]
                if not name.startswith(".L"):
                    self._variables.add(name.strip('"'))
            if word and not _DROPPED_SECTION.match(section):
                lines.append(line)
        return lines

    def _add_file(self, number: str, quoted: str) -> None:
        self._files[number] = quoted
        # The assembler's escapes are Python's. CMake finds our headers through a link.
        path = os.fsdecode(_bytes(quoted).decode("unicode_escape").encode("latin-1"))
        path = os.path.realpath(self._folder / path)
        if Path(path).is_relative_to(self._headers):
            self._own_headers.add(number)
        elif _STANDARD_HEADER.search(path):
            self._system_headers.add(number)

    def _translate(self, line: str) -> None:
        word, rest = [*line.replace("\tcallq", "\tcall").split(None, 1), ""][:2]
        if word.endswith(":"):
            self._out.append(_SYMBOL.sub(self._as_defined, word))
        elif word.startswith("."):
            self._directive(word, rest)
        elif word == self._machine.call and (callee := _CALLEE.fullmatch(rest)):
            self._call(callee[1])
        elif not word.startswith(("#", "//")):
            self._announce_silent_store(word, rest)
            self._out.append(f"\t{word} {_SYMBOL.sub(self._as_used, rest)}")
            if word in self._machine.indirect_calls:
                self._mark_site()

    def _directive(self, word: str, rest: str) -> None:
        if word == ".loc":
            self._move_to(*rest.split()[:2])
        elif word == ".cfi_startproc":
            self._has_loaded = self._store_is_announced = False
        if word in _DROPPED:
            return
        if word in (".globl", ".global", ".weak") and rest.strip('"') in self._own:
            self._out.append(f"\t.hidden {_SYMBOL.sub(self._as_defined, rest)}")
        if word in _DECLARATIONS:
            rest = _SYMBOL.sub(self._as_defined, rest)
        elif word not in (".section", ".string", ".ascii", ".asciz"):
            rest = _SYMBOL.sub(self._as_used, rest)
        self._out.append(f"\t{word} {rest}")

    def _move_to(self, number: str, line: str) -> None:
        if line == "0":  # Code that belongs to no line.
            return
        file = self._files.get(number, "")
        is_ours = number in self._own_headers
        self._is_watched = not is_ours or file.rpartition("/")[2] in _PLAIN_HEADERS
        self._place = None if is_ours or number in self._system_headers else (number, line)

    def _spelt(self, name: str) -> str:
        """Clang's assembler takes other letters than ASCII only in quotes."""
        return f'"{name}"' if self._is_clang and not name.isascii() else name

    def _as_defined(self, match: re.Match[str]) -> str:
        return match[0] + _SUFFIX if match[0] in self._own else match[0]

    def _as_used(self, match: re.Match[str]) -> str:
        name = match[0]
        if name.startswith("_Z") and name not in self._own:
            self._foreign.add(name)
        return (
            f"{_UNDECIDED}{name}{_UNDECIDED}"
            if name in self._variables
            else self._as_defined(match)
        )

    def _call(self, callee: str) -> None:
        if access := _ACCESS.fullmatch(callee):
            if not self._is_watched:
                return
            self._has_loaded |= access[1] == "load"
            self._store_is_announced |= access[1] == "store"
            target = f"pyaclEmu_{access[1]}{access[2]}"
        elif callee in _FAILED_CHECKS:
            if not self._is_watched:
                return
            target = _FAILED_CHECKS[callee]
        elif callee in self._own:
            target = callee + _SUFFIX
        elif wrapped := _WRAPPED.fullmatch(callee):
            target = f"pyaclEmu_{wrapped[1]}" if self._is_watched else wrapped[1]
        elif callee.startswith("__asan_"):
            return
        elif callee.startswith(_NOT_INSTRUMENTED):
            target = callee
            self._foreign.add(callee)
        else:
            target = f".Lpyacl_to_{callee}"
            self._forwarded.add(callee)
        self._out.append(f"\t{self._machine.call} {self._spelt(target)}{self._machine.via_plt}")
        self._mark_site()

    def _announce_silent_store(self, word: str, operands: str) -> None:
        """GCC does not announce a store that follows a load of its bytes, as in ``*p += 1``."""
        if self._is_clang or not (store := self._machine.around_store(word, operands)):
            return
        if self._is_watched and self._has_loaded and not self._store_is_announced:
            self._out.append(store[0])
            self._mark_site()
            self._out.append(store[1])
        self._store_is_announced = False

    def _mark_site(self) -> None:
        """Note the line to which the call that was just emitted returns."""
        if self._place:
            label, (file, line) = f".Lpyacl_site{len(self._sites)}", self._place
            self._out.append(f"{label}:")
            self._sites.append(f"\t.long {label} - ., .Lpyacl_file{file} - ., {line}")

    def _support(self, plain: str) -> list[str]:
        lines = [_CODE, "\t.balign 4", self._machine.store_hook]
        for name in sorted(self._forwarded):
            instrumented, label = self._spelt(name + _SUFFIX), self._spelt(f".Lpyacl_to_{name}")
            lines += [f"\t.weak {instrumented}", f"\t.hidden {instrumented}", f"{label}:"]
            lines.append(
                self._machine.forward.format(instrumented=instrumented, plain=self._spelt(name))
            )
        # What only unoptimised code refers to need not exist.
        for name in sorted(self._foreign | self._forwarded):
            if name.startswith("_Z") and name not in plain:
                lines.append(f"\t.weak {self._spelt(name)}")
        return [*lines, ".Lpyacl_code_end:"]

    def _tables(self, plain: set[str]) -> list[str]:
        # Every kernel starts in a function of launch.h that takes a const void*.
        entries = sorted(
            name
            for name in self._own & plain
            if re.match(r"_ZZ?NK?5pyacl(11thread_loop|8run_once|11AicpuLaunch).*PKv", name)
        )
        return [
            '\t.section .rodata.pyacl,"a",@progbits\n\t.balign 4\n.Lpyacl_sites:',
            *self._sites,
            *(
                f'.Lpyacl_file{number}:\n\t.string "{path}"'
                for number, path in self._files.items()
                if number.isdigit()
            ),
            '\t.section .data.rel.ro.pyacl,"aw",@progbits\n\t.balign 8\n.Lpyacl_entries:',
            *(f"\t.quad {self._spelt(name)}, {self._spelt(name + _SUFFIX)}" for name in entries),
            _NOTES,
            '\t.long 8, 24, 1\n\t.string "pyacl.c"',
            "\t.long .Lpyacl_code - ., .Lpyacl_code_end - .",
            f"\t.long .Lpyacl_sites - ., {len(self._sites)}, .Lpyacl_entries - ., {len(entries)}",
        ]


def _section_directive(name: str, operands: str) -> str:
    if name.startswith(".text"):
        return _CODE  # One section keeps the sites in the order of their addresses.
    if grouped := re.search(r',"(\w*)G(\w*)",([@%]\w+)', operands):
        return f'\t.section "{name}{_SUFFIX}","{grouped[1]}{grouped[2]}",{grouped[3]}'
    return f"\t.section {operands or name}"
