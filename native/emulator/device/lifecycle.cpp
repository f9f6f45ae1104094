#include "device/lifecycle.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "device/runtime.h"
#include "device/settings.h"

namespace emu {
namespace {

struct State {
  uint64_t references = 0;
  bool finalized = false;
  std::optional<std::string> first_config;
};

std::string read_config(const char* path) {
  if (!path || !*path) return {};
  std::error_code ignored;
  std::ifstream file;
  if (std::filesystem::is_regular_file(path, ignored)) file.open(path);
  if (!file.is_open()) fail(ACL_ERROR_INVALID_FILE, "cannot read the configuration file ", path);
  std::string text(std::istreambuf_iterator<char>(file), {});
  const char* blank = " \t\r\n\xef\xbb\xbf";
  const size_t first = text.find_first_not_of(blank);
  if (first != text.npos && (text[first] != '{' || text[text.find_last_not_of(blank)] != '}')) {
    fail(ACL_ERROR_PARSE_FILE, "the configuration file ", path, " does not hold a JSON object");
  }
  return text;
}

// The one setting that changes behaviour here: {"defaultDevice": {"default_device": "0"}}.
std::optional<int> default_device(const std::string& config) {
  constexpr std::string_view kKey = "\"default_device\"";
  const size_t key = config.find(kKey, config.find("\"defaultDevice\""));
  if (key == config.npos) return std::nullopt;
  const char* value = config.c_str() + key + kKey.size();
  value += std::strspn(value, " \t\r\n:\"");
  char* end = nullptr;
  const long device = std::strtol(value, &end, 10);
  if (end == value) fail(ACL_ERROR_INVALID_PARAM, "default_device must be a device's number");
  require_device(device);
  return static_cast<int>(device);
}

}  // namespace

void initialize(const char* config_path) {
  State& state = immortal<State>();
  chip();
  if (settings().devices == 0) fail(ACL_ERROR_INTERNAL_ERROR, "no device is visible");
  if (settings().release_8_1 && state.first_config) {
    fail(ACL_ERROR_REPEAT_INITIALIZE, "CANN 8.1 allows one aclInit per process");
  }
  if (state.references > 0) {
    ++state.references;
    fail(ACL_ERROR_REPEAT_INITIALIZE, "ACL is initialised already");
  }
  const std::string config = read_config(config_path);
  if (state.first_config && *state.first_config != config) {
    fail(ACL_ERROR_INVALID_PARAM, "the configuration differs from that of the first aclInit");
  }
  runtime().set_default_device(default_device(config));
  state = {1, false, config};
}

void finalize() {
  State& state = immortal<State>();
  if (state.finalized) fail(ACL_ERROR_REPEAT_FINALIZE, "ACL is finalised already");
  state.references = 0;
  state.finalized = true;
  runtime().set_default_device(std::nullopt);
}

uint64_t drop_reference() {
  State& state = immortal<State>();
  if (state.references == 0) fail(ACL_ERROR_REPEAT_FINALIZE, "ACL holds no reference");
  if (--state.references == 0) finalize();
  return state.references;
}

}  // namespace emu
