"""Follows a user's includes, conditions and macros, to find names before a compiler has run.

It does not read the toolkit's headers, and never reports a mistake: that is the compiler's job.
A condition that only the compiler can decide counts as true in all its branches.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .cache import digest
from .tokens import Tokens, closing, decode, evaluate, lines_of, split, tokenize

_DEEPEST_NESTING = 50
_MOST_EXPANSIONS = 200_000
_TOOLKIT_HEADER = re.compile(r"kernel_operator\.h|(simt_api|c_api|acl|utils/debug)/a[sc]")
_RESERVED = re.compile(r"_[_A-Z]")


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
    """Feed it text; it gathers `tokens`, the `headers` named and the digests of the `files`."""

    def __init__(self, defines: Mapping[str, str], include_dirs: Sequence[Path] = ()) -> None:
        self.tokens: list[str] = []
        self.headers: set[str] = set()
        self.files: dict[Path, str] = {}
        self._include_dirs = include_dirs
        self._macros: dict[str, _Macro] = {}
        self._open_files: list[Path] = []
        self._read_once: set[Path] = set()
        self._expansions = 0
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
            self.tokens += self._expand(pending)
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
        self.tokens += self._expand(pending)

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
            return "1" if name in self._macros else "?" if _RESERVED.match(name) else "0"

        text = re.sub(r"\bdefined (?:\( (\w+) \)|(\w+))", is_defined, " ".join(tokens))
        expanded = self._expand(tokenize(text))
        names = {name: name == "true" for name in expanded if not _RESERVED.match(name)}
        return evaluate(expanded, names)

    def _include(self, rest: list[str], includer: Path | None, is_active: bool) -> None:
        spelling = "".join(self._expand(rest) if rest and rest[0].isidentifier() else rest)
        name = spelling[1:-1]
        if is_active:
            self.headers.add(name)
        if _TOOLKIT_HEADER.match(name):  # Their folder may be among the user's.
            return
        beside = [includer.parent] if includer and spelling.startswith('"') else []
        paths = (folder / name for folder in (*beside, *self._include_dirs))
        path = next(filter(os.path.isfile, paths), None)
        if path is None or path.resolve() in self._read_once:
            return
        # The compiler may take a branch that we skip, so the cache has to watch its files too.
        if not is_active and path.resolve() in self.files:
            return
        if self._open_files.count(path.resolve()) > 1 or len(self._open_files) > _DEEPEST_NESTING:
            return
        with contextlib.suppress(OSError):
            data = path.read_bytes()
            self.files[path.resolve()] = digest(data)
            self._open_files.append(path.resolve())
            self.feed(decode(data) if is_active else f"#if 0\n{decode(data)}", path)
            self._open_files.pop()

    def _expand(self, tokens: Tokens, hidden: frozenset[str] = frozenset()) -> list[str]:
        result: list[str] = []
        place = 0
        while place < len(tokens):
            name = tokens[place]
            place += 1
            macro = None if name in hidden else self._macros.get(name)
            is_call = place < len(tokens) and tokens[place] == "("
            is_too_much = len(hidden) > _DEEPEST_NESTING or self._expansions > _MOST_EXPANSIONS
            if macro is None or (macro.parameters is not None and not is_call) or is_too_much:
                result.append(name)
                continue
            self._expansions += 1
            arguments: list[list[str]] = []
            if macro.parameters is not None:
                end = closing(tokens, place)
                arguments, place = split(tokens[place + 1 : end]), end + 1
            result += self._expand(self._substitute(macro, arguments, hidden), hidden | {name})
        return result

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
                result += self._expand(value, hidden) if token in values else value
        return [token for token in result if token]
