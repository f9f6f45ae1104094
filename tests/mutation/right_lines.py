"""The lines at which a finding names a mutant. They come from the source alone."""

import re
from itertools import takewhile

from .vocabulary import half_of, unit_of, units_ordered_by

_ASSIGNED = re.compile(r"(\.|->)?\b(\w+)(?: [-+*/]?=\s|\{)")


def _uses(statement, name):
    return re.search(rf"\b{name}\b", statement.text)


def _calls(statement, function):
    return re.search(rf"\b{function.name}( \w+)?[<(>]", statement.text)


class RightLines:
    """For the files of one program."""

    def __init__(self, files):
        self._functions = [function for file in files for function in file.functions]
        self._statements = [each for function in self._functions for each in function.statements]

    def of(self, mutant):
        """Pairs of a file's name and a line."""
        first = mutant.statements[0]
        own = self._with_callees(mutant.statements)
        if "SetAtomic" in first.text:
            later = [each for each in first.function.statements if each.start > first.end]
            atomic = takewhile(lambda each: "DisableDmaAtomic" not in each.text, later)
            others = [each for each in atomic if unit_of(each) == "MTE"]
        elif mutant.scope == "ordered":
            units = units_ordered_by(first)
            near = self._with_callees(self._around(mutant.statements, first))
            others = [each for each in near if unit_of(each) in units]
            others += self._other_halves(first)
        elif mutant.scope == "guarded":
            others = self._with_callees(self._dependents(self._guarded(first)))
        elif mutant.scope == "derived":
            others = self._with_callees(self._dependents([first], mutant.variable))
        else:
            others = []
        return {line for each in (*own, *others) for line in each.lines}

    def _callers(self, function):
        return [each for each in self._statements if _calls(each, function)]

    def _with_callees(self, statements):
        found = list(statements)
        for statement in found:
            for function in self._functions:
                if "__global__" not in function.head and _calls(statement, function):
                    found += [each for each in function.statements if each not in found]
        return found

    def _other_halves(self, statement):
        """The other uses of the same flag, mutex or queue."""
        if queue := re.search(r"(\w+)\.(template )?(EnQue|DeQue|FreeTensor)", statement.text):
            uses = rf"\b{queue[1]}\."
            return [each for each in self._statements if re.search(uses, each.text)]
        if not half_of(statement):
            return []
        return [each for each in statement.function.statements if _is_same(each, statement)]

    def _around(self, removed, sync):
        """What runs between a synchronisation and the nearest like it, before and after."""
        found = []
        for step in (-1, 1):
            starts = list(removed)
            for start in starts:
                passed, is_open = _walk(start, step, sync, removed)
                found += passed
                if is_open:
                    starts += [each for each in self._callers(start.function) if each not in starts]
        return found

    def _guarded(self, statement):
        """What a condition decides about: its branches, and all that they jump over."""
        found = [statement, *statement.inside]
        jumps = any(re.match(r"(return|continue|break)\b", each.text) for each in statement.inside)
        if jumps and statement.text.startswith("if"):
            found += [each for each in statement.function.statements if each.start > statement.end]
        return found

    def _dependents(self, statements, variable=None):
        """These, and the statements that use a value which they set or return, and so on."""
        found = list(statements)
        for statement in found:
            function, new = statement.function, []
            names = _ASSIGNED.findall(statement.text)
            if variable and statement is statements[0]:
                names = [("", variable)]
            for is_field, name in names:
                declaration = rf"(?<!return)(?<!else)(?<=[\w>*&,]) {name}\b"
                own = [function.head, *(each.text for each in function.statements)]
                is_local = not name.endswith("_") and re.search(declaration, "\n".join(own))
                scope = function.statements if is_local and not is_field else self._statements
                new += [each for each in scope if _uses(each, name)]
            if statement.text.startswith("return "):
                new += self._callers(function)
            for each in new:
                found += [more for more in self._guarded(each) if more not in found]
        return found


def _is_same(statement, sync):
    if half := half_of(sync):
        return (half_of(statement) or [None])[0] == half[0]
    return statement.text == sync.text


def _walk(start, step, sync, removed):
    """The statements up to the next `sync` one way, and whether the function ends first."""
    statements, passed = start.function.statements, []
    partners = [each for each in statements if half_of(sync) and half_of(each) != half_of(sync)]

    def reaches_end(row):
        for each in row:
            if _is_same(each, sync) and each not in (*removed, *partners, start):
                return False
            passed.append(each)
        return True

    ahead = statements[statements.index(start) :: step]
    is_open = reaches_end(ahead)
    for loop in start.loops:
        body = loop.inside[::step]
        if body[-1] in passed:  # The walk goes on into the next or the previous round.
            reaches_end(body)
    return passed, is_open
