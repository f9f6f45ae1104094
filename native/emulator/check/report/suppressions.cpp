#include "check/report/suppressions.h"

#include <fnmatch.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "device/error.h"

namespace emu::check {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r", kByteOrderMark = "\xef\xbb\xbf";
  if (text.rfind(kByteOrderMark, 0) == 0) text.remove_prefix(kByteOrderMark.size());
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

// Returns what comes before the first separator, and takes both away.
std::string_view take_until(std::string_view& text, const char* separators) {
  const std::string_view first = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return trimmed(first);
}

bool matches(const std::string& pattern, const std::string& text) {
  for (size_t start = 0;; ++start) {
    const char* tail = text.c_str() + start;
    if (pattern == tail || fnmatch(pattern.c_str(), tail, 0) == 0) return true;
    if ((start = text.find('/', start)) == std::string::npos) return false;
  }
}

}  // namespace

void Suppressions::add(std::string_view entry, const char* source) {
  std::string_view place = entry;
  const std::string rule(take_until(place, ":"));
  std::string rules;
  int number = 0;
  for (; number < kRules && strcasecmp(name_of(Rule(number)), rule.c_str()); ++number) {
    rules += concat(number ? ", " : "", name_of(Rule(number)));
  }
  if (number == kRules) {
    fail(ACL_ERROR_INVALID_PARAM, source, " has '", entry,
         "'; write RULE, RULE:FILE, RULE:FILE:LINE or RULE:KERNEL, with one of the rules ", rules);
  }
  int line = 0;
  const size_t colon = place.rfind(':');
  if (colon != place.npos && (colon == 0 || place[colon - 1] != ':')) {
    const std::string_view digits = trimmed(place.substr(colon + 1));
    const auto end = std::from_chars(digits.data(), digits.data() + digits.size(), line).ptr;
    if (end != digits.data() + digits.size() || line < 1) {
      fail(ACL_ERROR_INVALID_PARAM, source, " has '", entry, "', whose line is '", digits,
           "'; write one line's number, or leave it out for the whole file");
    }
    place = place.substr(0, colon);
  }
  place = trimmed(place);
  if (place.rfind("./", 0) == 0) place.remove_prefix(2);
  entries_.push_back({Rule(number), std::string(place.empty() ? "*" : place), line});
}

void Suppressions::add_from_environment() {
  constexpr char kName[] = "PYACL_GATHER_SUPPRESS";
  const char* value = std::getenv(kName);
  for (std::string_view rest = value ? value : ""; !rest.empty();) {
    std::string_view commented = take_until(rest, "\n");
    for (std::string_view line = take_until(commented, "#"); !line.empty();) {
      if (const std::string_view entry = take_until(line, ",;"); !entry.empty()) add(entry, kName);
    }
  }
}

bool Suppressions::covers(const Finding& finding) const {
  const Line& line = finding.line ? *finding.line : *line_at("", 0);
  return std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    if (entry.rule != finding.rule) return false;
    if (entry.line) return entry.line == line.number && matches(entry.place, line.file);
    return matches(entry.place, line.file) || matches(entry.place, finding.kernel);
  });
}

}  // namespace emu::check
