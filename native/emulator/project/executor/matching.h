// Which column of a definition's dtypes and formats a call is for.
#pragma once

#include "project/executor/operands.h"

namespace emu::project {

// The format that tiling sees, and that is matched.
int plain_format(const Definition& definition, int format);

// Throws if there is none. If none has an array's own dtype, its values are converted.
size_t match_column(const Definition& definition, Operands& operands);

}  // namespace emu::project
