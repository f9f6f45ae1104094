"""Each rule, on a faulty source and its corrected twin.

A source holds both: `«faulty¦corrected»`. A comment names the rules that its line breaks.
"""

import re

import pytest

from pyacl_gather._lint import lint, nodes
from pyacl_gather._lint.findings import REMEDIES

QUALIFIERS = """
#include "kernel_operator.h"
#include "acl/acl.h"
#define DEVICE __aicore__ inline
#define TWICE(x) twice(x)
«inline¦DEVICE» int twice(int x) { return 2 * x; }  // missing-qualifier
«¦__aicore__» inline int deeper(int x) { return x; }  // missing-qualifier
«¦__aicore__» inline int outer(int x) { return deeper(x); }  // missing-qualifier
template <class T> «¦__aicore__» inline T same(T x) { return x; }  // missing-qualifier
inline int host_only(int x) { return x * 0.5; }
constexpr int folded(int x) { return x + 1; }
__aicore__ inline int declared(int x);
inline int declared(int x) { return x; }
inline int overloaded(float) { return 0; }
__aicore__ inline int overloaded(int) { return 1; }
struct Plain { int a = 1; AscendC::GlobalTensor<float> tensor; };
struct Counter {
  «¦__aicore__» Counter() {}  // missing-qualifier
  «¦__aicore__» ~Counter() {}  // missing-qualifier
  «¦__aicore__» int next() { return ++n; }  // missing-qualifier
  «¦__aicore__» int operator+(int x) { return n + x; }  // missing-qualifier
  int on_host() { return n; }
  int n = 0;
};
struct Base { __aicore__ Base(int) {} };
struct Derived : Base { using Base::Base; };
template <class T> struct Op {
  «¦__aicore__» Op() {}  // missing-qualifier
  «¦__aicore__» void Init() {}  // missing-qualifier
  __aicore__ void Process() { Step(), this->Other<T>(); }
  template <class U> «¦__aicore__» void Other() {}  // missing-qualifier
  «¦__aicore__» void Step() {}  // missing-qualifier
};
template <class T> __global__ __vector__ void never_launched(__gm__ T* out) {
  Op<T> op;
  op.Init();
  op.Process();
  out[0] = same(out[1]) + overloaded(out[2]);
}
struct Member { «¦__aicore__» Member() {} };  // missing-qualifier
struct Element { «¦__aicore__» Element() {} };  // missing-qualifier
struct Last { «¦__aicore__» ~Last() {} };  // missing-qualifier
struct Passing { «¦__aicore__» ~Passing() {} };  // missing-qualifier
struct Lent { ~Lent() {} };
__aicore__ inline Lent& lend(Lent& lent) { return lent; }
__aicore__ inline void borrow(Lent& lent) { lend(lent); }
«¦__aicore__» inline int by_default() { return 1; }  // missing-qualifier
struct Middle { Member member; Element elements[2]; Last last; };
struct Chosen { Chosen() {} __aicore__ Chosen(int) {} };
struct Whole : Chosen {
  __aicore__ Whole() : Chosen(1), chosen(2), given(3) {}
  int given = host_only(1), left = by_default();
  Middle middle;
  Chosen chosen, other{3}, *pointer;
};
struct Policy { «¦__aicore__» static int get() { return 1; } };  // missing-qualifier
template <class P> __global__ __vector__ void launched(__gm__ int* out) { *out = P::get(); }
__global__ __vector__ void kernel(__gm__ int* out) {
  Plain plain, copy = plain;
  Derived derived(1);
  Whole whole;
  Passing();
  Counter counter;
  out[0] = TWICE(counter.next()) + outer(counter + 1) + folded(2) + declared(1) + overloaded(1);
  auto add = [&](int x) «¦__aicore__» { return x + out[0]; };  // missing-qualifier
  auto generic = [&](auto x) «¦__aicore__» { return x; };  // missing-qualifier
  out[1] = add(1) + generic(2) + sizeof(host_only(1));
  «aclrtSynchronizeDevice();¦»  // host-call
}
void host(int* out, void* stream) {
  auto start = [&](auto policy) { launched<decltype(policy)><<<host_only(2), 0,
                                                               stream>>>(out); };
  start(Policy{});
}
"""

