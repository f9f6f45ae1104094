// The rows of the instruction table for masks, and for moving lanes to, from and between registers.
#pragma once

// clang-format off
#define PYACL_REGISTER_MOVES(ROW)
// clang-format on
