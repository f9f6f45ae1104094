"""Follows a user's includes, conditions and macros, to find names before a compiler has run.

It does not read the toolkit's headers, and never reports a mistake: that is the compiler's job.
A condition that only the compiler can decide counts as true in all its branches.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .tokens import Tokens, closing, decode, evaluate, lines_of, split, tokenize

_DEEPEST_NESTING = 50
_MOST_EXPANDED_CHARACTERS = 2_000_000
# By the start of a header's name: the file that shows a folder to be the toolkit's.
_LANDMARKS = {
    "kernel_operator.h": "kernel_operator.h",
    "acl": "acl/acl.h",
    "c_api": "c_api/asc_simd.h",
    "simt_api": "simt_api/asc_simt.h",
    "utils": "utils/debug/asc_printf.h",
}
_RESERVED = re.compile(r"_[_A-Z]")
_ALWAYS_DEFINED = re.compile(r"__(global|aicore|gm|ubuf|launch_bounds|linux|GNUC)__")
# These depend on the compiler or the machine. Other reserved names count as undefined.
_MAYBE_DEFINED = re.compile(
    r"__(x86_64|aarch64|LP64|OPTIMIZE|CCE|CCE_AICORE)__"
    r"|__(clang|GNUC|has|cpp|NPU|DAV|SIZEOF|BYTE|ORDER|STDC)_\w+"
)
_LOGIC = frozenset({"", "!", "&&", "||", "(", ")"})


@dataclass
class _Macro:
    parameters: list[str] | None
    body: list[str]


@dataclass
class _Condition:
    is_active: bool
    #: Whether the later branches are sure to be skipped.
    is_decided: bool


class Preprocessor:
    """Feed it text; it gathers `tokens`, the `headers` not read and the digests of `files`."""

    def __init__(self, defines: Mapping[str, str], include_dirs: Sequence[Path] = ()) -> None:
        self.tokens: list[str] = []
        self.headers: set[str] = set()
        self.files: dict[Path, str] = {}
        #: For each include that was not found beside its includer: its spelling, and that file.
        self.searched: dict[str, Path] = {}
        #: How many tokens came before the first condition on a name that we have not seen defined.
        self.first_guess: int | None = None
        self._include_dirs = include_dirs
        self._macros: dict[str, _Macro] = {}
        self._open_files: list[Path] = []
        self._read_once: set[Path] = set()
        self._expanded_characters = 0
        self._nesting = 0
        for name, value in {"__cplusplus": "201703L", **defines}.items():
            self.feed(f"#define {name} {value}")

    def feed(self, text: str, path: Path | None = None) -> None:
        """Read a text, whose quoted includes start beside `path`."""
        conditions = [_Condition(is_active=True, is_decided=True)]
        pending: list[str] = []
        for line in lines_of(text):
            if line[0] != "#":
                pending += line if conditions[-1].is_active else ()
                continue
            self.tokens += self.expand(pending)
            pending = []
            directive, rest = "".join(line[1:2]), line[2:]
            if directive in ("if", "ifdef", "ifndef"):
                conditions.append(_Condition(False, is_decided=not conditions[-1].is_active))
                self._enter_branch(conditions[-1], directive, rest)
            elif directive in ("elif", "else") and len(conditions) > 1:
                self._enter_branch(conditions[-1], directive, rest)
            elif directive == "endif" and len(conditions) > 1:
                conditions.pop()
            elif directive == "include":
                self._include(rest, path, conditions[-1].is_active)
            elif conditions[-1].is_active and rest:
                self._obey(directive, rest, path)
        self.tokens += self.expand(pending)

    def force_include(self, name: str, folder: Path) -> None:
        """Read a header as the option -include does, which looks in the working `folder` first."""
        self._include([f'"{name}"'], folder / "command line", is_active=True)

    def _obey(self, directive: str, rest: list[str], path: Path | None) -> None:
        if directive == "define" and rest[1:2] == ["("]:
            end = closing(rest, 1)
            parameters = [part[0] for part in split(rest[2:end]) if part]
            self._macros[rest[0]] = _Macro(parameters, rest[end + 1 :])
        elif directive == "define":
            self._macros[rest[0]] = _Macro(None, [token for token in rest[1:] if token != " "])
        elif directive == "undef":
            self._macros.pop(rest[0], None)
        elif directive == "pragma" and rest == ["once"] and path:
            self._read_once.add(path.resolve())

    def _enter_branch(self, condition: _Condition, directive: str, rest: list[str]) -> None:
        if condition.is_decided:
            condition.is_active = False
            return
        prefix = {"ifdef": ["defined"], "ifndef": ["!", "defined"], "else": ["1"]}
        value = self._evaluate([*prefix.get(directive, ()), *rest])
        condition.is_active, condition.is_decided = value != 0, bool(value)

    def _evaluate(self, tokens: list[str]) -> int | None:
        def is_defined(match: re.Match[str]) -> str:
            name = match[1] or match[2]
            if name in self._macros or _ALWAYS_DEFINED.fullmatch(name):
                return "1"
            return name if _MAYBE_DEFINED.fullmatch(name) else "__undefined"

        text = re.sub(r"\bdefined (?:\( (\w+) \)|(\w+))", is_defined, " ".join(tokens))
        expanded = self.expand(tokenize(text))
        # A bare flag that nobody defined is off, but a compared name may be a system header's.
        padded = ["", *expanded, ""]
        names = {"true": 1, "false": 0}
        for before, name, after in zip(padded, expanded, padded[2:], strict=False):
            if not name.isidentifier() or name in names:
                continue
            if self.first_guess is None:
                self.first_guess = len(self.tokens)
            is_off = _RESERVED.match(name) or {before, after} <= _LOGIC
            if is_off and not _MAYBE_DEFINED.fullmatch(name):
                names[name] = 0
        return evaluate(expanded, names)

    def _include(self, rest: list[str], includer: Path | None, is_active: bool) -> None:
        spelling = "".join(self.expand(rest) if rest and rest[0].isidentifier() else rest)
        name = spelling[1:-1]
        beside = [includer.parent] if includer and spelling.startswith('"') else []
        path = _users_header(name, [*beside, *self._include_dirs])
        if path is None and is_active:
            self.headers.add(name)
        if path and is_active and not any(path == folder / name for folder in beside):
            self.searched[spelling] = path
        if path is None or path.resolve() in self._read_once:
            return
        # The compiler may take a branch that we skip, so the cache has to watch its files too.
        if not is_active and path.resolve() in self.files:
            return
        if self._open_files.count(path.resolve()) > 1 or len(self._open_files) > _DEEPEST_NESTING:
            return
        with contextlib.suppress(OSError):
            data = path.read_bytes()
            self.files[path.resolve()] = hashlib.sha256(data).hexdigest()[:32]
            self._open_files.append(path.resolve())
            self.feed(decode(data) if is_active else f"#if 0\n{decode(data)}", path)
            self._open_files.pop()

    def expand(self, tokens: Tokens, hidden: frozenset[str] = frozenset()) -> list[str]:
        """Replace the macros that are defined by now, but for those in `hidden`."""
        result: list[str] = []
        place = 0
        while place < len(tokens):
            name = tokens[place]
            place += 1
            macro = None if name in hidden else self._macros.get(name)
            is_call = place < len(tokens) and tokens[place] == "("
            is_too_much = self._nesting > _DEEPEST_NESTING or self._is_spent()
            if macro is None or (macro.parameters is not None and not is_call) or is_too_much:
                result.append(name)
                continue
            arguments: list[list[str]] = []
            if macro.parameters is not None:
                end = closing(tokens, place)
                arguments, place = split(tokens[place + 1 : end]), end + 1
            self._nesting += 1
            body = self._substitute(macro, arguments, hidden)
            self._expanded_characters += 10 + sum(map(len, body))
            result += [name] if self._is_spent() else self.expand(body, hidden | {name})
            self._nesting -= 1
        return result

    def _is_spent(self) -> bool:
        return self._expanded_characters > _MOST_EXPANDED_CHARACTERS

    def _substitute(
        self, macro: _Macro, arguments: list[list[str]], hidden: frozenset[str]
    ) -> list[str]:
        values = {}
        for place, name in enumerate(macro.parameters or ()):
            given = arguments[place:] if name == "..." else arguments[place : place + 1]
            joined = [token for argument in given for token in (",", *argument)][1:]
            values["__VA_ARGS__" if name == "..." else name] = joined
        result: list[str] = []
        body = ["", *macro.body, ""]
        for before, token, after in zip(body, body[1:], body[2:], strict=False):
            if token in ("#", "##"):
                continue
            value = values.get(token, [token])
            if before == "#":
                result.append('"' + "".join(value).replace('"', "") + '"')
            elif before == "##" and result and result[-1] != ",":
                result[-1:] = [result[-1] + "".join(value[:1]), *value[1:]]
            elif after == "##":
                result += value or [""]
            else:
                result += self.expand(value, hidden) if token in values else value
        return [token for token in result if token]


def _users_header(name: str, folders: Sequence[Path]) -> Path | None:
    """Find a header, unless it is the toolkit's, whose folders may be among the user's."""
    landmark = _LANDMARKS.get(name.partition("/")[0])
    for folder in folders:
        if os.path.isfile(folder / name):  # noqa: PTH113 (never raises)
            return None if landmark and (folder / landmark).is_file() else folder / name
    return None
