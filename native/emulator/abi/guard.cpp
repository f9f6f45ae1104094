#include "abi/guard.h"

#include <pthread.h>

#include <map>
#include <utility>

#include "check/hooks.h"
#include "check/origin.h"
#include "device/handles.h"
#include "device/settings.h"

namespace emu::abi {
namespace {

// Unread messages pile up, as on a device, but only so far.
constexpr size_t kMostErrorText = 8192;

struct UnreadErrors {
  std::string text;
};

thread_local aclError last_code = ACL_SUCCESS;

std::atomic<bool> forked{false};
std::atomic<bool> any_ordered{false};

struct Order {
  uint64_t call;
  aclError code;
};

struct OrderedFailures {
  std::mutex mutex;
  std::map<std::string, Order, std::less<>> orders;
};

bool is_runtime_code(aclError code) { return code / 1000 % 100 == 7; }

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ACL_ERROR_BAD_ALLOC, "the host is out of memory"};
  } catch (const std::exception& error) {
    return {ACL_ERROR_INTERNAL_ERROR, error.what()};
  }
}

}  // namespace

void admit(const char* function) {
  if (forked) {
    fail(ACL_ERROR_RT_DRV_INTERNAL_ERROR,
         "ACL cannot be used in a child that was forked after start-up; spawn a new process");
  }
  if (check::is_on()) check::begin_call();
  if (!any_ordered) return;
  auto& ordered = immortal<OrderedFailures>();
  const std::lock_guard lock(ordered.mutex);
  const auto entry = ordered.orders.find(function);
  if (entry == ordered.orders.end() || --entry->second.call > 0) return;
  const aclError code = entry->second.code;
  ordered.orders.erase(entry);
  any_ordered = !ordered.orders.empty();
  fail(code, "this failure was ordered with fail_next");
}

aclError report(const char* function) noexcept {
  try {
    const Error error = current_error();
    // torch_npu puts the last error in the place of any status, and passes over this one.
    if (last_code == ACL_ERROR_RT_FEATURE_NOT_SUPPORT) last_code = ACL_SUCCESS;
    if (is_runtime_code(error.code)) last_code = error.code;
    add_error_text(function, error.text);
    return error.code;
  } catch (...) {
    return ACL_ERROR_INTERNAL_ERROR;
  }
}

void order_failure(const char* function, uint64_t call, aclError code) {
  auto& ordered = immortal<OrderedFailures>();
  const std::lock_guard lock(ordered.mutex);
  ordered.orders[function] = {call, code};
  any_ordered = true;
}

uint64_t cancel_failure(const char* function) {
  auto& ordered = immortal<OrderedFailures>();
  const std::lock_guard lock(ordered.mutex);
  const auto entry = ordered.orders.extract(function);
  any_ordered = !ordered.orders.empty();
  return entry ? entry.mapped().call : 0;
}

void forbid_fork() {
  static std::once_flag once;
  std::call_once(once, [] { pthread_atfork(nullptr, nullptr, [] { forked = true; }); });
}

bool is_forked_child() { return forked; }

aclError last_runtime_error(bool clear) {
  return clear ? std::exchange(last_code, ACL_SUCCESS) : last_code;
}

void set_last_runtime_error(aclError code) { last_code = code; }

void add_error_text(const char* function, const std::string& sentence) {
  std::string line = concat("[", function, "] ", sentence, ".");
  line.resize(std::min(line.size(), kMostErrorText / 2));
  std::string& text = per_thread<UnreadErrors>().text;
  text += line + "\n";
  while (text.size() >= kMostErrorText) text.erase(0, text.find('\n') + 1);
}

std::string take_error_text() { return std::exchange(per_thread<UnreadErrors>().text, {}); }

void require_release_9() {
  if (!settings().release_8_1) return;
  fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "CANN 8.1 does not have this function");
}

}  // namespace emu::abi
