// What the instrumented build of a kernel calls before each access through a pointer.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "aicore/observer.h"
#include "pyacl/annotations.h"

using emu::notify;
using emu::Observer;
using pyacl::Access;

#define PYACL_ANNOUNCE(kind, address, bytes)                                            \
  if (bytes) {                                                                          \
    notify(&Observer::on_raw_access, kind, address, bytes, __builtin_frame_address(0)); \
    __asm__ volatile(""); /* A tail call would give up this frame. */                   \
  }

// Most loads are of the stack and of built-in variables, which no observer needs.
static inline bool is_private(const void* address) {
  const pyacl::Block* block = pyacl::running_block;
  return !block || block->stacks[0].holds(address, 0) || block->stacks[1].holds(address, 0);
}

#define PYACL_CALLBACKS(bytes)                                              \
  void pyaclEmu_load##bytes(const void* address) {                          \
    if (!is_private(address)) PYACL_ANNOUNCE(Access::kRead, address, bytes) \
  }                                                                         \
  void pyaclEmu_store##bytes(const void* address) { PYACL_ANNOUNCE(Access::kWrite, address, bytes) }

// As GCC and Clang lay them out.
struct TypeDescription {
  uint16_t kind;
  uint16_t width;  // Of an integer: twice the logarithm of its bits, and 1 more if it is signed.
  char name[1];
};

struct IndexSite {
  const char* file;
  uint32_t line, column;
  const TypeDescription *array, *index;
};

struct AlignmentSite {
  const char* file;
  uint32_t line, column;
  const void* type;
  uint8_t log_alignment;
};

extern "C" {

PYACL_CALLBACKS(1)
PYACL_CALLBACKS(2)
PYACL_CALLBACKS(4)
PYACL_CALLBACKS(8)
PYACL_CALLBACKS(16)

// The compiler calls these two for a type of another size, or with less alignment than its size.
void pyaclEmu_loadN(const void* address, size_t bytes) {
  notify(&Observer::on_note, pyacl::Note::kLooseAlignment, nullptr);
  PYACL_ANNOUNCE(Access::kRead, address, bytes)
}

void pyaclEmu_storeN(const void* address, size_t bytes) {
  notify(&Observer::on_note, pyacl::Note::kLooseAlignment, nullptr);
  PYACL_ANNOUNCE(Access::kWrite, address, bytes)
}

// The compiler's alignment check has failed. The instrumented build would go on, but optimised code
// moves types of 16 bytes and more with instructions that fault.
void pyaclEmu_misaligned(const AlignmentSite* site, const void* address) {
  const size_t alignment = size_t{1} << site->log_alignment;
  if (alignment >= 16) {
    notify(&Observer::on_misaligned, address, alignment, __builtin_frame_address(0));
    __asm__ volatile("");
  }
}

void pyaclEmu_bad_index(const IndexSite* site, uint64_t bits) {
  const int spare = 64 - std::min(1 << site->index->width / 2, 64);
  const int64_t index = site->index->width % 2 ? int64_t(bits << spare) >> spare : bits;
  notify(&Observer::on_bad_index, +site->array->name, index, __builtin_frame_address(0));
  __asm__ volatile("");
}

void* pyaclEmu_memset(void* dst, int value, size_t bytes) {
  PYACL_ANNOUNCE(Access::kWrite, dst, bytes)
  return std::memset(dst, value, bytes);
}

void* pyaclEmu_memmove(void* dst, const void* src, size_t bytes) {
  if (bytes) notify(&Observer::on_raw_copy, dst, src, bytes, __builtin_frame_address(0));
  return std::memmove(dst, src, bytes);
}

[[gnu::alias("pyaclEmu_memmove")]] void* pyaclEmu_memcpy(void* dst, const void* src, size_t bytes);

void pyaclEmu_sincosf(float x, float* sine, float* cosine) {
  PYACL_ANNOUNCE(Access::kWrite, sine, sizeof *sine)
  PYACL_ANNOUNCE(Access::kWrite, cosine, sizeof *cosine)
  sincosf(x, sine, cosine);
}

float pyaclEmu_modff(float x, float* whole) {
  PYACL_ANNOUNCE(Access::kWrite, whole, sizeof *whole)
  return modff(x, whole);
}

float pyaclEmu_frexpf(float x, int* exponent) {
  PYACL_ANNOUNCE(Access::kWrite, exponent, sizeof *exponent)
  return frexpf(x, exponent);
}

float pyaclEmu_remquof(float x, float y, int* quotient) {
  PYACL_ANNOUNCE(Access::kWrite, quotient, sizeof *quotient)
  return remquof(x, y, quotient);
}
}

PYACL_PER_CORE uint64_t pyacl::operations_done;

void pyacl::tell_observers(Note note, const void* address) {
  notify(&Observer::on_note, note, address);
}

void pyacl::note_wrap(const char* what, const char* variable, int64_t value, int64_t wrapped) {
  notify(&Observer::on_wrap, what, variable, value, wrapped);
}

void pyacl::note_argument(const char* what, const char* variable, int64_t value) {
  notify(&Observer::on_argument, what, variable, value);
}

void pyacl::LocalArray::note_stack(int64_t change) { notify(&Observer::on_local_array, change); }
