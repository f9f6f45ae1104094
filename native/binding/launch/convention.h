// Calls of C functions whose signature is known only at run time.
#pragma once

#include "core.h"

namespace pg {

using Word = uint64_t;

// `words` says which part of `packed` each register and stack slot gets. Returns the integer
// result register.
Word call_packed(void* function, const pg_word* words, size_t word_count, void* packed);

}  // namespace pg
