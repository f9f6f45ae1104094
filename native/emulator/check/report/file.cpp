#include "check/report/file.h"

#include <cstring>

#include "device/error.h"
#include "device/json.h"

namespace emu::check {
namespace {

std::string text_or_null(const std::string& text) {
  return text.empty() ? "null" : json_string(text);
}
std::string number_or_null(int number) { return number < 0 ? "null" : concat(number); }

std::string as_json(const Finding& finding) {
  const Line* line = finding.line;
  return concat(R"({"format": "pyacl_gather.finding", "format_version": 1, "rule": )",
                json_string(name_of(finding.rule)), R"(, "message": )",
                json_string(finding.message()), R"(, "kernel": )", text_or_null(finding.kernel),
                R"(, "file": )", text_or_null(line ? line->file : ""), R"(, "line": )",
                number_or_null(line && line->number ? line->number : kNobody), R"(, "block": )",
                number_or_null(finding.block), R"(, "thread": )", number_or_null(finding.thread),
                R"(, "count": )", finding.count, "}\n");
}

}  // namespace

ReportFile::ReportFile(const char* path, const char* source)
    : name_(concat(source, " is '", path, "'")) {
  std::FILE* const file = std::fopen(path, "ae");
  if (!file) {
    fail(ACL_ERROR_INVALID_PARAM, name_, ", which cannot be written: ", std::strerror(errno),
         ". Name a file in a folder that exists");
  }
  file_.reset(file, std::fclose);
  std::setvbuf(file, nullptr, _IONBF, 0);  // So the lines of a check are one write.
}

// The findings themselves fail the check, and must not be lost to an error here.
void ReportFile::append(const std::vector<Finding>& findings) const {
  std::string text;
  for (const Finding& finding : findings) text += as_json(finding);
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size()) return;
  std::fprintf(stderr, "%s, which cannot be written: %s\n", name_.c_str(), std::strerror(errno));
}

}  // namespace emu::check
