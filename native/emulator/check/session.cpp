#include "check/session.h"

#include <algorithm>
#include <cstdio>

#include "device/handles.h"

namespace emu::check {
namespace {

Finding describe_leak(const Object& object) {
  static const std::map<std::string_view, const char*> kDestroyers = {
      {"device allocation", "aclrtFree"}, {"pinned allocation", "aclrtFreeHost"},
      {"stream", "aclrtDestroyStream"},   {"event", "aclrtDestroyEvent"},
      {"graph", "aclmdlRIDestroy"},       {"aclOpExecutor", "aclDestroyAclOpExecutor"}};
  const std::string kind = object.kind;
  const auto known = kDestroyers.find(kind);
  Finding finding;
  finding.summary =
      concat(kind[0] == 'a' || kind[0] == 'e' ? "an " : "a ", kind,
             object.bytes ? " of " + counted(object.bytes, "byte") : "", " was never released");
  finding.line = object.origin.line();
  if (finding.line) finding.parties = {"created" + object.origin.at()};
  finding.remedy =
      concat("call ", known != kDestroyers.end() ? known->second : "aclDestroy" + kind.substr(3),
             kind == "aclOpExecutor" ? ", or run stage two if it is not repeatable"
                                     : " when the work that uses it is over");
  return finding;
}

}  // namespace

Session& session() { return immortal<Session>(); }

uint64_t Session::open_scope(bool prints, const std::vector<std::string>& suppress,
                             const char* report) {
  constexpr char kReportVariable[] = "PYACL_GATHER_CHECK_REPORT";
  Scope scope{
      next_serial(), prints, is_open() ? scopes_.back().suppressions : Suppressions(), {}, {}};
  scope.suppressions.add_from_environment();
  for (const std::string& entry : suppress) scope.suppressions.add(entry, "suppress");
  if (report) scope.files.emplace_back(report, "report");
  if (const char* path = std::getenv(kReportVariable); path && *path) {
    scope.files.emplace_back(path, kReportVariable);
  }
  // Other threads' work may have left traces since the last check ended.
  if (!is_open()) forget();
  is_checking = true;
  return scopes_.emplace_back(std::move(scope)).first_serial;
}

std::vector<Finding> Session::close_scope(uint64_t name, bool with_leaks) {
  const auto scope = std::find_if(scopes_.begin(), scopes_.end(),
                                  [&](const Scope& open) { return open.first_serial == name; });
  if (scope == scopes_.end()) fail(ACL_ERROR_INVALID_PARAM, "check ", name, " is not open");
  if (with_leaks) report_leaks(*scope);
  std::vector<Finding> findings;
  for (Finding* finding : scope->findings.sorted()) {
    if (scope->suppressions.covers(*finding)) continue;
    if (finding->was_printed || is_reliable(*finding)) findings.push_back(std::move(*finding));
  }
  for (const ReportFile& file : scope->files) file.append(findings);
  scopes_.erase(scope);
  if (!is_open()) {
    is_checking = false;
    forget();
  }
  return findings;
}

void Session::forget() {
  ++number_;
  regions.clear();
  objects.clear();
  unfinished.clear();
  lines.clear();
  uploads = {};
  awaited = seen = {};
  peeks.clear();
  unreliable.clear();
  unwritten_flows.clear();
}

Scope& Session::scope_of(uint64_t serial) {
  auto scope = std::prev(scopes_.end());
  while (scope != scopes_.begin() && scope->first_serial > serial) --scope;
  return *scope;
}

void Session::print_news() {
  if (!has_news_ || !is_open() || !scopes_.front().prints) return;
  has_news_ = false;
  for (Finding* finding : scopes_.front().findings.sorted()) {
    if (finding->was_printed || !is_reliable(*finding)) continue;
    if (scopes_.front().suppressions.covers(*finding)) continue;
    // Work that has yet to run may turn out to race with the read.
    const bool is_early = !finding->sources.empty() && !unfinished.empty();
    has_news_ |= is_early;
    if (is_early) continue;
    std::fprintf(stderr, "%s\n", finding->message().c_str());
    finding->was_printed = true;
  }
}

bool Session::is_reliable(const Finding& finding) const {
  std::vector<uint64_t> sources = finding.sources;
  for (size_t next = 0; next < sources.size(); ++next) {
    const uint64_t region = sources[next];
    const auto since = unreliable.find(region);
    if (since != unreliable.end() && since->second <= finding.serial) return false;
    auto flow = unwritten_flows.lower_bound({region, 0});
    for (; flow != unwritten_flows.end() && flow->first == region; ++flow) {
      if (!std::count(sources.begin(), sources.end(), flow->second))
        sources.push_back(flow->second);
    }
  }
  return true;
}

void Session::report_leaks(Scope& scope) {
  for (auto entry = objects.begin(); entry != objects.end();) {
    const Object& object = entry->second;
    const bool is_ours = object.serial > scope.first_serial;
    if (is_ours) {
      scope.findings.add(concat(object.kind, object.origin.key()), object.serial, 0, 1,
                         [&] { return describe_leak(object); });
    }
    entry = is_ours ? objects.erase(entry) : std::next(entry);
  }
}

void created(const void* handle, const char* kind, size_t bytes) {
  Origin origin = current_origin();
  // Both keep what they make in pools of their own, torch_npu until the process ends.
  if (origin.is_from_binding || origin.is_from_torch) return;
  const LockedSession state;
  state->objects[handle] = {kind, bytes, std::move(origin), state->next_serial()};
}

void destroyed(const void* handle) { LockedSession()->objects.erase(handle); }

}  // namespace emu::check
