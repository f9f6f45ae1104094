// The rows of the instruction table for copies and atomics.
#pragma once

// clang-format off
#define PYACL_COPIES(ROW)
// clang-format on
