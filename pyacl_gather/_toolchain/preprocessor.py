"""Run the host compiler's preprocessor, to learn what a source declares before it is built.

Ascend C is read with the emulator's headers, also beside CANN, whose own need bisheng. Mistakes are
not reported here: the build that follows does that.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .._ascendc.lexer import lex, tokenize, unescaped
from .._ascendc.preprocessed import Origin, Origins, files_read, pieces, with_absolute_paths
from .._ascendc.target import Target
from .._text import source_text
from .._toolkit.discovery import Install, find_install
from . import cache
from .dependencies import Dependencies, digest
from .environment import Environment
from .files_read import prerequisites
from .host_compiler import C_SUFFIXES, find_compiler
from .kernel_compiler import KERNEL_SUFFIXES, identity
from .linking import TAKE_A_VALUE, split_options
from .options import host_options, sort_options
from .settings import expand_response_files

# The emulator's prelude makes these vanish, but they tell a file's style and its variables.
_KEPT_WORDS = ("__aicore__", "__vector__", "__gm__", "GM_ADDR")
# Follows the source. If it comes out, the preprocessor has read all.
_END = "pg_end_of_source"
_FOR_PREPROCESSOR = re.compile(r"-([DUIOi]|-include|-sysroot|std=|Wp,|Xpreprocessor)")
_ABOUT_OUTPUT = re.compile(r"-(M|Wp,-M|save-temps|c$|shared$)")
_FOLDER_OPTION = re.compile(r"(-I|-isystem|-iquote|-idirafter)(.*)", re.DOTALL)
_FORCED_INCLUDE = re.compile(r"(?:--?include=?|-imacros)(?!-)(.+)", re.DOTALL)
_DIRECTIVE = re.compile(r'#\s*(?:include\s*(<[^>]*>|"[^"]*")|define ([^\s(]+))')


class Preprocessed(NamedTuple):
    """What the user's own files hold. JSON can hold it."""

    #: The source, decoded.
    text: str
    tokens: list[str]
    #: The tokens of the text that was put after the source.
    after: list[str]
    headers: list[str]
    #: The spelling of each include, and the file that has it.
    includes: list[tuple[str, str]]
    macros: list[str]


@dataclass
class Preprocessor:
    """Reads sources as a build with these options would."""

    install: Install
    arch: str
    options: Sequence[str]
    environment: Environment = field(default_factory=Environment.current)
    #: Whether results go into the kernel cache.
    is_cached: bool = False
    #: Whether the working folder may matter.
    is_relative: bool = True
    #: Without them, the toolkit's macros stay among the tokens.
    reads_toolkit_headers: bool = True
    #: Whether sources are Ascend C, whatever their suffix.
    is_ascend_c: bool = False
    #: Is called before a program starts.
    prepare_to_spawn: Callable[[], None] = lambda: None

    def run(self, path: Path, data: bytes, after: str = "") -> Preprocessed:
        """Preprocess a file's content, and a text after it."""
        if not self.is_cached:
            with tempfile.TemporaryDirectory() as scratch:
                return self._run(path, data, after, Path(scratch))[0]

        def build(output: Path) -> Dependencies:
            result, dependencies = self._run(path, data, after, output.parent)
            output.write_text(json.dumps(result))
            return dependencies()

        environment = self.environment
        compiler = expand_response_files(self._compiler(path), environment.folder)
        key = [
            [path, digest(data), after, self.arch, self.options],
            [self.reads_toolkit_headers, self.is_ascend_c],
            [environment.variables, environment.folder if self.is_relative else None],
            identity(self.install, compiler, environment),
        ]
        entry = cache.find_or_build(key, build, "preprocessed.json")
        return Preprocessed(*json.loads(entry.file.read_bytes()))

    def include_folders(self, path: Path) -> dict[str, list[Path]]:
        """Return the user's folders in search order, under the option or variable that has them."""
        system = "C_INCLUDE_PATH" if path.suffix in C_SUFFIXES else "CPLUS_INCLUDE_PATH"
        in_order = ("-iquote", "-I", "CPATH", "-isystem", system, "-idirafter")
        named = {origin: self.environment.search_folders(origin) for origin in in_order}
        for words in _with_values(self.options):
            if match := _FOLDER_OPTION.fullmatch("".join(words)):
                named[match[1]].append(match[2])
        start = self.environment.folder
        return {origin: [start / each for each in group] for origin, group in named.items()}

    def forced_includes(self) -> list[tuple[str, str]]:
        """Return those of the options, as `Preprocessed.includes` would. GCC does not list them."""
        matches = (_FORCED_INCLUDE.fullmatch("".join(each)) for each in _with_values(self.options))
        includer = str(self.environment.folder / "<command line>")
        return [(f'"{match[1]}"', includer) for match in matches if match]

    def origins(self, path: Path) -> Origins:
        """Return what tells whose the headers of this source are."""
        toolkit = list(find_install("emulator").include_dirs)
        if not self.install.is_emulator and not path.is_relative_to(self.install.root):
            toolkit.append(self.install.root)
        folders = self.include_folders(path)
        as_system = (folders[name] for name in folders if name not in ("-iquote", "-I", "CPATH"))
        return Origins(toolkit, [folder for group in as_system for folder in group])

    def _has_kernels(self, path: Path) -> bool:
        return self.is_ascend_c or path.suffix in KERNEL_SUFFIXES

    def _compiler(self, path: Path) -> list[str]:
        return find_compiler(path.suffix in C_SUFFIXES, self.environment)

    def _run(
        self, path: Path, data: bytes, after: str, scratch: Path
    ) -> tuple[Preprocessed, Callable[[], Dependencies]]:
        start_ns, text = scratch.stat().st_ctime_ns, source_text(data)
        toolkit = find_install("emulator") if self._has_kernels(path) else self.install
        command = self._command(path, toolkit, scratch)
        (copy := scratch / "source" / path.name).parent.mkdir()
        copy.write_bytes(f"#line 1 {quoted(path)}\n{text}\n\n{_END} {after}\n".encode())
        self.prepare_to_spawn()
        output, missing = self._output([*command, str(copy)], scratch / "missing")
        output = with_absolute_paths(output, self.environment.start_folder)
        result, is_whole = _users_part(output, self.origins(path), path, scratch)

        def dependencies() -> Dependencies:
            if not is_whole:
                return Dependencies({str(path): None}, [], [])
            words = [*self._compiler(path)[1:], *split_options(self.options, scratch)[0]]
            search = cache.start_search(self.environment, toolkit.root, words, self.is_relative)
            search.add_files(f for f in files_read(output) if not f.is_relative_to(scratch))
            search.add_folders([path.parent])
            search.add_names(missing)
            search.add_text(text)
            return search.finish(start_ns)

        return result._replace(text=text), dependencies

    def _command(self, path: Path, toolkit: Install, scratch: Path) -> list[str]:
        is_c = path.suffix in C_SUFFIXES
        is_for_bisheng = self._has_kernels(path) and not self.install.is_emulator
        options = [] if is_c else ["-std=gnu++17"]
        for words in _with_values(split_options(self.options, self.environment.folder)[0]):
            is_wanted = _FOR_PREPROCESSOR.match(words[0]) or not is_for_bisheng
            is_other_language = words[0].startswith("-std=") and ("++" in words[0]) == is_c
            if is_wanted and not is_other_language and not _ABOUT_OUTPUT.match(words[0]):
                options += words
        folders = toolkit.include_dirs if self.reads_toolkit_headers else ()
        if self._has_kernels(path):
            options, macros = sort_options(options)
            kept = "".join(f"#undef {word}\n#define {word} {word}\n" for word in _KEPT_WORDS)
            (header := scratch / "pg_macros.h").write_bytes(os.fsencode(kept + macros))
            first = [*(folder / "pyacl" / "prelude.h" for folder in folders), header]
            number = None if path.suffix == ".aicpu" else int(self.arch.removeprefix("dav-"))
            options[:0] = (word for file in first for word in ("-include", str(file)))
            options += Target(number, pure_simt=False).defines()
        return [
            *self._compiler(path),
            f"-iquote{path.parent}",
            *host_options(options),
            *(f"-I{folder}" for folder in folders),
            *("-w", "-x", "c" if is_c else "c++"),
        ]

    def _output(self, command: list[str], stand_ins: Path) -> tuple[str, list[str]]:
        """Return the output, and the headers that the host lacks. Those count as empty."""
        preprocess = [*command, "-E", "-dD", "-dI", "-idirafter", str(stand_ins)]
        result = self.environment.run(preprocess)
        missing = []
        if result.returncode:
            listed = prerequisites(self.environment.run([*command, "-M", "-MG"]).stdout)
            start = self.environment.start_folder
            missing = [name for name in listed if not os.path.exists(start / name)]  # noqa: PTH110
            for name in missing:
                if name[:1] != "/" and ".." not in Path(name).parts:
                    with contextlib.suppress(OSError):
                        (stand_ins / name).parent.mkdir(parents=True, exist_ok=True)
                        (stand_ins / name).touch()
            result = self.environment.run(preprocess) if missing else result
        return result.stdout.decode("latin-1"), missing


