#include "launch/crashes.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

#include <cstdio>
#include <mutex>
#include <vector>

namespace pg {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

struct Landing {
  sigjmp_buf place;
  void* volatile address;
};

// A key, because a thread's first use of a thread_local may allocate, which a handler must not.
pthread_key_t landing_key;
struct sigaction behind[NSIG];

void handle(int signal, siginfo_t* info, void* context) {
  const bool was_sent = info->si_code <= 0;
  auto* const landing = static_cast<Landing*>(pthread_getspecific(landing_key));
  if (landing && (!was_sent || info->si_code == SI_TKILL)) {
    landing->address = was_sent ? nullptr : info->si_addr;
    siglongjmp(landing->place, signal);
  }
  const struct sigaction& next = behind[signal];
  if (next.sa_handler != SIG_DFL && next.sa_handler != SIG_IGN) {
    if (next.sa_flags & SA_RESETHAND) ::signal(signal, SIG_DFL);
    if (next.sa_flags & SA_SIGINFO) return next.sa_sigaction(signal, info, context);
    return next.sa_handler(signal);
  }
  if (was_sent && next.sa_handler == SIG_IGN) return;
  ::signal(signal, SIG_DFL);  // A faulting instruction runs again.
  if (was_sent || signal == SIGTRAP) raise(signal);
}

void install_handlers() {
  pthread_key_create(&landing_key, nullptr);
  struct sigaction ours = {};
  ours.sa_sigaction = handle;
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : kSignals) sigaction(signal, &ours, &behind[signal]);
}

// A handler needs one after a stack overflow.
class SignalStack {
 public:
  SignalStack() {
    stack_t stack;
    if (sigaltstack(nullptr, &stack) != 0 || !(stack.ss_flags & SS_DISABLE)) return;
    memory_.resize(1 << 17);
    stack = {memory_.data(), 0, memory_.size()};
    sigaltstack(&stack, nullptr);
  }

  ~SignalStack() {
    stack_t stack;
    if (memory_.empty() || sigaltstack(nullptr, &stack) != 0) return;
    stack.ss_flags = SS_DISABLE;
    if (stack.ss_sp == memory_.data()) sigaltstack(&stack, nullptr);
  }

 private:
  std::vector<char> memory_;
};

std::string describe(int signal, const void* address) {
  if (signal == SIGFPE) return "an integer division overflowed, or divided by zero";
  if (signal == SIGABRT) return "it called abort";
  if (signal == SIGILL || signal == SIGTRAP) return "it ran into a trap instruction";
  char text[100];
  std::snprintf(text, sizeof text, "it used the bad address %#zx, or overflowed its stack",
                reinterpret_cast<size_t>(address));
  return text;
}

}  // namespace

std::optional<std::string> catch_crash(const std::function<void()>& code) {
  static std::once_flag once;
  std::call_once(once, install_handlers);
  thread_local const SignalStack stack;

  Landing landing;
  const int signal = sigsetjmp(landing.place, 1);
  if (signal == 0) {
    pthread_setspecific(landing_key, &landing);
    code();
  }
  pthread_setspecific(landing_key, nullptr);
  return signal ? std::optional(describe(signal, landing.address)) : std::nullopt;
}

}  // namespace pg
