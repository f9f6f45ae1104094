"""Random launches, compiled and run. The generator knows what each must do, and on which line."""

import random

import pytest
from rewrite_support import build, reports

from pyacl_gather._lint import lint

HEAD = r"""#include "harness.h"
template <class T> struct Box { static constexpr int depth = T::depth + 1; };
struct Flat { static constexpr int depth = 1; };
template <class T> constexpr int kDepth = T::depth;
template <class T> constexpr int depth() { return T::depth; }
template <int A, int B> constexpr int sum() { return A + B; }
namespace space {
template <class T = Flat> __global__ void put(int* out, int digit, int line) {
  *out = (((line * 10 + digit) * 10 + T::depth) * 10 + gridDim.x) * 10 + blockDim.x;
}
}
using space::put;
int main() {
start();
int zero = 0, one = 1, spare = 0;
struct { int digits[10] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}; } table, *row = &table;
"""
GAPS = [
    *("", "", "", "", " ", "\t", "\n", "\r\n", " \\\n ", "\n" * 9),
    *(' /* >>>( " */', " /*\n<<< ' \n*/", " // >>>( \\\n <<< ;\n"),
]
TEXTS = {'">>>("': 4, r'"\"<<<"': 4, 'R"(">>>()"': 5, 'R"x()"\n>>>()x"': 7, 'R"(\\\n)"': 2}


def boxes(depth):
    return ["Box", "<"] * (depth - 1) + ["Flat", ">" * (depth - 1)]


def number(rng, value):
    """The pieces of an expression with a value from 1 to 9. Gaps may go between them."""
    text = rng.choice(list(TEXTS))
    *opening, closing = boxes(value)
    forms = [
        [f"{value}"],
        [f"{2 * value}", ">>", "1"],
        [f"{value}", "<<", "zero"],
        [f"1'00{value}", "-", "1'000"],
        ["'>'", "-", "'\"'", f"- {28 - value}"],
        ["zero", "<", "one", "?", f"{value}", ":", "0"],
        ["one", ">", "zero", "?", f"{value}", ":", "0"],
        ["int", "(", "sizeof ", text, ")", f"- {TEXTS[text] + 1} + {value}"],
        ["kDepth", "<", *opening, f"{closing}>"],
        ["depth", "<", *opening, f"{closing}>", "(", ")"],
        ["sum", "<", "0", ",", f"{value}", ">", "(", ")"],
        ["[", "]", "{", f"return {value}", ";", "}", "(", ")"],
        ["row", "->", "digits", "[", f"{value}", "]"],
        [f"{value}", "+", "0", "*", "spare", "--"],
    ]
    form = rng.choice(forms)
    return ["(", *form, ")"] if rng.random() < 0.15 and "--" not in form else form


def launch(rng):
    """The pieces of a statement, and the last four digits of what it stores."""
    digit, depth, blocks, threads = (rng.randint(1, most) for most in (9, 4, 5, 5))
    *opening, closing = boxes(depth)
    callee = [*rng.choice([[], ["space", "::"], ["::", "space", "::"]]), "put"]
    callee += ["<", *opening, f"{closing}>"] if depth > 1 or rng.random() < 0.5 else []
    slots = [*number(rng, blocks), ",", *number(rng, threads)]
    slots += rng.choice([[], [], [",", "0"], [",", "0", ",", "stream"]])
    arguments = ["memory", ",", *number(rng, digit), ",", " LINE"]
    call = [*callee, "<<<", *slots, ">>>", "(", *arguments, ")"]
    if slots.count("--") + arguments.count("--") > 1:  # That would be undefined.
        return launch(rng)
    around = [
        ([], []),
        (["if", "(", "one", ")"], []),
        (["if (zero) {} else "], []),
        (["(", "void", ")"], []),
        (["zero", "?", "void()", ": "], []),
        (["[&]", "{", "return "], [";", "}", "()"]),
        ([], [",", "(void)depth<Box<Box<Flat>>>()"]),
    ]
    before, after = rng.choice(around)
    return [*before, *call, *after, ";"], int(f"{digit}{depth}{blocks}{threads}")


def program(seed, count):
    """A source, and what each of its launches must store."""
    rng, text, expected = random.Random(seed), HEAD, {}
    for name in map(str, range(count)):
        pieces, digits = launch(rng)
        for piece in pieces:
            if piece == " LINE":  # Unlike __LINE__, this is filled in after the rewrite.
                expected[name] = (text.count("\n") + 1) * 10_000 + digits
                piece = " __builtin_LINE()"
            text += piece + rng.choice(GAPS)
        text += f' report("{name}");\n'
    return text + "(void)spare, (void)row, (void)zero, (void)one; }\n", expected


@pytest.mark.emulator
def test_random_launches_do_what_they_say_and_lint_reads_them(tmp_path):
    text, expected = program(seed=0, count=120)
    built = build(tmp_path, {"main.asc": text}, simt=True, options=["-w"])
    outcomes = reports(built)
    assert {name: outcomes[name] for name in expected} == {
        name: (0, 0, value, "") for name, value in expected.items()
    }
    assert lint(tmp_path / "main.asc", "dav-3510", [], enable_simt=True) == []
