// Host functions that a stream calls, on a thread of ours or the user's. Needs the lock.
#pragma once

#include "acl/acl_rt.h"
#include "device/scheduler.h"

namespace emu {

void launch_host_function(Lock& lock, const std::shared_ptr<Stream>& stream, aclrtCallback function,
                          void* argument);
void close_mailbox(Mailbox& mailbox);

void subscribe(Stream& stream, uint64_t thread);
void unsubscribe(Stream& stream, std::optional<uint64_t> thread = std::nullopt);
void launch_callback(Lock& lock, const std::shared_ptr<Stream>& stream, aclrtCallback function,
                     void* argument, bool blocking);
// Runs one callback for the calling thread.
void process_report(Lock& lock, Clock::time_point deadline);

}  // namespace emu