SPACES = """
#include "kernel_operator.h"
#include "c_api/asc_simd.h"
using Floats = __gm__ float*;
typedef «¦__gm__» float* Alias;
struct Tiling { int count; float scale; };
struct Arguments { «¦__gm__» float* x; };  // address-space
struct Holder {
  __aicore__ Holder(Floats x) : first(x) {}  // address-space
  __aicore__ void set(Floats x) { second = x; }  // address-space
  «¦__gm__» float *first, *second;
};
__aicore__ inline float load(const «¦__gm__» float* x) { return *x; }
__aicore__ inline «¦__gm__» float* next(Floats x) { return x + 1; }  // address-space
__aicore__ inline void bump(int* local, int& other) { ++*local, ++other; }
template <class T> __aicore__ inline void any_space(T* p) { T* q = p; *q = 0; }
template <class P> __aicore__ inline P any_pointer(P p) { P q = p; return q; }
__global__ __vector__ void bare(«¦__gm__» float* x) {}  // address-space
template <class T> __global__ __vector__ void generic(«¦__gm__» T* x,  // address-space
                                                      GM_ADDR y) {
  auto typed = reinterpret_cast<«¦__gm__» T*>(y);  // address-space
  AscendC::GlobalTensor<T> tensor;
  auto physical = («¦__gm__» T*)tensor.GetPhyAddr();  // address-space
  auto function = any_pointer<T>;
}
__global__ __vector__ void kernel(GM_ADDR raw, float __gm__* x, __gm__ Tiling* tiling,
                                  __gm__ half* halves, Arguments arguments) {
  __ubuf__ float tile[8], grid[2][8];
  float local[8];
  «¦__gm__» float* moved = x + 1;  // address-space
  Alias aliased = &x[2];  // address-space
  «¦__ubuf__» float* row = grid[1];  // address-space
  auto cast = («¦__gm__» float*)raw;  // address-space
  auto crossed = (__ubuf__ float*)«x¦tile»;  // address-space
  auto deduced = x;
  auto* starred = x;
  «¦__gm__» float* from_auto = deduced;  // address-space
  «¦__gm__» float* from_starred = starred;  // address-space
  «¦__gm__» int* field = &tiling->count;  // address-space
  «¦__gm__» float& element = x[0];  // address-space
  bool same = x == «tile¦deduced»;  // address-space
  local[0] = load(x);  // address-space
  arguments.x[0] = 1;
  Tiling copy = «*tiling¦{tiling->count, tiling->scale}»;  // struct-copy
  «tiling[1] = copy¦tiling[1].count = copy.count»;  // struct-copy
  AscendC::GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(«local¦x»);  // address-space
  asc_copy_gm2ub(«x, tile¦tile, x», 32);  // address-space

  Tiling other = copy;
  half number = halves[0];
  halves[1] = number;
  auto count = tiling->count;
  bump(&count, count);
  const float& value = x[0];
  __gm__ float* null = nullptr;
  __ubuf__ float* by_address = (__ubuf__ float*)(uint64_t)raw;
  __gm__ float* physical = tensor.GetPhyAddr(0);
  __gm__ float* far = any_pointer(x) + (tile - grid[0]);
  any_space(x), any_space(tile), any_space(local);
  for (auto& each : tile) each = 0;
  for (float each : tile) local[0] += each;
  auto get = [&]() __aicore__ { return x; };
  __gm__ float* got = get();
}
void host(uint8_t* raw) { bare<<<1, 0>>>((float*)raw); }
"""

