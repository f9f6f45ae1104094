// What a mutated file includes. Python owns the table of switches, and gives its address.
#pragma once

#include <stdlib.h>

// Also notes that the mutant's place was reached. The checker must not see these accesses.
__attribute__((no_sanitize("address", "kernel-address"), noinline)) static int IsMutant(
    int number) {
  static unsigned char* table;
  if (!table) table = (unsigned char*)strtoull(getenv("MUTANT_SWITCHES"), nullptr, 10);
  table[2 * number + 1] = 1;
  return table[2 * number];
}

template <typename T>
static T Shifted(T value, int by) {
  return value + by;
}

// Macros, so that the accesses are on the atomic's line.
#define PLAIN_UPDATE(address, value) \
  ({                                 \
    auto* place_ = (address);        \
    auto old_ = *place_;             \
    *place_ = (value);               \
    old_;                            \
  })
#define PLAIN_ADD(address, value) PLAIN_UPDATE(address, old_ + decltype(old_)(value))
#define PLAIN_SUB(address, value) PLAIN_UPDATE(address, old_ - decltype(old_)(value))
#define PLAIN_MAX(address, value) PLAIN_UPDATE(address, old_ > (value) ? old_ : (value))
#define PLAIN_MIN(address, value) PLAIN_UPDATE(address, old_ < (value) ? old_ : (value))
#define PLAIN_EXCH(address, value) PLAIN_UPDATE(address, value)
#define PLAIN_CAS(address, expected, value)    \
  ({                                           \
    auto* place_ = (address);                  \
    auto old_ = *place_;                       \
    if (old_ == (expected)) *place_ = (value); \
    old_;                                      \
  })
