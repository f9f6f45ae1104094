// aclrtc: compiling kernels at run time, with the package's compile step in another process.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "abi/binaries.h"
#include "acl/acl_rt_compile.h"

using namespace emu;
using abi::handles;

namespace {

namespace fs = std::filesystem;

enum RtcError : aclError {
  kInvalidProgram = 176000,
  kInvalidInput = 176001,
  kCompilationFailed = 176003,
  kExpressionTooLate = 176005,
  kNotCompiled = 176006,
  kUnknownExpression = 176007,
  kRtcFailure = 576000,
};

// The package's path is not known here. The tree from `env` leads to it, and so does its command.
constexpr const char* kFindCompiler = R"sh(
[ -x "$ASCEND_HOME_PATH/bin/pyacl-compiler" ] || eval "$(pyacl-gather env 2>/dev/null)"
[ -x "$ASCEND_HOME_PATH/bin/pyacl-compiler" ] && exec "$ASCEND_HOME_PATH/bin/pyacl-compiler" "$@"
echo 'aclrtc cannot find the compile step of the emulator. Put pyacl-gather on the PATH, or run' \
     'the program after eval "$(pyacl-gather env)".'
exit 127
)sh";

struct RtcProgram {
  std::string source, name;
  std::map<std::string, std::string> headers = {};
  std::map<std::string, std::string> lowered_names = {};  // By expression.
  std::string binary = {}, log = {};
};

std::shared_ptr<RtcProgram> program_of(aclrtcProg handle) {
  return handles<RtcProgram>().get(handle, "prog", kInvalidProgram);
}

std::shared_ptr<RtcProgram> compiled_program(aclrtcProg handle, aclError code) {
  const auto program = program_of(handle);
  if (program->binary.empty()) fail(code, "aclrtcCompileProg has not succeeded for this program");
  return program;
}

template <class T>
T* rtc_input(T* pointer, const char* name) {
  return abi::non_null(pointer, name, kInvalidInput);
}

// Returns the text with a backslash or an underscore, and the code, for each odd character.
std::string escaped_text(std::string_view text, const char* format) {
  std::string result;
  for (const unsigned char each : text) {
    char code[8];
    const bool is_plain = each < 128 && (std::isalnum(each) || each == '_');
    std::snprintf(code, sizeof code, is_plain ? "%c" : format, each);
    result += code;
  }
  return result;
}

class ScratchFolder {
 public:
  ScratchFolder() {
    std::error_code ignored;
    std::string pattern = fs::temp_directory_path(ignored) / "aclrtc-XXXXXX";
    if (!mkdtemp(pattern.data())) fail(kRtcFailure, pattern, ": ", std::strerror(errno));
    path_ = fs::absolute(pattern);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return path_ / name; }

  void write(const std::string& name, const std::string& text) const {
    std::error_code ignored;
    fs::create_directories((path_ / name).parent_path(), ignored);
    if (!(std::ofstream(path_ / name) << text << std::flush)) {
      fail(kRtcFailure, *this / name, " cannot be written");
    }
  }

 private:
  fs::path path_;
};

// Returns the exit status. It is 0 too if the program ignores SIGCHLD, and so cannot learn it.
int run_compiler(std::vector<std::string> words, const std::string& log) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, 1, 2);
  pid_t child;
  const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error) fail(kRtcFailure, words[0], " cannot be run: ", std::strerror(error));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

std::string whole_source(const RtcProgram& program) {
  std::string text = concat("#line 1 \"", escaped_text(program.name, "\\%03o"), "\"\n",
                            program.source, "\n\n#line 1 \"<name expressions>\"\n");
  for (const auto& [expression, lowered] : program.lowered_names) {
    text +=
        concat("extern \"C\" [[gnu::visibility(\"default\")]] const ::pyacl::Function ",
               abi::kExpressionPrefix, lowered, " = ::pyacl::describe<(", expression, ")>();\n");
  }
  return text;
}

