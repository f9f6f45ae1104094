// Follows a fault from the work that has failed to all that may have used its results.
#pragma once

#include "stream/stream.h"

namespace pg {

// A stream, and how much of its work a wait depends on.
struct Reach {
  std::shared_ptr<Stream> stream;
  uint64_t number;
};

// Needs state_mutex().
class Spoiling {
 public:
  // The wait that raises the fault speaks for the work in `reach`. Other waits have yet to.
  Spoiling(std::shared_ptr<const Failure> fault, const std::vector<Reach>& reach);

  // Marks what the stream has written after submission `clean`, up to the last of `failed`.
  void spoil(Stream& stream, uint64_t clean, Numbers failed);
  // The launches of the streams that it has come to.
  std::string suspects() const;
  bool suspects_a_gather() const;

 private:
  uint64_t reach_of(const Stream& stream) const;
  void spoil_later_work(Stream& stream, Numbers failed);
  void spoil_dependents(const Stream& stream, Numbers failed, Stream& other);
  void spoil_rest(Stream& stream, uint64_t clean, uint64_t first, bool is_quiet);

  const std::shared_ptr<const Failure> fault_;
  const std::vector<Reach>& reach_;
  std::vector<std::pair<const Stream*, Numbers>> done_;
};

}  // namespace pg
