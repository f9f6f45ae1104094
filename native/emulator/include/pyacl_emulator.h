/* Test controls that only the emulator has. */
#ifndef PYACL_PYACL_EMULATOR_H
#define PYACL_PYACL_EMULATOR_H

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Picks the chip, or with NULL the one that PYACL_GATHER_SOC names. No device may be open. */
aclError pyaclEmuSelectSoc(const char* name);

/* Holds back whatever is queued on the stream from now on. Pauses nest. */
aclError pyaclEmuPauseStream(aclrtStream stream);
aclError pyaclEmuResumeStream(aclrtStream stream);

/* Makes the next call of the named function, on any thread, fail with this code. */
aclError pyaclEmuFailNext(const char* function, aclError code);

/* One line "kind count" for each kind of object. Valid until this thread calls it again. */
aclError pyaclEmuLiveObjects(const char** report);

/* Keeps what kernels print from stdout, for good. The flag is set while text is waiting. */
aclError pyaclEmuHoldOutput(const volatile int** hasOutput);

/* Takes that text. Valid until this thread calls it again. */
aclError pyaclEmuTakeOutput(int unfinishedToo, const char** text, size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
