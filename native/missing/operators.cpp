// The operators that torch_npu looks up, and the emulator lacks. If one were absent, torch_npu
// would blame the installation of CANN.
#include "pyacl_emulator.h"

// Arguments are never read, so they are not declared.
#define MISSING(name)                                                                    \
  extern "C" aclError name() { return pyaclEmuReportGap(#name, "the operator " #name); } \
  extern "C" [[gnu::alias(#name)]] aclError name##GetWorkspaceSize();

#include "missing_operators.inc"
