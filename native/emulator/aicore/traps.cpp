#include "aicore/traps.h"

#include <ucontext.h>

#include <array>
#include <atomic>
#include <utility>

#include "aicore/core.h"

namespace emu {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, kInterruptSignal};

// A handler that was installed after ours, such as Python's faulthandler, passes signals back to
// ours. When we get in front of it again, it is with another function, or they would go in circles.
constexpr size_t kLayers = 8;
using Handler = void (*)(int, siginfo_t*, void*);

struct Chain {
  struct sigaction behind[kLayers];
  size_t layers;
};
Chain chains[NSIG];
std::atomic<void (*)(const Trap&)> host_handler{nullptr};

Trap read_trap(int signal, const siginfo_t& info, const ucontext_t& context) {
#if defined(__x86_64__)
  const auto instruction = context.uc_mcontext.gregs[REG_RIP];
  const auto stack = context.uc_mcontext.gregs[REG_RSP];
#else
  const auto instruction = context.uc_mcontext.pc;
  const auto stack = context.uc_mcontext.sp;
#endif
  return {signal, info.si_code != SI_KERNEL, info.si_addr, reinterpret_cast<void*>(instruction),
          reinterpret_cast<void*>(stack)};
}

void pass_on(const struct sigaction& next, int signal, siginfo_t* info, void* context) {
  const bool was_sent = info->si_code <= 0;
  if (next.sa_handler != SIG_DFL && next.sa_handler != SIG_IGN) {
    if (next.sa_flags & SA_RESETHAND) ::signal(signal, SIG_DFL);
    if (next.sa_flags & SA_SIGINFO) return next.sa_sigaction(signal, info, context);
    return next.sa_handler(signal);
  }
  if (signal == kInterruptSignal || (was_sent && next.sa_handler == SIG_IGN)) return;
  // A faulting instruction runs again, so that a core dump shows the true place.
  ::signal(signal, SIG_DFL);
  if (was_sent || signal == SIGTRAP) raise(signal);
}

template <size_t Layer>
void handle(int signal, siginfo_t* info, void* context) {
  Core* const core = find_this_core();
  const Trap trap = read_trap(signal, *info, *static_cast<ucontext_t*>(context));
  const bool is_for_this_thread = info->si_code > 0 || info->si_code == SI_TKILL;
  if (core && signal == kInterruptSignal && info->si_code == SI_TKILL) {
    if (core->is_in_block()) core->on_interruption(trap.instruction);
  } else if (core && core->is_in_block() && is_for_this_thread && signal != kInterruptSignal) {
    core->on_trap(trap);
  } else {
    const auto on_host = host_handler.load();
    if (on_host && is_for_this_thread && signal != kInterruptSignal) on_host(trap);
    pass_on(chains[signal].behind[Layer], signal, info, context);
  }
}

template <size_t... Layer>
constexpr std::array<Handler, kLayers> list_handlers(std::index_sequence<Layer...>) {
  return {handle<Layer>...};
}
constexpr auto kHandlers = list_handlers(std::make_index_sequence<kLayers>());

bool is_in_front(int signal, struct sigaction& current) {
  sigaction(signal, nullptr, &current);
  for (const Handler handler : kHandlers) {
    if (current.sa_sigaction == handler) return true;
  }
  return false;
}

void get_in_front(int signal) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  struct sigaction current;
  if (is_in_front(signal, current)) return;
  Chain& chain = chains[signal];
  size_t layer = 0;
  while (layer < chain.layers && chain.behind[layer].sa_handler != current.sa_handler) ++layer;
  if (layer == kLayers) --layer;
  chain.layers = std::max(chain.layers, layer + 1);
  chain.behind[layer] = current;

  struct sigaction ours = {};
  ours.sa_sigaction = kHandlers[layer];
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaddset(&ours.sa_mask, kInterruptSignal);
  sigaction(signal, &ours, nullptr);
}

}  // namespace

void install_traps() {
  find_this_core();  // Its first call is not safe in a handler.
  for (const int signal : kSignals) {
    if (struct sigaction current; !is_in_front(signal, current)) get_in_front(signal);
  }
}

void set_host_trap_handler(void (*handler)(const Trap&)) { host_handler = handler; }

void unblock_traps() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : kSignals) sigaddset(&signals, signal);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

void run_device_code(pyacl::Entry entry, const void* closure) {
  char what[200] = "not a std::exception";
  try {
    return entry(closure);
  } catch (const std::exception& error) {
    std::snprintf(what, sizeof what, "%s", error.what());
  } catch (...) {
  }
  pyacl::fault("it threw an exception (%s)", what);
}

}  // namespace emu
