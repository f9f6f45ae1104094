#include "check/host_calls.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#include <sstream>
#include <vector>

#include "aicore/modules.h"
#include "device/error.h"

namespace emu::check {
namespace {

// Empty if the program cannot be run.
std::string output_of(std::vector<std::string> command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return {};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child;
  const bool started =
      posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string text;
  char piece[512];
  for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(ends[0], piece, sizeof piece))) > 0;) {
    text.append(piece, size);
  }
  close(ends[0]);
  if (started) TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  return text;
}

// With the calls that were inlined there, the innermost first.
std::vector<const Line*> debug_lines(const void* return_address) {
  std::vector<const Line*> lines;
  const Module module = module_at(return_address);
  if (!module.count) return lines;
  const std::string path = *module.path ? module.path : concat("/proc/", getpid(), "/exe");
  const char* offset = static_cast<const char*>(return_address) - module.base - 1;
  std::istringstream answer(
      output_of({"addr2line", "-i", "-e", path, concat(static_cast<const void*>(offset))}));
  for (std::string text; std::getline(answer, text);) {
    const size_t colon = text.rfind(':');
    const int number = colon == text.npos ? 0 : std::atoi(&text[colon + 1]);
    // Of our headers, only this one has host code that calls the emulator.
    const bool is_ours = text.find("/pyacl/launch.h:") != text.npos;
    if (number > 0 && !is_ours) lines.push_back(line_at(text.substr(0, colon), number));
  }
  return lines;
}

}  // namespace

HostFrames host_frames() {
  struct Walk {
    HostFrames frames{};
    size_t count = 0;
  } walk;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        static const Module emulator = module_at(reinterpret_cast<const void*>(host_frames));
        auto& [frames, count] = *static_cast<Walk*>(data);
        const void* address = reinterpret_cast<const void*>(_Unwind_GetIP(context));
        const void* first = GeneratedApiCall::caller();
        if (!count && first && address != first) return _URC_NO_REASON;
        if (!emulator.holds(address)) frames[count++] = address;
        return count == frames.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &walk);
  return walk.frames;
}

const Line* line_of_frames(const HostFrames& frames, int skip) {
  for (const void* frame : frames) {
    if (!module_at(frames[0]).holds(frame)) break;
    for (const Line* line : debug_lines(frame)) {
      if (skip-- == 0) return line;
    }
  }
  return nullptr;
}

}  // namespace emu::check