void compile_program(RtcProgram& program, const std::vector<std::string>& options) {
  program.binary.clear();
  const ScratchFolder folder;
  folder.write("program.asc", whole_source(program));
  for (const auto& [name, text] : program.headers) folder.write("include/" + name, text);

  std::vector<std::string> words{"/bin/sh", "-c", kFindCompiler, "sh", "bisheng", "-shared"};
  words.insert(words.end(), {"--function-handles", "-I" + folder / "include", "-o",
                             folder / "program.so", folder / "program.asc"});
  words.insert(words.end(), options.begin(), options.end());
  const int status = run_compiler(words, folder / "log");
  program.log = abi::read_whole_file(folder / "log", kRtcFailure);
  if (status != 0) fail(status == 127 ? kRtcFailure : kCompilationFailed, program.log);
  program.binary = abi::read_whole_file(folder / "program.so", kCompilationFailed);
  for (const std::string& option : options) {
    if (option == "--npu-arch=dav-2201") pyacl::prefer_architecture(2201);
  }
}

}  // namespace

aclError aclrtcCreateProg(aclrtcProg* handle, const char* source, const char* name, int count,
                          const char** headers, const char** names) {
  return abi::guarded(__func__, [&] {
    abi::non_null(handle, "prog", kInvalidProgram);
    if (count < 0) fail(kInvalidInput, "numHeaders is ", count, "; it must not be negative");
    RtcProgram program{rtc_input(source, "src"), name && *name ? name : "default_program"};
    for (int i = 0; i < count; ++i) {
      const char* given = rtc_input(rtc_input(names, "includeNames")[i], "an include name");
      const fs::path path = fs::path(given).lexically_normal();
      if (path.is_absolute() || !path.has_filename() || *path.begin() == "..") {
        fail(kInvalidInput, "the include name is '", given, "'; the emulator needs a relative ",
             "path that does not start with ..");
      }
      program.headers[path] = rtc_input(rtc_input(headers, "headers")[i], "a header");
    }
    *handle = handles<RtcProgram>().add(std::move(program));
  });
}

aclError aclrtcDestroyProg(aclrtcProg* handle) {
  return abi::guarded(__func__, [&] {
    program_of(*abi::non_null(handle, "prog", kInvalidProgram));
    handles<RtcProgram>().erase(std::exchange(*handle, nullptr));
  });
}

aclError aclrtcAddNameExpr(aclrtcProg handle, const char* const expression) {
  return abi::guarded(__func__, [&] {
    const auto program = program_of(handle);
    rtc_input(expression, "nameExpression");
    if (!program->binary.empty()) fail(kExpressionTooLate, "call it before aclrtcCompileProg");
    if (!*expression || std::strpbrk(expression, ";\r\n")) {
      fail(kUnknownExpression, "'", expression, "' does not name a kernel");
    }
    program->lowered_names[expression] = escaped_text(expression, "_%02x");
  });
}

aclError aclrtcCompileProg(aclrtcProg handle, int count, const char** options) {
  return abi::guarded(__func__, [&] {
    const auto program = program_of(handle);
    if (count < 0) fail(kInvalidInput, "numOptions is ", count, "; it must not be negative");
    std::vector<std::string> words;
    for (int i = 0; i < count; ++i) {
      words.push_back(rtc_input(rtc_input(options, "options")[i], "an option"));
    }
    compile_program(*program, words);
  });
}

aclError aclrtcGetLoweredName(aclrtcProg handle, const char* expression, const char** lowered) {
  return abi::guarded(__func__, [&] {
    const auto program = compiled_program(handle, kNotCompiled);
    const auto found = program->lowered_names.find(rtc_input(expression, "nameExpression"));
    if (found == program->lowered_names.end()) {
      fail(kUnknownExpression, "'", expression, "' was not given to aclrtcAddNameExpr");
    }
    *rtc_input(lowered, "loweredName") = found->second.c_str();
  });
}

aclError aclrtcGetBinDataSize(aclrtcProg handle, size_t* size) {
  return abi::guarded(__func__, [&] {
    *rtc_input(size, "binDataSizeRet") = compiled_program(handle, kInvalidProgram)->binary.size();
  });
}

aclError aclrtcGetBinData(aclrtcProg handle, char* data) {
  return abi::guarded(__func__, [&] {
    const auto program = compiled_program(handle, kInvalidProgram);
    program->binary.copy(rtc_input(data, "binData"), program->binary.size());
  });
}

aclError aclrtcGetCompileLogSize(aclrtcProg handle, size_t* size) {
  return abi::guarded(__func__,
                      [&] { *rtc_input(size, "logSizeRet") = program_of(handle)->log.size() + 1; });
}

aclError aclrtcGetCompileLog(aclrtcProg handle, char* log) {
  return abi::guarded(__func__, [&] {
    const auto program = program_of(handle);
    std::memcpy(rtc_input(log, "log"), program->log.c_str(), program->log.size() + 1);
  });
}
