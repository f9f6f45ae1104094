// An operator call that comes again and again, with other addresses but otherwise the same.
#pragma once

#include <vector>

#include "core.h"

namespace pg {

// Without an executor of its own, its views may differ in their layouts too.
pg_status create_repeated(const pg_operator& op, int device, const std::vector<int64_t>& values,
                          bool keeps_executor, pg_handle& repeated) noexcept;
// The last `results` views are dense and writable. Each that has no block yet gets one, which the
// caller has to drop even after a failure.
pg_status launch_repeated(pg_handle repeated, const std::vector<const pg_view*>& views,
                          size_t results, const pg_index_rule* rule, pg_handle stream,
                          const char* label) noexcept;

}  // namespace pg
