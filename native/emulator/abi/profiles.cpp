// The controls of the instruction counter.
#include "abi/guard.h"
#include "device/handles.h"
#include "profile/instruction_count.h"
#include "pyacl_emulator.h"

using namespace emu;

aclError pyaclEmuBeginInstructionCount() {
  return abi::guarded(__func__, [] { profile::begin_instruction_count(); });
}

aclError pyaclEmuEndInstructionCount(const char** report) {
  return abi::guarded(__func__, [&] {
    struct HandedOut : std::string {};
    std::string& text = per_thread<HandedOut>();
    abi::non_null(report, "report");
    text = profile::end_instruction_count();
    *report = text.c_str();
  });
}
