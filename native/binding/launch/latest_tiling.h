// Where a pipeline's latest tiling is. That of a captured launch counts once its graph is launched.
#pragma once

#include "stream/capture.h"

namespace pg {

// Not for two threads at once.
class LatestTiling {
 public:
  struct Place {
    std::shared_ptr<Block> block;    // A slot, or pinned memory. Null if there was no launch.
    int tag = 0;                     // By which Python knows the tiling's type.
    std::shared_ptr<Stream> stream;  // That of the graph's launch, if a graph fills it.
  };

  // `stream` is the one that fills or copies the block.
  void note(std::shared_ptr<Block> block, int tag, const Stream& stream) {
    if (const auto capture = stream.capture()) {
      captured_[capture->latest_launch()] = {std::move(block), tag, nullptr};
    } else {
      place_ = {std::move(block), tag, nullptr};
      serial_ = pg_next_serial();
    }
    catch_up();
  }

  const Place& place() {
    catch_up();
    return place_;
  }

 private:
  void catch_up() {
    for (auto entry = captured_.begin(); entry != captured_.end();) {
      std::unique_lock lock(state_mutex());
      const GraphLaunch launch = *entry->first;
      lock.unlock();
      if (launch.serial > serial_) {
        place_ = {entry->second.block, entry->second.tag, launch.stream};
        serial_ = launch.serial;
      }
      entry = launch.is_last ? captured_.erase(entry) : std::next(entry);
    }
  }

  Place place_;
  uint64_t serial_ = 0;
  std::map<std::shared_ptr<const GraphLaunch>, Place> captured_;
};

}  // namespace pg
