#include "profile/record.h"

#include <algorithm>

#include "aicore/observer.h"
#include "aicore/pipe_order.h"
#include "device/json.h"
#include "device/settings.h"

namespace emu::profile {
namespace {

// Builds an object or an array from values that are JSON already.
class Json {
 public:
  explicit Json(const char* brackets = "{}") : text_(1, brackets[0]), closer_(brackets[1]) {}

  Json& item(const std::string& value) {
    text_ += text_.size() > 1 ? ", " + value : value;
    return *this;
  }
  Json& put(const std::string& key, const std::string& value) {
    return item(concat("\"", key, "\": ", value));
  }
  Json& put(const std::string& key, uint64_t value) { return put(key, concat(value)); }
  operator std::string() const { return text_ + closer_; }

 private:
  std::string text_;
  char closer_;
};

// With three decimals, whatever the locale.
std::string number(double value) { return concat(std::llround(value * 1000), "e-3"); }

Json json_of(const Time& time) {
  Json amounts;
  for (size_t i = 0; i < kCostCount; ++i) {
    if (time.amounts[i] > 0) amounts.put(kCostNames[i], number(time.amounts[i]));
  }
  return Json().put("ns", number(time.ns)).put("amounts", amounts);
}

Json json_of(const Counters& counters, bool with_zeros) {
  Json json;
  counters.for_each([&](const char* name, uint64_t count) {
    if (count || with_zeros) json.put(name, count);
  });
  return json;
}

Json place_of(const Line* line) {
  Json json;
  json.put("file", line ? json_string(line->file) : "null");
  return json.put("line", line ? concat(line->number) : "null");
}

Json lines_of(const Launch& launch) {
  std::map<std::pair<std::string, int>, std::string> sorted;
  for (const auto& [line, profile] : launch.lines) {
    Json json = place_of(line), busy;
    for (int pipe = 0; pipe < kPipes; ++pipe)
      busy.put(name_of(Pipe(pipe)), number(profile.busy_ps[pipe] / 1e3));
    json.put("counters", json_of(profile.counters, false)).put("busy_ns", busy);
    json.put("waiting_ns", number(profile.waiting_ps / 1e3));
    sorted[{line ? line->file : "", line ? line->number : 0}] =
        json.put("conflict_ns", number(profile.conflict_ps / 1e3));
  }
  Json all("[]");
  for (const auto& [place, json] : sorted) all.item(json);
  return all;
}

Json waits_of(const Launch& launch) {
  Json all("[]");
  for (const auto& [flag, waits] : launch.waits) {
    const auto [from, to, id] = flag;
    const bool is_queues = from != Pipe::kAll && id >= PipeOrder::kFlagIds;
    Json json;
    json.put("kind", from == Pipe::kAll ? R"("mutex")" : is_queues ? R"("queue")" : R"("flag")");
    json.put("from", json_string(name_of(from))).put("to", json_string(name_of(to)));
    json.put("id", is_queues ? (id - PipeOrder::kFlagIds) / 2 : id).put("count", waits.count);
    all.item(json.put("waiting_ns", number(waits.waiting_ps / 1e3)));
  }
  return all;
}

Json slices_of(const Launch& launch) {
  Json all("[]");
  for (const Slice& slice : launch.slices) {
    Json json = place_of(slice.line);
    json.put("pipe", concat("\"", name_of(slice.pipe), "\""));
    all.item(json.put("start_ns", number(slice.start_ns)).put("end_ns", number(slice.end_ns)));
  }
  return all;
}

void put_counters(Json& json, const Launch& launch, const Estimate& estimate) {
  Counters all;
  uint64_t ub_peak_bytes = 0;
  Json blocks("[]"), instructions;
  for (const BlockProfile& block : launch.blocks) {
    all.add(block.counters);
    ub_peak_bytes = std::max(ub_peak_bytes, block.ub_peak_bytes);
    const Json own = json_of(block.counters, false).put("ub_peak_bytes", block.ub_peak_bytes);
    blocks.item(Json().put("counters", own).put("ns", number(block.time.ns)));
  }
  for (size_t i = 0; i < launch.instructions.size(); ++i) {
    const auto [calls, elements] = launch.instructions[i];
    if (calls)
      instructions.put(pyacl::simd::kInstructions[i].name, concat("[", calls, ", ", elements, "]"));
  }
  Json counters = json_of(all, true);
  counters.put("ub_peak_bytes", ub_peak_bytes).put("simt_threads", launch.most_threads);
  counters.put("gm_atomics_on_one_address", estimate.hottest.serial + estimate.hottest.posted);
  json.put("counters", counters).put("by_block", blocks).put("by_line", lines_of(launch));
  json.put("waits", waits_of(launch)).put("instructions", instructions);
  json.put("hottest_atomic", place_of(estimate.hottest.line));
}

Json model_of(const Launch& launch, const Estimate& estimate) {
  Json limits, busy, traffic, json;
  limits.put("cores", json_of(estimate.cores)).put("GM", json_of(estimate.gm));
  limits.put("L2", json_of(estimate.l2)).put("atomics", json_of(estimate.atomics));
  for (int pipe = 0; pipe < kPipes; ++pipe)
    busy.put(name_of(Pipe(pipe)), json_of(estimate.busy[pipe]));
  traffic.put("L2", estimate.traffic.l2);
  traffic.put("GM", estimate.traffic.gm_reads + estimate.traffic.gm_writes);
  json.put("overhead", json_of(estimate.overhead)).put("limits", limits).put("busy", busy);
  json.put("traffic_bytes", traffic).put("operations", launch.operations);
  return json.put("slices", slices_of(launch));
}

uint64_t nanoseconds(Clock::time_point time) {
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

}  // namespace

std::string record_of(const Stream& stream, const Work& work, const Launch* launch, bool failed) {
  const auto* kernel = dynamic_cast<const Kernel*>(&work);
  Json json;
  json.put("number", work.number)
      .put("kernel", json_string(kernel ? kernel->call().name : work.name()));
  json.put("unit", launch ? R"("AI Core")" : kernel ? R"("AI CPU")" : R"("operator")");
  json.put("chip", json_string(chip().name)).put("arch", concat("\"dav-", int(chip().arch), "\""));
  json.put("stream", stream.launcher ? stream.launcher->id : stream.id);
  json.put("failed", failed ? "true" : "false");
  if (!launch) return json;
  json.put("host_start_ns", nanoseconds(launch->start)).put("cores", launch->cores);
  json.put("blocks", launch->blocks.size());
  json.put("instrumented", launch->instrumented ? "true" : "false");
  const Estimate estimate(*launch);
  put_counters(json, *launch, estimate);
  return json.put("model", model_of(*launch, estimate));
}

}  // namespace emu::profile
