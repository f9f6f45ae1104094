// The C API spells a conversion's round mode in its name.
#pragma once

// Gives NEXT(name with the suffix, mode, ...) for each of the five usual modes.
#define PYACL_EACH_ROUNDING(NEXT, name, ...) \
  NEXT(name##_rn, CAST_RINT, __VA_ARGS__)    \
  NEXT(name##_rna, CAST_ROUND, __VA_ARGS__)  \
  NEXT(name##_rd, CAST_FLOOR, __VA_ARGS__)   \
  NEXT(name##_ru, CAST_CEIL, __VA_ARGS__)    \
  NEXT(name##_rz, CAST_TRUNC, __VA_ARGS__)
