"""The rules that make mutants from the text of a file."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from .outline import arguments, closing
from .vocabulary import COPY, VECTOR, half_of, whole_kind


class Edit(NamedTuple):
    """A span, and what replaces it. Or else what goes around it, where ON is the switch."""

    start: int
    end: int
    plain: str
    before: str | None = None
    after: str = ""


@dataclass(eq=False)
class Mutant:
    kind: str
    description: str
    statements: list
    edits: list
    #: Which accesses it is about: its "own", or those "ordered", "guarded" or "derived" by it.
    scope: str
    variable: str | None = None

    @property
    def file(self):
        return self.statements[0].function.file

    @property
    def place(self):
        return f"{self.file.path}:{self.file.line(self.edits[0].start)}"

    @property
    def key(self):
        """A name that stays the same when lines move."""
        return f"{self.file.path} | {self.statements[0].function.name} | {self.description}"

    @property
    def has_switch(self):
        """Whether it can be turned on at run time, or else needs a build of its own.

        The compiler takes a loop that has an atomic in its text for one that polls.
        """
        return self.edits[0].before is not None and not self.edits[0].plain.startswith("PLAIN_")


def mutants_of(file):
    rules = (_whole_syncs, _halves, _atomics, _bounds, _clamps, _lengths, _buffers)
    statements = [each for function in file.functions for each in function.statements]
    mutants = [mutant for each in statements for rule in rules for mutant in rule(each)]
    seen = Counter()
    for mutant in mutants:
        mutant.description = " ".join(mutant.description.replace("AscendC::", "").split())
        seen[key := mutant.key] += 1
        if seen[key] > 1:
            mutant.description += f" #{seen[key]}"
    return mutants


def _matches(pattern, statement):
    return re.compile(pattern).finditer(
        statement.function.file.code, statement.start, statement.end
    )


def _removal(kind, statements, more=""):
    edits = []
    for each in statements:
        rest = "return;" if each.text.startswith("return") else "{}"
        edits.append(Edit(each.start, each.end, rest, f"if (ON) {rest} else "))
    return Mutant(kind, f"remove {statements[0].text[:-1]}{more}", statements, edits, "ordered")


def _whole_syncs(statement):
    if kind := whole_kind(statement):
        yield _removal(kind, [statement])


def _halves(statement):
    if not (half := half_of(statement)):
        return
    yield _removal("half of a flag", [statement])
    name, sets = half
    # The calls of such a helper are removed one by one instead.
    if not sets or statement.function.name.lower() == "order":
        return
    same = [each for each in statement.function.statements if (half_of(each) or " ")[0] == name]
    waits = [each for each in same if each.start > statement.start and not half_of(each)[1]]
    if waits and waits[0].loops == statement.loops:
        yield _removal("flag", [statement, waits[0]], " and its wait")
    elif waits and statement is same[0]:  # Each round of a loop sets it for the next.
        yield _removal("flag", same, " and all its other uses")


def _atomics(statement):
    code = statement.function.file.code
    for call in _matches(r"\b(?:asc_atomic_|Atomic)(\w+)\(", statement):
        start, end = call.start(), closing(code, call.end() - 1) + 1
        plain = f"PLAIN_{call[1].upper()}({' '.join(code[call.end() : end].split())}"
        if (start, end + 1) == (statement.start, statement.end):
            # The checker notices an atomic that is a whole statement, so it has to stay one.
            edit = Edit(start, end, plain, f"if (ON) {plain}; else ")
        else:
            edit = Edit(start, end, plain, f"(ON ? {plain} : ", ")")
        yield Mutant("atomic", f"make plain {code[start:end]}", [statement], [edit], "own")


_OPERAND = r"(?:\de-|[\w.:]|->|\[\w+\]|\((?:[^()]|\([^()]*\))*\)|(?<! )[<>*]|\*(?! )| [-+*/%] )+"
_COMPARISON = rf"({_OPERAND}) ([<>]=?) ({_OPERAND})"
_CLAMP = rf"({_OPERAND}) < ({_OPERAND}) \?\s+{_OPERAND} : \2(?=[;)])"
# A test of a sign or of a real number is no bound, nor is one that picks a test kernel's variant.
_NO_BOUND = re.compile(r".* (0|[\d.e-]+f)|(way_?|which) .*")


def _comparisons(pattern, statement):
    """Matches that start at each operand in turn, so that those in brackets are found too."""
    code, found = statement.function.file.code, {}
    for start in _matches(r"(?<![\w.:>])(?=[\w(*])", statement):
        if match := re.compile(pattern).match(code, start.start(), statement.end):
            found.setdefault(match.end(1), match)
    return found


def _bounds(statement):
    clamps = _comparisons(_CLAMP, statement)
    for place, match in _comparisons(_COMPARISON, statement).items():
        if place in clamps or _NO_BOUND.fullmatch(match[0]) or "constexpr" in statement.text:
            continue
        edit = Edit(*match.span(3), f"1 + {match[3]}", "ON + ")
        yield Mutant("bound", f"add 1 to the right of {match[0]}", [statement], [edit], "guarded")


def _shift(kind, statement, span, sign, step, what, scope, variable=None, *, is_constant=False):
    text = statement.function.file.code[slice(*span)]
    # Braces narrow a literal, but not a call's result.
    call = "Shifted<unsigned>(" if text.isdigit() else "Shifted("
    edit = Edit(*span, f"{call}{text}, {sign}int({step}))", call, f", {sign}ON * int({step}))")
    if is_constant:
        edit = Edit(*span, f"({text}) {sign} {step}")
    return Mutant(kind, f"{sign}{step} on {what}", [statement], [edit], scope, variable)


def _both_ways(statement, span, step, what, scope):
    yield _shift("longer", statement, span, "+", step, what, scope)
    yield _shift("shorter", statement, span, "-", step, what, scope)


def _clamps(statement):
    """With `<=` a minimum would be the same, so its value is shifted."""
    for match in _comparisons(_CLAMP, statement).values():
        yield from _both_ways(statement, match.span(), 1, match[0], "derived")


def _lengths(statement):
    code = statement.function.file.code
    calls = rf"({VECTOR}|{COPY}|\bCopy(?:In|Out))\(|\b(DataCopyExtParams)( \w+)?\{{"
    for call in _matches(calls, statement):
        name, spans = call[1] or call[2], arguments(code, call.end() - 1)
        if name == "DataCopyPad" or "__simd_vf__" in statement.function.head:
            continue  # Neither takes a length of its own.
        place = {"DataCopyExtParams": 1, "InitOutput": 1, "CopyOut": 2}.get(name, -1)
        text = code[slice(*spans[place])]
        if "Params" in text:
            continue
        size = re.search(r"\* (sizeof\(\w+\))", text)
        steps = [size[1] if size else 1]
        if name == "DataCopy" or re.fullmatch(r"asc_copy_\w\w2\w\w", name):
            steps.append(8 if name == "DataCopy" else 32)  # These move whole blocks.
        what = f"the length of {code[call.start() : closing(code, call.end() - 1) + 1]}"
        for step in steps:
            yield from _both_ways(
                statement, spans[place], step, what, "derived" if call[3] else "own"
            )


def _buffers(statement):
    """A longer buffer breaks no access, so they only get shorter."""
    code = statement.function.file.code

    def shorter(span, step, name, **options):
        what = f"the size of {name or 'the result'}"
        return _shift("buffer", statement, span, "-", step, what, "derived", name, **options)

    for call in _matches(r"InitBuffer\((\w+)", statement):
        yield shorter(arguments(code, call.start(1) - 1)[-1], 32, call[1])
    for call in _matches(r"(?:(\w+) = |return )[\w<>()]+\.Alloc<\w+>\(([^()]+)\)", statement):
        yield shorter(call.span(2), 8, call[1])
    for call in _matches(r"(\w+) = \w+\.Alloc<\w+, (\d\d+)>", statement):
        yield shorter(call.span(2), 8, call[1], is_constant=True)
    for array in _matches(r"__ubuf__ [\w ]+ (\w+)\[([^\]]+)\];", statement):
        yield shorter(array.span(2), 1, array[1], is_constant=True)