LANGUAGE = """
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <typeinfo>
#include <vector>
#include "kernel_operator.h"
using namespace std;
constexpr float log_of(int n) { return n < 2 ? 0 : 0.5 + log_of(n / 2); }
constexpr float halve(float x) { return x * «0.5¦0.5f»; }  // double
template <class T, int N> __global__ __vector__ void never_launched(__gm__ T* x) {
  *(x + 1) = x[0] * «0.5¦T(0.5)»;  // double
  x[2] = 1.0 / N;
  «std::vector<T>¦T» list;  // standard-library
}
«¦__gm__» int counter;  // global-variable
int host_counter;
const int kLimit = 4;
constexpr int kTable[] = {1, 2};
constexpr double kHalf = 0.5;
const char* kName = "name";  // global-string
const char* const kNames[] = {"a", "b"};  // global-string
thread_local int mine;  // thread-local
struct Shape { «virtual¦» __aicore__ int sides() { return 0; } };  // virtual
__aicore__ inline int odd(int n);
__aicore__ inline int even(int n) { return n ? odd(n - 1) : 1; }  // recursion
__aicore__ inline int odd(int n) { return «n ? even(n - 1) : 0¦n & 1»; }  // recursion
template <int N> __aicore__ inline int down() { if constexpr (N) return down<N - 1>(); return 0; }
template <class T> __aicore__ inline T square(T x) { return x * x; }  // double
__global__ __vector__ void kernel(__gm__ float* x, __gm__ int* n,
                                  «double¦float» scale) {  // double
  x[0] = x[1] * «0.5¦0.5f»;  // double
  x[0] *= «kHalf¦float(kHalf)»;  // double
  x[0] = x[1] > «0.0¦0.0f»  // double
             ? 1.0f : 0.0f;
  x[0] = static_cast<«double¦float»>(n[0]);  // double
  x[0] = square<«double¦float»>(2);  // double
  «double¦float» sum;  // double
  float folded = 0.5, ratio = 1.0 / 3;
  x[0] = log_of(8) + halve(x[1]) + INFINITY + NAN + __builtin_expect(n[0], 0);
  AscendC::printf("%f", x[0]);
  printf("%f %d", x[0], int(sizeof(double)));
  assert(n[0] > 0);
  n[0] = «std::min(n[1], 2)¦n[1] < 2 ? n[1] : 2»;  // standard-library
  x[0] = «std::sqrt(x[1])¦x[1]»;  // standard-library
  «std::vector<int> list¦int list[2]»;  // standard-library
  «std::array<int, 2>¦int» pair{};  // standard-library
  «memset(&folded, 0, 4)¦folded = 0»;  // standard-library
  constexpr float kMost = std::numeric_limits<float>::max();
  if constexpr (std::is_same<int, float>::value || std::is_same_v<int, float>) n[0] = 0;
  «int* made = new int;¦»  // dynamic-memory
  «new (std::nothrow) int¦new (&folded) int»;  // dynamic-memory
  «delete made;¦»  // dynamic-memory
  «malloc(4);¦»  // dynamic-memory
  «try {} catch (...) {}¦»  // exception
  if (n[0]) «throw 1¦return»;  // exception
  Shape shape;
  «typeid(shape);¦»  // rtti
  «dynamic_cast<Shape*>(&shape);¦»  // rtti
  «thread_local¦» int own = «mine¦0»;  // thread-local
  counter += kLimit + kTable[n[0]] + even(3) + down<2>();
  printf("%s", «kName¦"name"», «kNames[0]¦"a"»);
}
void by_value(«bfloat16_t¦float» value, bfloat16_t many[]) {}  // host-bfloat16
double host(std::vector<double> values, bfloat16_t* named) {
  «bfloat16_t¦float» value = 1.0f;  // host-bfloat16
  float read = «named[0]¦0»;  // host-bfloat16
  std::vector<«bfloat16_t¦uint16_t»> list(4);  // host-bfloat16
  try { throw std::max(values[0], 0.5 * ++host_counter); } catch (...) {}
  return host(values, named + sizeof(bfloat16_t));
}
"""

