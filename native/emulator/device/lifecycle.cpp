#include "device/lifecycle.h"

#include <atomic>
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

constexpr size_t kDefaultSimtStack = 1152;
std::atomic<size_t> simt_stack{kDefaultSimtStack};

// A number in the form {"group": {"name": 0}}, which may be quoted.
std::optional<long> setting(const std::string& config, const char* group, const char* name) {
  const std::string quoted = concat("\"", name, "\"");
  const size_t key = config.find(quoted, config.find(concat("\"", group, "\"")));
  if (key == config.npos) return std::nullopt;
  const char* value = config.c_str() + key + quoted.size();
  value += std::strspn(value, " \t\r\n:\"");
  char* end = nullptr;
  const long number = std::strtol(value, &end, 10);
  if (end == value) fail(ACL_ERROR_INVALID_PARAM, name, " must be a number");
  return number;
}

std::optional<int> default_device(const std::string& config) {
  const auto device = setting(config, "defaultDevice", "default_device");
  if (device) require_device(*device);
  return device;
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
  const long stack = setting(config, "StackSize", "simt_stack_size").value_or(0);
  runtime().set_default_device(default_device(config));
  simt_stack = stack > 0 ? stack : kDefaultSimtStack;
  state = {1, false, config};
}

size_t simt_stack_bytes() { return simt_stack; }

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
