// The address map: what queued work does with each range of memory, and what faults have spoiled.
// It knows the pool's memory, imports and bare pointers alike. All of it needs state_mutex().
#pragma once

#include <array>
#include <map>

#include "memory/region.h"
#include "objects.h"
#include "stream/history.h"

namespace pg {

class Block;
class Stream;

enum class Mode {
  kRead,
  kWrite,
  kUnknown,  // Someone else's launch: it may write, but is not trusted to write all.
  kScratch,
};

// What one stream does with a region. The numbers count that stream's submissions.
struct Use {
  enum Kind {
    kRead,
    kConst,  // A user's kernel says that it only reads. Streams believe that, but the host waits.
    kWrite,
    kScratch,
  };

  // Only a synchronisation tells whether a write has succeeded.
  bool may_be_writing() const;
  bool has_completed() const;

  std::shared_ptr<Stream> stream;
  Region region;
  Kind kind;
  uint64_t first;  // What came before has been overwritten.
  uint64_t last;
  // The names of the users' kernels that were the first and the last. Null for other work.
  const char* first_kernel;
  const char* last_kernel;
  int open_scopes;  // While there are any, other code may queue a write unseen.
};

// A range of addresses that overlaps no other. Whoever holds one keeps it in the map.
class Extent {
 public:
  using Map = std::map<uintptr_t, std::shared_ptr<Extent>>;

  enum Owner { kOther, kDevicePool, kPinnedPool };

  // The extent that holds all of `range`. Those that it overlaps become one.
  static std::shared_ptr<Extent> of(const Region& range, Owner owner);
  // The one that holds an address, or else ends there.
  static Extent* at(uintptr_t address);
  static const Map& all() { return immortal<Map>(); }

  // Itself, unless it has become part of another.
  Extent& current() { return merged_into_ ? merged_into_->current() : *this; }
  const Region& range() const { return range_; }

  const std::vector<Use>& uses() const { return uses_; }
  void note_use(Stream& stream, uint64_t number, Use::Kind kind, const Region& region,
                bool overwrites, const char* kernel);
  void note_scope(const Stream& stream, const Region& region, bool opens);
  // Whether no stream but `except` may still touch the range.
  bool is_at_rest(const Region& range, const Stream* except = nullptr) const;
  // For memory that goes back to the pool: only when its uses end is still of interest.
  void forget_contents(const Region& range);

  // A pointer that `kernel` may write can be an output. So that its launch can be made again, the
  // marks of what it found intact do not count.
  void require_unspoiled(const Region& region, const std::vector<Region>& overwritten_first = {},
                         const char* kernel = nullptr) const;
  void note_overwritten(const Region& region);
  // Marks what a stream's submissions after `after`, up to the last failed one, have written.
  void spoil(const Stream& stream, uint64_t after, Numbers failed,
             const std::shared_ptr<const Failure>& fault);
  // Those on another library's memory that no block shows: it may have been overwritten unseen.
  void drop_abandoned_marks();

  // The blocks in it whose addresses other code knows.
  std::vector<Block*> exposed;

 private:
  struct Mark {
    ElementSet elements;
    std::shared_ptr<const Failure> fault;
    bool is_before_failure;  // A kernel wrote it, which any kernel may do again.
    std::array<const char*, 2> retried_by;
  };

  static bool is_obsolete(const std::shared_ptr<Extent>& extent);
  void absorb(Extent& other);
  void drop_finished_uses();
  void make_room(const Stream& stream, Use::Kind kind);

  Region range_;
  Owner owner_ = kOther;
  std::shared_ptr<Extent> merged_into_;
  std::vector<Use> uses_;
  std::vector<Mark> marks_;
};

}  // namespace pg
