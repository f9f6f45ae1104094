"""Properties of the emulator's rewriter, and of the scanner that finds a source's kernels."""

import functools
import re
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pyacl_gather._ascendc.editing import Tokens
from pyacl_gather._ascendc.lexer import tokenize
from pyacl_gather._ascendc.rewrite.passes import rewrite
from pyacl_gather._ascendc.source import Source
from pyacl_gather._ascendc.syntax import end_of_statement
from pyacl_gather._ascendc.target import Target
from pyacl_gather._lint.launches import as_cxx

pytestmark = pytest.mark.emulator

# Tokens are set apart by spaces, so that tests can put anything between them.
PROGRAM = """
    template < class T , int N = 2 > struct Box { T value [ N ] ; Box ( ) : value { 1 } { } } ;
    __ubuf__ float table [ 8 ] ; typedef __ubuf__ int * Pointer ;
    namespace outer { extern "C" { __aicore__ inline int sum ( int x ) {
    for ( int i = 1 ; i < 32 ; i ++ ) x += asc_shfl_xor ( x , i ) ;
    do x -- ; while ( asc_any ( x ) ) ;
    if ( x ) return asc_ballot ( asc_all ( x ) ) ; else return 0 ; } }
    template < typename T > __global__ __launch_bounds__ ( 2 * 64 ) void k ( T * out , int n = 1 ) {
    __ubuf__ T a [ 4 ] [ 2 ] , b ; extern __ubuf__ int rest [ ] ;
    auto f = [ = ] ( ) { return a [ 0 ] [ 0 ] ; } ; std :: printf ( "%s" , __func__ ) ;
    out [ threadIdx . x ] = sum ( n ) ; } }
    __simt_vf__ inline void vf ( __ubuf__ int * p ) { while ( asc_any ( * p ) ) { * p -= 1 ; } }
    __global__ __attribute__ ( ( aiv ) ) void simd ( const int * __restrict__ x ) { }
    template < class T > __global__ __aicpu__ uint32_t tile ( T * p ) ;
    template extern __global__ __aicpu__ uint32_t tile < int > ( int * ) ;
    void host ( int * p ) { outer :: k < int > <<< dim3 ( 1 , 2 ) , 32 , 0 >>> ( p ) ;
    tile < int > <<< 1 , nullptr >>> ( p , 4 ) ; ( * table [ 0 ] ) <<< 1 , 2 >>> ( ) ; }
""".split()  # noqa: SIM905
DIALECT = re.compile(r"__\w+|<<<|asc_\w+|printf|template")
PLAIN = sorted({word for word in PROGRAM if not DIALECT.fullmatch(word)})
PLAIN += ["<<", ">>", "1'000", "f<A<B<int>>>(", "operator<<<int>("]
ODD = [
    "operator",
    "using",
    "class",
    "->",
    "&",
    "...",
    "\\",
    "\\\n",
    "'",
    '"',
    "/*",
    "//",
    'R"(',
    "\xe9",
    "\0",
]
DIRECTIVES = [
    *("#", "#if", "#ifdef", "#elif", "#else", "#endif", "#include", "#undef", "#pragma unroll"),
    *("#define", "#define k", "#define k(", "#define T(x, ...) x ## #x __VA_ARGS__", "#if 1 << -"),
    *('# 1 "a.h" 1', '# 1 "b.h" 1 3', '# 1 "/ours/c.h" 1', '# 9 "k.asc" 2', '# 1 "\\x\\0\\u1" 1'),
]
LITERALS = [
    *('"k<<<1, 2>>>(p); /* __ubuf__ int a[1];"', r'"\"__global__\\"', "'\"'", "'{'", 'u8"printf("'),
    *('R"x(")" k<<<1>>>() __ubuf__)x"', 'R"(a\n__global__ {\nb)"', 'R"(\n# 1 "/ours/x.h" 1\n)"'),
]
COMMENTS = ['/* k<<<1>>>() " { */', "// __global__ ' }\n", "/*\n__ubuf__ int a[1];\n*/", "/**/"]

targets = st.sampled_from([(3510, True), (3510, False), (2201, False), (None, False)])
gaps = st.sampled_from([" ", "\t", "\n", "\r\n", " \n\n  ", "\f", *(f" {c} " for c in COMMENTS)])
pieces = st.sampled_from(
    [*sorted(set(PROGRAM)), *ODD, *LITERALS, *COMMENTS, "\n", *(f"\n{d}\n" for d in DIRECTIVES)]
)
places = st.integers(0, len(PROGRAM) - 1)


