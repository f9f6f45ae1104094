#include "project/host/crashes.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdlib>
#include <cstring>

#include "aicore/core.h"
#include "aicore/modules.h"
#include "aicore/traps.h"
#include "check/host_calls.h"
#include "device/error.h"
#include "device/handles.h"

namespace emu::project {
namespace {

struct Landing {
  const std::string& name;
  bool recoverable;
  sigjmp_buf place = {};
  Crash crash = {};
  size_t frame_count = 0;
  const void* instruction = nullptr;
};

// A key, because a thread's first use of a thread_local may allocate, which a handler must not.
pthread_key_t landing_key;

// The code of malloc and its kin. They hold a lock, which nobody would release after a jump.
struct Function {
  uintptr_t start;
  size_t bytes;
} allocators[4];

void say(std::initializer_list<const char*> parts) {
  for (const char* part : parts) {
    if (write(STDERR_FILENO, part, std::strlen(part)) < 0) return;
  }
}

bool is_in_allocator(const Crash& crash) {
  for (const void* frame : crash.frames) {
    for (const auto& [start, bytes] : allocators) {
      if (reinterpret_cast<uintptr_t>(frame) - start - 1 < bytes) return true;
    }
  }
  return false;
}

const char* plain_cause(const Crash& crash) {
  if (crash.overflowed_stack) return "it overflowed its stack";
  if (crash.signal == SIGFPE) return "an integer division overflowed, or divided by zero";
  if (crash.signal == SIGABRT) return "it called abort, perhaps by a failed assert";
  if (crash.signal == SIGILL || crash.signal == SIGTRAP) return "it ran into a trap instruction";
  return "it used a bad address";
}

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* data) {
  Landing& landing = *static_cast<Landing*>(data);
  const char* frame = reinterpret_cast<const char*>(_Unwind_GetIP(context));
  if (landing.frame_count == 0) {
    if (frame != landing.instruction) return _URC_NO_REASON;  // The handler's own.
    ++frame;
  }
  landing.crash.frames[landing.frame_count++] = frame;
  return landing.frame_count == landing.crash.frames.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

void on_trap(const Trap& trap) {
  auto* const landing = static_cast<Landing*>(pthread_getspecific(landing_key));
  if (!landing) return;
  Crash& crash = landing->crash;
  // Walking a damaged stack may trap again.
  if (!crash.signal) {
    crash.signal = trap.signal;
    if ((trap.signal == SIGSEGV || trap.signal == SIGBUS) && trap.has_address) {
      const auto address = reinterpret_cast<uintptr_t>(trap.address);
      const auto stack = reinterpret_cast<uintptr_t>(trap.stack_pointer);
      crash.address = trap.address;
      crash.overflowed_stack = address + 4096 > stack && address < uintptr_t(landing);
    }
    landing->instruction = trap.instruction;
    _Unwind_Backtrace(add_frame, landing);
  }
  const bool is_heap_locked = is_in_allocator(crash);
  if (landing->recoverable && !is_heap_locked) siglongjmp(landing->place, 1);
  pthread_setspecific(landing_key, nullptr);
  const bool has_damaged_heap = is_heap_locked && !crash.overflowed_stack;
  say({"pyacl_gather: ", landing->name.c_str(), " crashed, and the process cannot go on: ",
       has_damaged_heap ? "the heap is damaged, as by a double free or a write past an array"
                        : plain_cause(crash),
       ".\n"});
}

void report_exit() {
  if (const auto* landing = static_cast<Landing*>(pthread_getspecific(landing_key))) {
    say({"pyacl_gather: ", landing->name.c_str(), " called exit. Return GRAPH_FAILED instead.\n"});
  }
}

void prepare() {
  pthread_key_create(&landing_key, nullptr);
  Function* next = allocators;
  for (const char* name : {"malloc", "calloc", "realloc", "free"}) {
    Dl_info info;
    void* symbol = nullptr;
    if (dladdr1(dlsym(RTLD_DEFAULT, name), &info, &symbol, RTLD_DL_SYMENT) && symbol) {
      *next++ = {uintptr_t(info.dli_saddr), static_cast<ElfW(Sym)*>(symbol)->st_size};
    }
  }
  // Its first call is not safe in a handler.
  _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_END_OF_STACK; }, nullptr);
  // With std::atexit, nothing would link against a ThreadSanitizer build of this library.
  static const struct AtExit {
    ~AtExit() { report_exit(); }
  } at_exit;
  set_host_trap_handler(on_trap);
}

// A handler needs one after a stack overflow. The thread's own may be too small for unwinding.
class SignalStack {
 public:
  SignalStack() {
    const stack_t ours{per_thread<Memory>().bytes, 0, sizeof(Memory)};
    is_set_ = sigaltstack(&ours, &before_) == 0;
  }
  ~SignalStack() {
    if (is_set_) sigaltstack(&before_, nullptr);
  }

 private:
  struct Memory {
    char bytes[1 << 17];
  };

  stack_t before_;
  bool is_set_;
};

// Apart, so that no local of its caller is held in a register across the jump.
[[gnu::noinline]] void run_or_land(Landing& landing, const std::function<void()>& code) noexcept {
  if (sigsetjmp(landing.place, 1) != 0) return;
  unblock_traps();
  code();
}

}  // namespace

std::string Crash::cause() const {
  if (!address || overflowed_stack) return plain_cause(*this);
  if (reinterpret_cast<uintptr_t>(*address) >= 4096) {
    return concat("it used the bad address ", *address);
  }
  return "it used a null pointer. A context returns one for an input that is absent, and for an "
         "index past its inputs, outputs or attributes";
}

std::string Crash::place_in(void* library) const {
  link_map* map;
  if (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0) return "";
  for (const void* frame : frames) {
    if (!frame || module_at(frame).base != map->l_addr) continue;
    for (int skip = 0; const check::Line* line = check::line_of_frames({frame}, skip); ++skip) {
      const auto is_under = [&](const char* folder) {
        return line->file.find(folder) != std::string::npos;
      };
      if (is_under("/include/c++/") || is_under("/_emulator/include/")) continue;
      if (!is_under("/usr/include/")) return " at " + check::to_text(*line);
    }
  }
  return "";
}

std::optional<Crash> catch_crash(const std::string& name, bool recoverable,
                                 const std::function<void()>& code) noexcept {
  static std::once_flag once;
  std::call_once(once, prepare);
  install_traps();
  const SignalStack stack;
  sigset_t blocked;
  pthread_sigmask(SIG_SETMASK, nullptr, &blocked);

  Landing landing{name, recoverable};
  void* const outer = pthread_getspecific(landing_key);
  pthread_setspecific(landing_key, &landing);
  run_or_land(landing, code);
  pthread_setspecific(landing_key, outer);
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
  return landing.crash.signal ? std::optional(landing.crash) : std::nullopt;
}

}  // namespace emu::project
