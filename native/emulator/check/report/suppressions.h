// The findings that a user has asked not to see.
#pragma once

#include <string_view>

#include "check/report/findings.h"

namespace emu::check {

class Suppressions {
 public:
  // Takes "RULE", "RULE:FILE", "RULE:FILE:LINE" or "RULE:KERNEL". Errors name `source`.
  void add(std::string_view entry, const char* source);
  // Those of PYACL_GATHER_SUPPRESS.
  void add_from_environment();
  bool covers(const Finding& finding) const;

 private:
  struct Entry {
    Rule rule;
    std::string place;
    int line;  // 0 for any.
  };

  std::vector<Entry> entries_;
};

}  // namespace emu::check
