// An operator call that comes again and again, with other addresses but otherwise the same.
#pragma once

#include <vector>

#include "core.h"

namespace pg {

pg_status create_repeated(const pg_operator& op, int device, const std::vector<int64_t>& values,
                          pg_handle& repeated) noexcept;
pg_status launch_repeated(pg_handle repeated, const pg_view* const* views,
                          const pg_index_rule* rule, pg_handle stream, const char* label) noexcept;

}  // namespace pg