VECTOR_FUNCTIONS = """
#include "kernel_operator.h"
#include "c_api/asc_simd.h"
#include "simt_api/asc_simt.h"
constexpr int kTable[] = {1, 2, 3};
template <int Width = «warpSize¦32»> struct Group {};  // warp-size
«__aicore__¦__simt_callee__» inline int helper(int x) { return x; }
«__simt_callee__¦__simd_callee__» inline int lanes() { return 64; }
«¦__simt_callee__» inline int bare(int x) { return x; }  // missing-qualifier
«__aicore__¦__callee__» inline int inner() { return 1; }
__callee__ inline int shared() { return inner(); }  // vf-call
template <class T> __simt_vf__ __launch_bounds__(256) inline void threads(__gm__ T* out,
    «¦__ubuf__» T* tile) {  // address-space
  «static¦» int calls = 0;  // static-local
  __ubuf__ T scratch[32];
  out[0] = helper(1) + bare(2) + shared();  // vf-call
  out[1] = kTable[«threadIdx.x¦1»];  // global-table
  out[2] = AscendC::«¦Simt::»GetBlockIdx();  // vf-call
  out[3] = sqrtf(float(threadIdx.x)) + max(1, 2) + abs(-1) + isnan(1.0f) + warpSize;
  asc_atomic_add(out, 1);
  «AscendC::PipeBarrier<PIPE_ALL>¦asc_syncthreads»();  // vf-call
  «asc_get_block_idx¦laneid»();  // vf-call
}
__simt_vf__ __aicore__ inline void older() { helper(1); }  // vf-call
__simd_vf__ inline void registers(«__gm__¦__ubuf__» float* tile) {  // address-space
  int count = lanes();  // vf-call
  «asc_syncthreads¦asc_get_vf_len»();  // vf-call
}
«¦__simt_vf__» inline void unmarked() {}  // missing-qualifier
__global__ __vector__ void kernel(__gm__ float* out) {
  __ubuf__ float tile[64];
  asc_vf_call<threads<float>>(dim3(32), «tile¦out», tile);  // address-space
  AscendC::Simt::VF_CALL<threads<float>>(dim3(32), «tile¦out», tile);  // address-space
  asc_vf_call<registers>(«out¦tile»);
  asc_vf_call<unmarked>(dim3(1));
}
"""

PURE_SIMT = """
#include <cmath>
#include "simt_api/asc_simt.h"
struct Pair { int a, b; };
«¦__aicore__» inline int helper(int x) { return x; }  // missing-qualifier
__aicore__ inline int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
template <class T> __global__ void scale(T* x) { x[threadIdx.x] *= x[0]; }  // double
__global__ void kernel(float* x, Pair* pairs) {
  __ubuf__ float tile[32];
  float* either = threadIdx.x ? x : tile;
  Pair pair = pairs[0];
  auto lambda = [&](int i) { return x[i] * «2.0¦2.0f»; };  // double
  x[0] = helper(factorial(3)) + float(lambda(1)) + float(threadIdx.x);  // double
  x[1] = «std::exp¦expf»(x[2]);  // standard-library
  x[2] = «sqrt(2 * pair.a)¦sqrtf(2 * pair.a)»;  // double
}
#define LAUNCH(kernel, ...) kernel<<<dim3(1), dim3(32), 0, nullptr>>>(__VA_ARGS__)
void host(«double¦float»* x) { LAUNCH(scale, x); }
template <class... T> void each(T*... x) { (scale<<<1, 32>>>(x), ...); }
"""

OLDER_CHIP = """
__global__ __vector__ void kernel(__gm__ float* x, uint32_t count) {
  x[0] = «count¦int32_t(count)»;  // unsigned-float
  count = static_cast<«uint32_t¦int32_t»>(x[0]);  // unsigned-float
  x[1] = x[0] / «sizeof(float)¦4»;  // unsigned-float
  count *= «x[0]¦int32_t(x[0])»;  // unsigned-float
  if (x[0]) x[1] = 0;
}
float host(uint32_t count) { return count; }
"""

