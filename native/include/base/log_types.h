// The levels of CANN's log, and the numbers of the modules that write to it.
#pragma once

#include "pyacl/op/dlog.h"

#define DLOG_NULL 0x4
#define MSG_LENGTH 1024

// A module's number may be combined with these, which choose a file on CANN.
#define DEBUG_LOG_MASK (0x00010000U)
#define SECURITY_LOG_MASK (0x00100000U)
#define RUN_LOG_MASK (0x01000000U)
#define STDOUT_LOG_MASK (0x10000000U)

// Those that an operator's host code names.
enum {
  SLOG = 0,
  HCCL = 3,
  RUNTIME = 7,
  CCECPU = 25,
  TEFUSION = 30,
  PROFILING = 31,
  APP = 33,
  AICPU = 36,
  FE = 39,
  GE = 45,
  ASCENDCL = 48,
  AIVECTOR = 56,
  TBE = 57,
  OP = 63,
  ASCENDCKERNEL = 69,
  INVALID_MODULE_ID = 76,
};
