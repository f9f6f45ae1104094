#include "launch/convention.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace pg {
namespace {

using Words = std::array<Word, PG_FLOAT_WORDS + PG_MOST_WORDS>;
constexpr size_t kFewWords = 16;

template <size_t>
using WordAt = Word;

// On x86-64 and AArch64 the doubles fill the float registers, and the words the integer registers
// and then the stack. A function ignores what it does not declare.
template <size_t... Index>
Word call(void* function, const Words& words, std::index_sequence<Index...>) {
  using Function =
      Word (*)(double, double, double, double, double, double, double, double, WordAt<Index>...);
  double f[PG_FLOAT_WORDS];
  std::memcpy(f, words.data(), sizeof f);
  return reinterpret_cast<Function>(function)(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7],
                                              words[PG_FLOAT_WORDS + Index]...);
}

}  // namespace

Word call_packed(void* function, const pg_word* words, size_t word_count, void* packed) {
  const bool are_few = word_count <= PG_FLOAT_WORDS + kFewWords;
  Words filled;
  std::fill_n(filled.begin(), are_few ? PG_FLOAT_WORDS + kFewWords : filled.size(), 0);
  for (size_t i = 0; i < word_count; ++i) {
    char* source = static_cast<char*>(packed) + words[i].offset;
    const void* value = words[i].is_address ? static_cast<void*>(&source) : source;
    std::memcpy(&filled[i], value, sizeof(Word));
  }
  return are_few ? call(function, filled, std::make_index_sequence<kFewWords>())
                 : call(function, filled, std::make_index_sequence<PG_MOST_WORDS>());
}

}  // namespace pg
