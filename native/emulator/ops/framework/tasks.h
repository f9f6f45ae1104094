// Work that is given as a function of a task's number, and work that consists of several steps.
#pragma once

#include <functional>

#include "check/footprint.h"
#include "device/work.h"

namespace emu {

using Trace = std::function<void(check::Footprint&)>;
using Works = std::vector<std::unique_ptr<Work>>;

// Threads share the tasks, which have `elements` to do between them.
std::unique_ptr<Work> new_tasks(const char* name, int64_t count, int64_t elements,
                                std::function<void(int64_t)> run, Trace trace = nullptr);

// Each step starts when the one before it has ended.
std::unique_ptr<Work> one_after_another(const char* name, Works steps);
std::unique_ptr<Work> side_by_side(const char* name, Works steps);

// For the checker: `count` elements that lie `step` elements apart. The first returns whether all
// of them were initialised.
bool read_run(check::Footprint& footprint, const std::byte* first, int64_t item_size,
              int64_t count = 1, int64_t step = 1);
void write_run(check::Footprint& footprint, const std::byte* first, int64_t item_size,
               int64_t count, int64_t step, bool is_defined);

}  // namespace emu
