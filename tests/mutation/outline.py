"""The device functions and statements of a source file that clang-format has laid out."""

import re
from dataclasses import dataclass, field

_NOT_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|^[ \t]*#[^\n]*', re.S | re.M)
_DEVICE = re.compile(r"__(global|aicore|sim[dt]_vf)__")
_CONTROL = re.compile(r"(if|for|while|switch)\b[^({]*(\(|(?=\{))")
_BETWEEN = re.compile(r"(\s|else\b|case \w+:|default:)*")
_LAMBDA = re.compile(r"__aicore__ \{")


@dataclass(eq=False)
class Function:
    file: "File"
    name: str
    head: str
    #: In the order of the text, nested ones included.
    statements: list = field(default_factory=list)


@dataclass(eq=False)
class Statement:
    """A simple statement, or the header of one that has others inside it."""

    function: Function
    start: int
    end: int
    parents: tuple

    @property
    def text(self):
        return self.function.file.code[self.start : self.end]

    @property
    def lines(self):
        file = self.function.file
        return {(file.name, n) for n in range(file.line(self.start), file.line(self.end) + 1)}

    @property
    def loops(self):
        return [each for each in self.parents if re.match(r"(for|while)\b", each.text)]

    @property
    def inside(self):
        return [each for each in self.function.statements if self in each.parents]


def closing(code, at):
    """The place of the bracket that closes the one at `at`."""
    depth = 0
    for place in range(at, len(code)):
        depth += (code[place] in "([{") - (code[place] in ")]}")
        if not depth:
            return place
    raise ValueError(f"unclosed bracket: {code[at : at + 40]}")


def arguments(code, at):
    """The start and end of each argument in the brackets that open at `at`."""
    spans, start, end = [], at + 1, closing(code, at)
    while at < end:
        at = closing(code, at + 1) + 1 if code[at + 1] in "([{" else at + 1
        if at == end or code[at] == ",":
            spans.append((at - len(code[start:at].lstrip()), at))
            start = at + 1
    return spans


class File:
    """`path` is where the text comes from, and `name` what the compiler knows it as."""

    def __init__(self, path, name, text):
        self.path, self.name, self.text = path, name, text
        self.code = _NOT_CODE.sub(lambda match: re.sub(r".", " ", match[0]), text)
        self.functions = []
        at = 0
        while match := re.compile(r"([^;{}]*)\{").search(self.code, at):
            head, at = match[1], match.end()
            names = re.findall(r"\b(?!__)(\w+)\(", head)
            if names and (_DEVICE.search(head) or name.endswith(".aicpu")):
                self._function(names[0], head, at - 1)
            if not re.search(r"\b(namespace|class|struct) [\w ]*$", head):
                at = closing(self.code, at - 1) + 1

    def line(self, at):
        return self.code.count("\n", 0, at) + 1

    def _function(self, name, head, at):
        self.functions.append(function := Function(self, name, head))
        self._statement(function, at, ())

    def _statement(self, function, at, parents):
        """Add what starts at `at` to the function, and return its end."""
        code = self.code
        at = _BETWEEN.match(code, at).end()
        if code[at] == "{":
            end, at = closing(code, at), at + 1
            while code[at:end].strip():
                at = self._statement(function, at, parents)
            return end + 1
        function.statements.append(new := Statement(function, at, at, parents))
        if control := _CONTROL.match(code, at):
            new.end = closing(code, control.end() - 1) + 1 if control[2] else control.end()
            end = self._statement(function, new.end, (*parents, new))
            if control[1] == "if" and re.compile(r"\s*else\b").match(code, end):
                return self._statement(function, end, (*parents, new))
            return end
        end = at
        while code[end] != ";":
            end = closing(code, end) + 1 if code[end] in "([{" else end + 1
        new.end = end + 1
        if body := _LAMBDA.search(code, at, end):
            new.end = body.end() - 1
            if named := re.search(r"(\w+) = \[", new.text):
                self._function(named[1], new.text, new.end)
            else:
                self._statement(function, new.end, (*parents, new))
        return end + 1
