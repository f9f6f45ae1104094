// GET_TPL_TILING_KEY.
#include "pyacl/op/template_keys.h"

#include <optional>

#include "pyacl/op/log.h"

namespace pyacl::op {
namespace {

constexpr uint64_t kInvalidKey = ~uint64_t{0};

// A UINT's declaration is a flag, then a count of ranges and their bounds unless it is a plain
// list, and then single values unless it has only ranges.
std::optional<uint64_t> place_among(const std::vector<KeyValue>& declared, uint64_t value) {
  enum { kRanges, kList, kMixed };
  if (declared.size() < 2) return {};
  const uint64_t flag = declared[0].value;
  uint64_t place = 0, ranges = flag == kList ? 0 : declared[1].value;
  size_t at = flag == kList ? 1 : 2;
  for (; ranges && at + 1 < declared.size(); --ranges, at += 2) {
    const uint64_t first = declared[at].value, last = declared[at + 1].value;
    if (first <= value && value <= last) return place + (value - first);
    if (first <= last) place += last - first + 1;
  }
  for (; flag != kRanges && at < declared.size(); ++at, ++place) {
    if (declared[at].value == value) return place;
  }
  return {};
}

}  // namespace

uint64_t encode_key(const std::vector<KeyField>& fields,
                    std::initializer_list<KeyValue> arguments) {
  uint64_t key = 0;
  unsigned shift = 0;
  // As on CANN, missing arguments leave their bits 0, and spare ones are ignored.
  for (size_t at = 0; at < fields.size() && at < arguments.size(); ++at) {
    const KeyField& field = fields[at];
    const uint64_t value = arguments.begin()[at].value;
    const auto code = field.is_uint ? place_among(field.declared, value) : value;
    if (!code || (field.bits < 64 && *code >> field.bits)) {
      log(LogLevel::kError, "template_argument.h", 0,
          "GET_TPL_TILING_KEY: %s is %lu, which ASCENDC_TPL_ARGS_DECL does not declare", field.name,
          value);
      return kInvalidKey;
    }
    if (shift + field.bits > 64) {
      log(LogLevel::kError, "template_argument.h", 0,
          "GET_TPL_TILING_KEY: %s does not fit in the 64 bits of a tiling key", field.name);
      return kInvalidKey;
    }
    if (*code) key |= *code << shift;
    shift += field.bits;
  }
  return key;
}

}  // namespace pyacl::op
