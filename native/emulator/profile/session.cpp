#include "profile/session.h"

#include <cstring>

#include "device/handles.h"
#include "device/settings.h"
#include "profile/block.h"
#include "profile/record.h"

namespace emu::profile {
namespace {

struct Session {
  std::mutex mutex;
  std::map<const Work*, std::shared_ptr<Launch>> running;
  std::map<uint64_t, std::string> open;
  std::FILE* file = nullptr;
  std::optional<Costs> costs;
  std::atomic<uint64_t> last_number{0};

  void update() { is_profiling = file || !open.empty() || !running.empty(); }
};

Session& session() { return immortal<Session>(); }

class ProfilePlugin final : public Plugin {
  bool watches(const Kernel& kernel) const override {
    if (!is_on() || kernel.call().info.style == pyacl::Style::kAicpu) return false;
    Session& state = session();
    const std::lock_guard lock(state.mutex);
    if (!state.file && state.open.empty()) return false;
    Costs costs;
    std::copy_n(cost_row(chip().arch).costs, kCostCount, costs.begin());
    state.running[&kernel] = std::make_shared<Launch>(kernel, state.costs.value_or(costs));
    return true;
  }
  pyacl::Entry instrumented_entry(const Kernel& kernel) const override {
    return launch_of(kernel)->instrumented;
  }
  std::unique_ptr<Observer> make_observer(Core& core) const override {
    return std::make_unique<BlockProfiler>(core);
  }
};

}  // namespace

const Plugin& plugin() {
  static const ProfilePlugin instance;
  return instance;
}

uint64_t next_number() { return ++session().last_number; }

uint64_t begin_profile() {
  Session& state = session();
  const std::lock_guard lock(state.mutex);
  const uint64_t name = state.open.try_emplace(next_number()).first->first;
  state.update();
  return name;
}

std::string end_profile(uint64_t name) {
  Session& state = session();
  const std::lock_guard lock(state.mutex);
  auto profile = state.open.extract(name);
  if (!profile) fail(ACL_ERROR_INVALID_PARAM, "profile ", name, " is not open");
  state.update();
  return std::move(profile.mapped());
}

void profile_into(const char* path) {
  Session& state = session();
  const std::lock_guard lock(state.mutex);
  if (!(state.file = std::fopen(path, "ae"))) {
    fail(ACL_ERROR_INVALID_PARAM, "PYACL_GATHER_PROFILE is '", path,
         "', which cannot be written: ", std::strerror(errno));
  }
  std::setvbuf(state.file, nullptr, _IONBF, 0);  // So that processes can share it.
  state.update();
}

void use_costs(const double* costs, size_t count) {
  if (count && count != kCostCount) {
    fail(ACL_ERROR_INVALID_PARAM, "count is ", count, "; pass ", kCostCount, " costs, or none");
  }
  const std::lock_guard lock(session().mutex);
  session().costs.reset();
  if (count) std::copy_n(costs, count, session().costs.emplace().begin());
}

std::shared_ptr<Launch> launch_of(const Kernel& kernel) {
  const std::lock_guard lock(session().mutex);
  return session().running.at(&kernel);
}

void completed(const Stream& stream, const Work& work, bool failed) {
  Session& state = session();
  const std::lock_guard lock(state.mutex);
  const auto running = state.running.extract(&work);
  state.update();
  const auto* kernel = dynamic_cast<const Kernel*>(&work);
  const bool is_launch = kernel ? running || kernel->call().info.style == pyacl::Style::kAicpu
                                : std::strncmp(work.name(), "aclnn", 5) == 0;
  if (!is_launch) return;
  const std::string line =
      record_of(stream, work, running ? running.mapped().get() : nullptr, failed) + "\n";
  for (auto& [name, lines] : state.open) lines += line;
  if (state.file) std::fwrite(line.data(), 1, line.size(), state.file);
}

}  // namespace emu::profile
