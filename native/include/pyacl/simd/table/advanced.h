// The rows of the instruction table for the high-level API.
#pragma once

// clang-format off
#define PYACL_ADVANCED(ROW)
// clang-format on