NARROW_SCALARS = """
#include "kernel_operator.h"
using namespace AscendC;
constexpr half kOne = 1.0f;
template <class T> __aicore__ inline T twice(T x) { return x + x; }  // scalar-half
template <class T> __aicore__ inline float widen(T x) { return x; }  // bfloat16-cast
__global__ __vector__ void kernel(__gm__ «half¦float»* h, __gm__ bfloat16_t* b, __gm__ float* x) {
  h[0] = h[1] * h[2];  // scalar-half
  h[0] += 1;  // scalar-half
  h[0] = -h[1];  // scalar-half
  ++h[0];  // scalar-half
  if (h[0] < h[1]) x[0] = twice(h[0]);  // scalar-half
  const half narrow = x[0], folded = -kOne * half(2);
  x[0] = float(narrow) * float(folded) + narrow * x[1];
  x[0] = «static_cast<float>¦ToFloat»(b[0]);  // bfloat16-cast
  x[0] = «b[0]¦Cast(b[0])»;  // bfloat16-cast
  b[0] = «x[0]¦ToBfloat16(x[0])»;  // bfloat16-cast
  b[0] = «b[1] + b[2]¦b[1]»;  // bfloat16-cast
  x[0] = widen(«b[0]¦narrow»);
  const bfloat16_t constant = 1.5f, copy = b[1];
  b[2] = constant, b[3] = copy;
  GlobalTensor<float> tensor;
  «tensor.ReinterpretCast<int32_t>()¦LocalTensor<float>().ReinterpretCast<half>()»;  // missing-name
}
half host(half a) { return a * a; }
"""

C_API_ALONE = """
#include <cassert>
#include <cstdio>
#include "c_api/asc_simd.h"
«¦#include "kernel_operator.h"»
«¦#if __has_include("utils/base/helpers.h")»
#include "utils/base/helpers.h"  // missing-name
«¦#endif»
template <class T> __simd_vf__ inline void nothing(__ubuf__ T* tile) {}
__simd_vf__ inline void lookup(__ubuf__ float* tile) {
  vector_uint32_t index;
  vector_float values;
  vector_bool all;
  «values = asc_gather(¦asc_gather(values, »tile, index, all);  // missing-name
}
template <class T> __aicore__ inline void never_called(__ubuf__ T* tile) {
  asc_vf_call<nothing<T>>(tile);  // missing-include
}
__global__ __vector__ void kernel(GM_ADDR bytes) {  // missing-include
  __ubuf__ float tile[64];
  asc_vf_call<lookup>(tile);  // missing-include
  printf("%d", 1);  // missing-include
  assert(bytes[0]);  // missing-include
  if ASC_IS_AIV asc_init();
}
void host(int n) { assert(n), printf("%d", n); }
"""

CPP_API_ALONE = """
#include <cmath>
#include "kernel_operator.h"
«¦#include "simt_api/asc_simt.h"»
«¦#include "c_api/asc_simd.h"»
template <class T> __simt_vf__ inline void threads(__gm__ T* out) {
  asc_syncthreads();  // missing-include
  asc_atomic_add(out, 1);  // missing-include
  out[0] = asc_shfl(out[1], 0);  // missing-include
  out[1] = sqrtf(2.0f);  // missing-include
  AscendC::Simt::AtomicAdd(out, AscendC::Simt::WarpActiveMask());
}
__simd_vf__ inline void registers() {}
template <class T> __global__ __vector__ void never_launched(__gm__ T* out) {
  asc_vf_call<threads<T>>(dim3(32), out);  // missing-include
  AscendC::Simt::VF_CALL<threads<T>>(dim3(32), out);
  asc_vf_call<registers>();
  if ASC_IS_AIV AscendC::printf("%d", 1);  // missing-include
}
"""

SIMT_PARTS = """
#include "simt_api/«device_warp_functions¦asc_bf16».h"
#define GM_ADDR uint8_t*
__global__ void kernel(int* out, half* h, bfloat16_t* b, GM_ADDR own) {
  out[0] = asc_shfl(out[1], 0) + laneid();
  asc_syncthreads();  // missing-include
  asc_atomic_add(out, 1);  // missing-include
  out[0] = __popc(out[1]);  // missing-include
  out[0] = max(out[1], 2);  // missing-include
  h[0] = asc_shfl(h[1], 0);  // missing-include
  b[0] = asc_shfl(b[1], 0);  // missing-include
  «AscendC::¦»printf("%d", 1);  // missing-include missing-name
  assert(out[0]);  // missing-include
}
"""

