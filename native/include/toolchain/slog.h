// The older header of CANN's log.
#pragma once

#include "base/dlog_pub.h"

#define DLOG_EVENT 0x10

#define dlog_event(module, ...) Dlog(module, DLOG_EVENT, __VA_ARGS__)
