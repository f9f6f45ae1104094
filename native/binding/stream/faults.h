// Learning of faults, raising each at the waits that depend on it, and marking what it has spoiled.
#pragma once

#include "stream/stream.h"

namespace pg {

// Has ACL tell us of failed tasks, which is the only way to learn of them from a busy stream.
void listen_for_failed_tasks();

// Call when the stream has completed `number`. Throws the first fault of that work, or of work on
// other streams that it depends on.
void raise_faults(const ContextGuard& guard, Stream& stream, uint64_t number, Raise which);
// Whether that may throw. It leaves the faults to be raised.
bool has_unraised_faults(const ContextGuard& guard, Stream& stream, uint64_t number);
// The fault that has spoiled a submission, if a wait has raised it.
std::shared_ptr<const Failure> fault_of(const Stream& stream, uint64_t number);

// For a fault that may be that of any of these streams, and of any of their unsynchronized work.
void blame(const std::vector<std::shared_ptr<Stream>>& streams, Failure& fault);

// These need state_mutex().

// Finds the submissions of the tasks that have failed.
void locate_faults(Outcome& outcome);
// Notes a fault that a synchronisation of the stream has returned, or that there was none.
void note_synchronised(Stream& stream, std::optional<Failure> failure);
void add_dependency(Stream& stream, const std::shared_ptr<Stream>& upstream, Numbers numbers,
                    bool is_one_launch = false);

}  // namespace pg
