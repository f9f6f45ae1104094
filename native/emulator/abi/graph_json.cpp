// A graph's tasks as trace events. Their times only give the order within a stream.
#include <fstream>

#include "abi/guard.h"
#include "device/graph.h"
#include "device/json.h"

using namespace emu;

namespace {

std::string trace_events(const Graph& graph) {
  std::string text;
  for (size_t lane = 0; lane < graph.lanes.size(); ++lane) {
    size_t number = 0;
    for (const Task& task : graph.lanes[lane].tasks) {
      const auto* work = std::get_if<std::shared_ptr<Work>>(&task);
      text += concat(text.empty() ? "" : ",",
                     "\n{\"name\": ", json_string(work ? (*work)->name() : "synchronization"),
                     R"(, "ph": "X", "pid": 0, "tid": )", lane, R"(, "ts": )", number++,
                     R"(, "dur": 1})");
    }
  }
  return concat("[", text, "\n]\n");
}

}  // namespace

aclError aclmdlRIDebugJsonPrint(aclmdlRI graph, const char* path, uint32_t flags) {
  return abi::locked(__func__, [&] {
    abi::require_release_9();
    if (flags != ACL_MDLRI_DEBUG_JSON_PRINT_SUMMARY) {
      fail(ACL_ERROR_API_NOT_SUPPORT, "flags is ", flags,
           "; the emulator has only ACL_MDLRI_DEBUG_JSON_PRINT_SUMMARY");
    }
    const std::string text = trace_events(*find_graph(graph));
    if (!(std::ofstream(abi::non_null(path, "path")) << text << std::flush)) {
      fail(ACL_ERROR_INVALID_PARAM, path, " cannot be written: ", std::strerror(errno));
    }
  });
}
