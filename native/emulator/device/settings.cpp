#include "device/settings.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <list>
#include <mutex>
#include <optional>
#include <vector>

#include "device/error.h"
#include "device/handles.h"

namespace emu {
namespace {

constexpr size_t kMiB = size_t{1} << 20;
constexpr size_t kUnlimited = SIZE_MAX;

std::string_view variable(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value && *value ? value : fallback;
}

std::optional<size_t> parse_number(std::string_view text) {
  size_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

size_t number(const char* name, size_t fallback, size_t low, size_t high) {
  const std::string_view text = variable(name);
  if (text.empty()) return fallback;
  const auto value = parse_number(text);
  if (!value || *value < low || *value > high) {
    fail(ACL_ERROR_INTERNAL_ERROR, name, " is '", text, "'; set it to a whole number from ", low,
         " to ", high, ", or unset it");
  }
  return *value;
}

bool read_release_8_1() {
  const std::string_view release = variable("PYACL_GATHER_RELEASE", "9");
  if (release != "9" && release != "8.1") {
    fail(ACL_ERROR_INTERNAL_ERROR, "PYACL_GATHER_RELEASE is '", release, "'; set it to 9 or 8.1");
  }
  return release == "8.1";
}

Simd read_simd() {
  std::vector<std::pair<const char*, Simd>> supported;  // The best first.
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f")) supported.emplace_back("avx512", Simd::kAvx512);
  if (__builtin_cpu_supports("avx2")) supported.emplace_back("avx2", Simd::kAvx2);
#elif defined(__aarch64__)
  supported.emplace_back("neon", Simd::kNeon);  // Linux on aarch64 requires it.
#endif
  const std::string_view wanted = variable("PYACL_GATHER_SIMD", "auto");
  std::string names = "auto";
  for (const auto& [name, simd] : supported) {
    if (wanted == "auto" || wanted == name) return simd;
    names += concat(", ", name);
  }
  if (wanted == "auto" || wanted == "portable") return Simd::kPortable;
  fail(ACL_ERROR_INTERNAL_ERROR, "PYACL_GATHER_SIMD is '", wanted, "'; this CPU takes ", names,
       " or portable");
}

// Parsing stops at the first bad entry; ids that do not ascend leave no device at all.
int visible_devices(size_t installed) {
  const char* ids = std::getenv("ASCEND_RT_VISIBLE_DEVICES");  // If empty, it names no device.
  if (!ids) return static_cast<int>(installed);
  std::string_view list = ids;
  int count = 0;
  for (size_t lowest = 0; !list.empty(); ++count) {
    const size_t comma = std::min(list.find(','), list.size());
    const auto id = parse_number(list.substr(0, comma));
    if (!id || *id >= installed) break;
    if (*id < lowest) return 0;
    lowest = *id + 1;
    list.remove_prefix(std::min(comma + 1, list.size()));
  }
  return count;
}

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// The number after `key` in a file of "key number" lines, or the file's first word.
std::optional<size_t> read_figure(const char* path, std::string_view key = "") {
  std::ifstream file(path);
  std::string word;
  while (!key.empty() && file >> word && word != key) continue;
  return file >> word ? parse_number(word) : std::nullopt;
}

size_t meminfo_bytes(std::string_view key) {
  return read_figure("/proc/meminfo", key).value_or(kUnlimited / 1024) * 1024;
}

size_t container_limit() {
  return std::min(read_figure("/sys/fs/cgroup/memory.max").value_or(kUnlimited),
                  read_figure("/sys/fs/cgroup/memory/memory.limit_in_bytes").value_or(kUnlimited));
}

Settings read_settings() {
  const size_t host_mib = std::min(meminfo_bytes("MemTotal:"), container_limit()) / kMiB;
  const size_t default_mib = std::min<size_t>(host_mib / 2, 32768);
  Settings read{};
  read.release_8_1 = read_release_8_1();
  read.devices = visible_devices(number("PYACL_GATHER_DEVICES", 2, 0, 64));
  read.device_bytes = number("PYACL_GATHER_MEMORY_MIB", default_mib, 1, 131072) * kMiB;
  read.threads = number("PYACL_GATHER_THREADS", std::min<size_t>(usable_cores(), 16), 1, 256);
  number("PYACL_GATHER_CHECK", 0, 0, 1);
  read.seed = number("PYACL_GATHER_SEED", 1, 0, UINT32_MAX);
  read.faults_on_flags = number("PYACL_GATHER_FLAG_FAULTS", 1, 0, 1);
  read.simd = read_simd();
  if (!std::getenv("DISABLE_L2_CACHE")) {
    read.executor_cache_limit = parse_number(variable("ACLNN_CACHE_LIMIT")).value_or(10000);
  }
  return read;
}

// Chips are kept for good, because aclrtGetSocName hands out their names.
struct Chips {
  std::mutex mutex;
  std::list<Chip> known;
  std::atomic<const Chip*> current{nullptr};
};

}  // namespace

const Settings& settings() {
  static const Settings read = read_settings();
  return read;
}

bool checks_whole_program() { return parse_number(variable("PYACL_GATHER_CHECK")) == size_t{1}; }

const Chip& chip() {
  auto& current = immortal<Chips>().current;
  if (!current) use_chip(chip_named(nullptr));
  return *current;
}

Chip chip_named(const char* name) {
  return find_chip(name ? name : std::string(variable("PYACL_GATHER_SOC", "Ascend950PR_9579")));
}

void use_chip(Chip chip) {
  auto& chips = immortal<Chips>();
  const std::lock_guard lock(chips.mutex);
  const auto same = std::find_if(chips.known.begin(), chips.known.end(),
                                 [&](const Chip& known) { return known.name == chip.name; });
  chips.current = same != chips.known.end() ? &*same : &chips.known.emplace_back(std::move(chip));
}

void prefer_chip(const char* name) {
  if (!immortal<Chips>().current && variable("PYACL_GATHER_SOC").empty())
    use_chip(chip_named(name));
}

size_t available_host_bytes() {
  const size_t limit = container_limit();
  const size_t taken = read_figure("/sys/fs/cgroup/memory.stat", "anon").value_or(0);
  return std::min(meminfo_bytes("MemAvailable:"), limit - std::min(limit, taken));
}

}  // namespace emu