SIMT_HALVES = """
#include "simt_api/«asc_fp16¦asc_bf16».h"
template <class T> __aicore__ inline T lead(T x) { return asc_shfl(x, 0); }  // missing-include
__global__ void kernel(half* h, bfloat16_t* b, «GM_ADDR¦uint8_t*» bytes) {  // missing-name
  h[0] = asc_shfl(hexp(h[1]), 0) * h[2];
  b[0] = lead(b[1]);
  asc_syncthreads();
}
"""

AI_CPU = """
#include "«utils/debug/asc_assert¦aicpu_api».h"
__global__ __aicpu__ uint32_t tile(«GM_ADDR¦uint8_t*» bytes) {  // missing-name
  «¦AscendC::»printf("%d", bytes[0]);  // aicpu-printf
  AscendC::printf("%d", bytes[0]);  // missing-include
  AscendC::«PRINTF¦printf»("%d", bytes[0]);  // missing-name
  return 0;
}
"""

SOURCES = {
    "narrow_scalars": (NARROW_SCALARS, "dav-2201"),
    "c_api_alone": (C_API_ALONE, "dav-3510"),
    "cpp_api_alone": (CPP_API_ALONE, "dav-3510"),
    "simt_parts": (SIMT_PARTS, "dav-3510"),
    "simt_halves": (SIMT_HALVES, "dav-3510"),
    "ai_cpu": (AI_CPU, "dav-2201"),
    "qualifiers": (QUALIFIERS, "dav-3510"),
    "spaces": (SPACES, "dav-2201"),
    "language": (LANGUAGE, "dav-3510"),
    "vector_functions": (VECTOR_FUNCTIONS, "dav-3510"),
    "pure_simt": (PURE_SIMT, "dav-3510"),
    "older_chip": (OLDER_CHIP, "dav-2201"),
}


def marked(text):
    lines = enumerate(text.splitlines(), start=1)
    return {(n, rule) for n, line in lines for rule in line.partition("  // ")[2].split()}


def findings_in(folder, name, variant):
    text, arch = SOURCES[name]
    path = folder / f"{name}{'.aicpu' if '__aicpu__' in text else '.asc'}"
    path.write_text(re.sub("«(.*?)¦(.*?)»", variant, text))
    return lint(path, arch, [], enable_simt=False)


@pytest.mark.emulator
@pytest.mark.parametrize("name", SOURCES)
def test_faulty_source_gives_exactly_the_marked_findings(tmp_path, name):
    findings = findings_in(tmp_path, name, r"\1")
    found = {(finding.line, finding.rule) for finding in findings}
    assert sorted(found) == sorted(marked(SOURCES[name][0]))


@pytest.mark.parametrize("name", SOURCES)
def test_corrected_twin_is_clean(tmp_path, name):
    assert list(map(str, findings_in(tmp_path, name, r"\2"))) == []


def test_libclang_is_asked_only_for_the_values_of_variables(tmp_path, monkeypatch):
    # Given a template's overloaded name, it reads stray memory and crashes now and then.
    kinds, native = set(), nodes.native

    def spy(name, *types):
        def call(cursor):
            kinds.add(cursor.kind.name)
            return native(name, *types)(cursor)

        return call if name == "Cursor_getVarDeclInitializer" else native(name, *types)

    monkeypatch.setattr(nodes, "native", spy)
    findings_in(tmp_path, "spaces", r"\2")
    assert kinds == {"VAR_DECL", "PARM_DECL"}


@pytest.mark.emulator
def test_every_rule_has_a_faulty_line():
    assert {rule for text, _ in SOURCES.values() for _, rule in marked(text)} == set(REMEDIES)