def preprocess_text(text: str) -> str:
    """Return a C++ text that includes nothing, with its directives carried out."""
    environment = Environment.current()
    with tempfile.NamedTemporaryFile(suffix=".cpp", buffering=0) as file:
        file.write(f"{text}\n\n{_END}\n".encode(errors="replace"))
        options = ["-std=c++17", "-nostdinc", "-w", "-E", "-P", "-x", "c++", file.name]
        result = environment.run([*find_compiler(False, environment), *options])
    output, end, _ = result.stdout.decode(errors="replace").rpartition(_END)
    if not end:
        raise ValueError(result.stderr.decode(errors="replace").replace(file.name, "text").strip())
    return output


def _users_part(
    output: str, origins: Origins, path: Path, scratch: Path
) -> tuple[Preprocessed, bool]:
    """Return what the user wrote, and whether the output reaches the end of the source."""
    tokens, headers, includes, macros = [], [], [], []
    for piece in pieces(output, origins):
        if piece.origin is not Origin.USER:
            continue
        if piece.header and not piece.header.is_relative_to(scratch):
            headers.append(os.path.realpath(piece.header))
        text = piece.text.encode("latin-1").decode(errors="replace")
        tokens += tokenize(text)
        for directive in filter(None, (_DIRECTIVE.match(token[0]) for token in lex(text))):
            if directive[1]:
                includes.append((directive[1], str(piece.header or path)))
            else:
                macros.append(unescaped(directive[2]))
    end = tokens.index(_END) if _END in tokens else len(tokens)
    headers = list(dict.fromkeys(headers))
    result = Preprocessed("", tokens[:end], tokens[end + 1 :], headers, includes, macros)
    return result, end < len(tokens)


def _with_values(options: Sequence[str]) -> Iterator[list[str]]:
    """Yield each option together with its value."""
    words = iter(options)
    for word in words:
        has_value = word in (*TAKE_A_VALUE, "--include", "--sysroot")
        yield [word, next(words, "")] if has_value else [word]


def quoted(path: Path) -> str:
    """Return a path as a C string literal."""
    special = re.compile(r'["\\?\x00-\x1f\udc80-\udcff]')
    return '"' + special.sub(lambda match: f"\\{ord(match[0]) & 0xFF:03o}", str(path)) + '"'
