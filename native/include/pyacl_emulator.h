/* Test controls that only the emulator has. */
#ifndef PYACL_PYACL_EMULATOR_H
#define PYACL_PYACL_EMULATOR_H

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Picks a chip or family, or with NULL that of PYACL_GATHER_SOC. No device may be open. */
aclError pyaclEmuSelectSoc(const char* name);

/* Holds back whatever is queued on the stream from now on. Pauses nest. */
aclError pyaclEmuPauseStream(aclrtStream stream);
aclError pyaclEmuResumeStream(aclrtStream stream);

/* Makes the next call of the named function, on any thread, fail with this code. */
aclError pyaclEmuFailNext(const char* function, aclError code);
/* The same for a later call; the next is number 1. A <<<>>> counts as "aclrtLaunchKernel". */
aclError pyaclEmuFailCall(const char* function, uint64_t call, aclError code);
/* Takes such an order back. Gives the number that its call would have now, or 0 if it has failed.
 */
aclError pyaclEmuCancelFailure(const char* function, uint64_t* call);

/* One line "kind count" for each kind of object. Valid until this thread calls it again. */
aclError pyaclEmuLiveObjects(const char** report);

/* The rest serves the Python package of the same version, and may change with it. */

/* Fails in the name of one of CANN's functions, with a text that says what the emulator lacks. */
aclError pyaclEmuReportGap(const char* function, const char* what);

/* Keeps what kernels print from stdout, for good. The flag is set while text is waiting. */
aclError pyaclEmuHoldOutput(const volatile int** hasOutput);

/* Takes that text. Valid until this thread calls it again. */
aclError pyaclEmuTakeOutput(int unfinishedToo, const char** text, size_t* bytes);

/* Profiles the launches that start from now on, until the profile that this names is ended. */
aclError pyaclEmuBeginProfile(uint64_t* profile);

/* Synchronise first. One line of JSON for each launch. Valid until this thread calls it again. */
aclError pyaclEmuEndProfile(uint64_t profile, const char** records);

/* For fitting the profiler's model: costs in the order of the chip table's, or none for those. */
aclError pyaclEmuUseCosts(const double* costs, size_t count);

/* Turns the checker on, until the check that this names is ended. Checks nest. The other
 * parameters are those of check() in Python, and may be null. */
aclError pyaclEmuBeginCheck(const char* const* suppress, size_t count, const char* report,
                            uint64_t* check);

/* Waits a while for checked work that the Python binding has not queued itself. */
aclError pyaclEmuAwaitCheckedWork(int32_t timeoutMs, int* isOver);

/* Eight strings for each finding, each ended by a NUL: rule, message, kernel, file, line, block,
 * thread and count. Valid until this thread calls it again. */
aclError pyaclEmuEndCheck(uint64_t check, int withLeaks, const char** report, size_t* bytes);

typedef struct {
  const void* start;
  size_t bytes;
} pyaclEmuRange;

/* The call is the program's own, although it comes through the binding. */
#define PYACL_EMU_RAW_CALL 1
/* The binding looks at progress on its own account, which orders none of the program's work. */
#define PYACL_EMU_PEEK 2
/* A copy to the host is on its way to other device memory. */
#define PYACL_EMU_RELAY 4
/* The binding knows of this work, and will wait for it. */
#define PYACL_EMU_TRACKED 8
/* The binding orders this work itself, and leaves out waits for what it has seen to be over. */
#define PYACL_EMU_INFORMED 16

/* How a binding with a memory pool tells the checker what ACL calls do not show. The setters and
 * `changeModes` speak of this thread's next calls. They, `lend` and `takeBack` need `*isOn`. */
typedef struct {
  const volatile char* isOn;
  /* The function is called when the checker is turned on, and lends each live array. */
  void (*introduce)(void (*listArrays)(void));
  void (*lend)(const void* start, size_t bytes, int isWritten);
  void (*takeBack)(const void* start, int isInUse);
  void (*setCaller)(const char* file, int line, size_t itemSize);
  void (*setViews)(const pyaclEmuRange* views, size_t count);
  /* Returns the modes as they were. */
  uint32_t (*changeModes)(uint32_t set, uint32_t cleared);
  /* Gives memory at rest the filling of a new allocation. This one works at any time. */
  void (*poison)(void* start, size_t bytes);
} pyaclEmuChecker;

const pyaclEmuChecker* pyaclEmuGetChecker(void);

/* A copy, operator or kernel in one launch of a graph. Times are those of CLOCK_MONOTONIC. */
typedef struct {
  uint64_t work;
  size_t lane; /* Counts the streams of the capture, from the one where it began. */
  const char* name;
  int64_t startNs;
  int64_t endNs;
} pyaclEmuTaskTime;

/* Times the inside of a graph, which events cannot. */
typedef struct {
  /* The number of the latest work that a capturing stream has taken, or 0. */
  uint64_t (*latestWork)(aclrtStream stream);
  /* Returns a log that the graph's next launch fills, or NULL. */
  void* (*timeNextLaunch)(void* graph);
  /* Returns how many tasks have finished, and gives as many as there is room for. */
  size_t (*read)(void* log, pyaclEmuTaskTime* times, size_t room);
  void (*destroy)(void* log);
} pyaclEmuGraphTimer;

const pyaclEmuGraphTimer* pyaclEmuGetGraphTimer(void);

#ifdef __cplusplus
}
#endif

#endif
