#include "project/executor/lent_values.h"

#include <map>
#include <mutex>

#include "device/handles.h"

namespace emu::project {
namespace {

struct Loans {
  std::mutex mutex;
  std::multimap<const void*, std::string> by_address;
};

}  // namespace

void lend_values(const void* first_element, std::string values) {
  Loans& loans = immortal<Loans>();
  const std::lock_guard lock(loans.mutex);
  loans.by_address.emplace(first_element, std::move(values));
}

void take_values_back(const void* first_element, const std::string& values) {
  Loans& loans = immortal<Loans>();
  const std::lock_guard lock(loans.mutex);
  for (auto [loan, end] = loans.by_address.equal_range(first_element); loan != end; ++loan) {
    if (loan->second != values) continue;
    loans.by_address.erase(loan);
    return;
  }
}

std::optional<std::string> lent_values(const void* first_element, size_t bytes) {
  Loans& loans = immortal<Loans>();
  const std::lock_guard lock(loans.mutex);
  for (auto [loan, end] = loans.by_address.equal_range(first_element); loan != end; ++loan) {
    if (loan->second.size() == bytes) return loan->second;
  }
  return std::nullopt;
}

}  // namespace emu::project