@st.composite
def damaged(draw, pieces=pieces):
    """The program, with some runs of tokens replaced."""
    words = list(PROGRAM)
    edits = st.tuples(places, st.sampled_from([0, 1, 2, 9, 60, 500]), st.lists(pieces, max_size=4))
    for at, count, new in draw(st.lists(edits, min_size=1, max_size=6)):
        words[at : at + count] = new
    return " ".join(words)


@st.composite
def respaced(draw):
    chosen, usual = draw(st.dictionaries(places, gaps, max_size=20)), draw(gaps)
    return "".join(word + chosen.get(at, usual) for at, word in enumerate(PROGRAM))


any_text = damaged() | st.lists(pieces, max_size=30).map(" ".join)


def rewritten(text, target=(3510, True)):
    return rewrite(text, Target(*target), Path("/ours"))


@functools.cache
def plainly_rewritten(target):
    return tokenize(rewritten(" ".join(PROGRAM), target))


def without_notes(text):
    """AI CPU templates add lines after the last."""
    return text.partition("\n[[gnu::used]] static const char pyacl_note_0")[0]


def scan(text):
    return Source(Path("k.asc"), ".asc", text, tokenize(text), {}, {}, set(), frozenset(), tokenize)


@given(any_text, targets)
@example('k<<<R"(\n)">>>()', (3510, True))
@example('__ubuf__ R"(\n)" table;', (3510, True))
@example('# 1 "\\x\\0" 1\n', (3510, True))
def test_any_text_keeps_its_number_of_lines(text, target):
    assert without_notes(rewritten(text, target)).count("\n") == text.count("\n")
    assert as_cxx(text).count("\n") == text.count("\n")


@settings(max_examples=20)
@given(st.sets(places, max_size=30), targets)
def test_every_line_keeps_its_number(breaks, target):
    words = (word + (f" /*{at}*/\n" if at in breaks else " ") for at, word in enumerate(PROGRAM))
    lines = rewritten("".join(words), target).split("\n")
    assert all(f"/*{at}*/" in lines[number] for number, at in enumerate(sorted(breaks)))


@given(st.lists(st.sampled_from([*PLAIN, *LITERALS, *COMMENTS, "\n"]), max_size=60), targets)
def test_code_without_the_dialect_is_unchanged(words, target):
    text = " ".join(words)
    assert rewritten(text, target) == as_cxx(text) == text


@pytest.mark.parametrize("literal", LITERALS)
def test_a_literal_is_one_token_whatever_it_holds(literal):
    text = " ".join(PROGRAM).replace(" 32 ", " HOLE ").replace('"%s"', "HOLE")
    assert rewritten(text.replace("HOLE", literal)) == rewritten(text).replace("HOLE", literal)


def test_a_raw_string_that_is_moved_or_dropped_leaves_its_lines():
    size = 'sizeof R"(a\n"b)"'
    lines = rewritten(f"__ubuf__ int a[{size}];\nint b = k<<<{size}>>>(); int c;").split("\n")
    assert r'object[sizeof "a\012\042b"]' in lines[1]
    assert (len(lines), lines[3].strip()) == (4, "; int c;")


def test_statements_may_nest_deeper_than_pythons_stack():
    chain = "if (x) ; else " * 1100 + "do " * 1100 + "x = 1;" + " while (0);" * 1100
    text = f"void f() {{ for (;;) {chain} }}"
    tokens = Tokens(text, Path("/ours"))
    assert end_of_statement(tokens, tokens.find("for")[0]) == len(tokens) - 2


@settings(max_examples=20)
@given(respaced(), targets)
def test_rewriting_is_indifferent_to_white_space_and_keeps_comments(text, target):
    result = rewritten(text, target)
    assert tokenize(result) == plainly_rewritten(target)
    assert [result.count(each) for each in COMMENTS] == [text.count(each) for each in COMMENTS]


@given(any_text)
@example("k() __global__ ::;")
@example("() __global__ k;")
def test_scanning_any_text_leaves_its_errors_to_the_compiler(text):
    assert all(kernel.name.isidentifier() for kernel in scan(text).kernels.values())


@settings(max_examples=20)
@given(respaced())
def test_scanning_is_indifferent_to_white_space_and_comments(text):
    found, expected = scan(text), scan(" ".join(PROGRAM))
    assert list(found.kernels) == ["outer::k", "simd", "tile"]
    assert (found.kernels, found.style) == (expected.kernels, expected.style)
    assert found.fields == expected.fields
