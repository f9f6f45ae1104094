#include "project/host/running.h"

#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "device/error.h"
#include "device/handles.h"
#include "device/settings.h"
#include "graph/error_codes.h"
#include "project/host/crashes.h"
#include "pyacl/op/log.h"

namespace emu::project {
namespace {

using pyacl::op::LogLevel;

// aclGetRecentErrMsg has room for about 4000 characters.
constexpr size_t kMostLogged = 3000;

struct Run {
  const HostCode& code;
  std::string refusal = {};
  // The first lines give the cause, so it is the later ones that are dropped.
  std::string log = {};
  size_t dropped = 0;
  std::string errors = {};
};

struct CurrentRun {
  Run* run = nullptr;
};

Run*& current_run() { return per_thread<CurrentRun>().run; }

std::string formatted(const char* format, va_list arguments) {
  char text[1024] = "";
  if (format) std::vsnprintf(text, sizeof text, format, arguments);
  const std::string line = text;
  return line.substr(0, line.find_last_not_of(" \r\n") + 1);
}

int number_in(const char* variable, int otherwise) {
  const char* const text = std::getenv(variable);
  return text && *text >= '0' && *text <= '9' ? *text - '0' : otherwise;
}

void record(LogLevel level, const std::string& line) {
  constexpr const char* kLabels[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
  const std::string labelled = concat("[", kLabels[static_cast<int>(level) & 3], "] ", line);
  const bool is_asked_for = static_cast<int>(level) >= number_in("ASCEND_GLOBAL_LOG_LEVEL", 3);
  if (is_asked_for && number_in("ASCEND_SLOG_PRINT_TO_STDOUT", 0)) {
    std::puts(labelled.c_str());
    std::fflush(stdout);
  }
  Run* const run = current_run();
  if (!run && level == LogLevel::kError) std::fprintf(stderr, "%s\n", line.c_str());
  if (!run || level < LogLevel::kWarning) return;
  // Warnings must leave room for the errors after them.
  if (run->log.size() + labelled.size() > kMostLogged / (level == LogLevel::kError ? 1 : 2)) {
    ++run->dropped;
    return;
  }
  run->log += "\n  " + labelled;
  if (level == LogLevel::kError) run->errors += "\n  " + labelled;
}

std::string status_text(uint32_t status) {
  if (status == ge::GRAPH_FAILED) return "GRAPH_FAILED";
  return status == ge::GRAPH_PARAM_INVALID ? "GRAPH_PARAM_INVALID" : concat("the status ", status);
}

// Returns how it failed, or nothing. An Error of the emulator's own is left in `error`.
std::string outcome(const std::function<uint32_t()>& function, std::optional<Error>& error) {
  try {
    const uint32_t status = function();
    return status ? "returned " + status_text(status) : "";
  } catch (const Error& thrown) {
    error = thrown;
    return "";
  } catch (const std::exception& thrown) {
    return concat("threw an exception: ", thrown.what());
  } catch (...) {
    return "threw something that is not a std::exception";
  }
}

}  // namespace

void run_host_code(const HostCode& code, const std::function<uint32_t()>& function) {
  Run run{code};
  Run* const outer = std::exchange(current_run(), &run);
  std::string failure;
  std::optional<Error> error;
  const std::optional<Crash> crash =
      catch_crash(code.name, true, [&] { failure = outcome(function, error); });
  current_run() = outer;
  if (error) throw *error;

  if (!run.refusal.empty()) {
    failure = "failed: " + run.refusal;  // A crash is only its consequence.
  } else if (crash) {
    std::string cause = crash->address && code.explain ? code.explain(*crash->address) : "";
    if (cause.empty()) cause = crash->cause();
    failure = concat("crashed", crash->place_in(code.library), ": ", cause);
  }
  if (failure.empty()) {
    if (run.errors.empty()) return;
    std::fprintf(stderr, "%s succeeded, but logged:%s\n", code.name.c_str(), run.errors.c_str());
    return;
  }
  std::fflush(stdout);  // Many projects say what is wrong with printf.
  if (run.dropped) run.log += concat("\n  and ", run.dropped, " more lines");
  if (!run.log.empty()) failure += ". It logged:" + run.log;
  if (failure.back() == '.') failure.pop_back();
  fail(code.failure, code.name, " ", failure);
}

void run_unrecoverable(const std::string& name, const std::function<void()>& function) noexcept {
  catch_crash(name, false, function);
}

const Chip& tiled_chip() {
  const Run* const run = current_run();
  return run && run->code.chip ? *run->code.chip : chip();
}

}  // namespace emu::project

namespace pyacl::op {

bool is_logged(LogLevel level) noexcept {
  const int least = std::min(emu::project::number_in("ASCEND_GLOBAL_LOG_LEVEL", 3), 2);
  return static_cast<int>(level) >= least;
}

void log(LogLevel level, const char* file, int line, const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  std::string text = emu::project::formatted(format, arguments);
  va_end(arguments);
  if (file) {
    const char* const slash = std::strrchr(file, '/');
    text = emu::concat(slash ? slash + 1 : file, ":", line, ": ", text);
  }
  emu::project::record(level, text);
}

void refuse(const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  const std::string text = emu::project::formatted(format, arguments);
  va_end(arguments);
  emu::project::Run* const run = emu::project::current_run();
  if (!run) {
    std::fprintf(stderr, "%s\n", text.c_str());
  } else if (run->refusal.empty()) {
    run->refusal = text;
  }
}

}  // namespace pyacl::op
