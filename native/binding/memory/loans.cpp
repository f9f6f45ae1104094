#include "memory/loans.h"

#include <algorithm>
#include <list>

#include "stream/stream.h"

namespace pg {
namespace {

struct Loan {
  Memory memory;
  bool is_awaited;
  std::function<void()> give_back;
};

struct EndedLoans {
  std::mutex mutex;
  std::list<Loan> list;
};

std::atomic<bool> any_ended{false};

bool is_at_rest(const Memory& memory, bool ask_streams) {
  std::vector<std::shared_ptr<Stream>> busy;
  std::unique_lock lock(state_mutex());
  for (const Use& use : memory.extent->current().uses()) {
    if (!use.has_completed() && use.region.may_overlap(memory.range())) busy.push_back(use.stream);
  }
  if (busy.empty() || !ask_streams) return busy.empty();
  lock.unlock();
  for (const auto& stream : busy) stream->refresh();
  return is_at_rest(memory, false);
}

void keep(std::list<Loan>& loans) {
  auto& ended = immortal<EndedLoans>();
  const std::lock_guard lock(ended.mutex);
  ended.list.splice(ended.list.end(), loans);
  any_ended = !ended.list.empty();
}

}  // namespace

void end_loan(Memory memory, bool is_awaited, std::function<void()> give_back) {
  std::list<Loan> loans{{std::move(memory), is_awaited, std::move(give_back)}};
  keep(loans);
}

void return_loans(bool ask_streams) {
  if (!any_ended) return;
  std::list<Loan> loans, at_rest;
  {
    auto& ended = immortal<EndedLoans>();
    const std::lock_guard lock(ended.mutex);
    loans.swap(ended.list);
  }
  for (auto next = loans.begin(); next != loans.end();) {
    const auto loan = next++;
    const bool is_due = loan->is_awaited || is_at_rest(loan->memory, ask_streams);
    if (is_due) at_rest.splice(at_rest.end(), loans, loan);
  }
  keep(loans);
  for (const Loan& loan : at_rest) loan.give_back();
}

}  // namespace pg
