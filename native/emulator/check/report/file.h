// A file of findings, with a JSON object on each line. It is only appended to, so that many checks
// and processes can share one.
#pragma once

#include <cstdio>
#include <memory>

#include "check/report/findings.h"

namespace emu::check {

class ReportFile {
 public:
  // Errors name `source`, where the path comes from.
  ReportFile(const char* path, const char* source);
  void append(const std::vector<Finding>& findings) const;

 private:
  std::string name_;
  std::shared_ptr<std::FILE> file_;
};

}  // namespace emu::check
