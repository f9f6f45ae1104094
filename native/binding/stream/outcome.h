// What is known of whether a stream's work has succeeded. Guarded by state_mutex().
#pragma once

#include <optional>

#include "acl.h"
#include "stream/history.h"

namespace pg {

class Stream;
struct IndexCheck;

// One that has happened, but that no wait has raised yet.
struct Fault {
  enum Source {
    kTask,      // The exception callback has told of it.
    kStream,    // A synchronisation has, but not which task it was.
    kHost,      // The work ran on the host.
    kIndex,     // An index check has found it.
    kUpstream,  // The work may have used what failed work wrote, whose fault has been raised.
  };

  Source source;
  uint64_t number = 0;  // The first submission that it spoils. Zero until its task has been found.
  Failure failure = {};
  Occurrence call = {};
  uint32_t task = 0;
  std::shared_ptr<const Failure> upstream = nullptr;
  bool is_quiet = false;
};

// Submission `number` needs the results of some of another stream's.
struct Dependency {
  uint64_t number;
  std::shared_ptr<Stream> upstream;
  Numbers needed;
  // The two are parts of one launch, so its fault is raised on only one stream.
  bool is_one_launch;
};

// Submissions that a raised fault has spoiled.
struct Spoiled {
  Numbers numbers;
  std::shared_ptr<const Failure> fault;
};

constexpr const char* kSynchronization = "aclrtSynchronizeStream";

// Work that only follows from a fault that has been raised need not raise it again.
enum class Raise { kAll, kNew };

struct Outcome {
  // Past a few thousand they are not told apart.
  void add(Fault fault) {
    constexpr size_t kMostFaults = 4096;
    if (faults.size() < kMostFaults) return faults.push_back(std::move(fault));
    has_lost_faults = true;
  }

  History history;
  std::deque<Dependency> dependencies;
  std::deque<std::shared_ptr<IndexCheck>> index_checks;  // Whose results have not been read.
  std::vector<Fault> faults;
  bool has_lost_faults = false;
  std::vector<Spoiled> spoiled;
  // The codes of the faults that have been raised, but that ACL has yet to report.
  std::vector<int> raised_ahead;
  // Up to here every fault that we can know of without a synchronisation has been raised.
  uint64_t judged = 0;
  // Up to here a wait for an event has raised all faults, so the host may read the results.
  uint64_t confirmed = 0;
  uint64_t last_download = 0;  // The latest submission that writes pinned memory.
  uint64_t last_graph = 0;
  Numbers reads;  // Of the submission in progress.
  // Another thread can be told of a launch's fault before the launch is recorded.
  std::shared_ptr<const Failure> fault_since_admission;
};

}  // namespace pg
