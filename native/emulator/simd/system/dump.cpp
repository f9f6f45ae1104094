// DumpTensor, asc_dump and time stamps.
#include <cstdio>
#include <cstring>
#include <string>

#include "aicore/core.h"
#include "pyacl/simd/runtime/conversion.h"
#include "pyacl/simd/runtime/print.h"
#include "pyacl/simd/runtime/sync.h"
#include "pyacl/simd/runtime/system.h"
#include "simd/elements.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

std::string element_text(const Dump& dump, uint64_t index) {
  if (index >= dump.count) return "-";
  const uint8_t* element = static_cast<const uint8_t*>(dump.data) + index * size_of(dump.type);
  if (dump.type == kBool) return *element ? "1" : "0";
  std::string text;
  if (dump.type & kIntegers) {
    with_type<kIntegers>(dump.type, [&](auto value) {
      std::memcpy(&value, element, sizeof value);
      text = std::to_string(value);
    });
    return text;
  }
  float value;
  convert({kFloat, dump.type, RoundMode::CAST_NONE, Saturation::kOff}, &value, element, 1);
  return std::to_string(value);
}

// Adds the part of the shape from `dim` on, whose first element is `next`.
void add_dimension(std::string& text, const Dump& dump, int dim, uint64_t& next) {
  const bool is_last = dim + 1 == dump.dims;
  text += '[';
  for (uint32_t i = 0; i < dump.shape[dim]; ++i) {
    if (i > 0) text += is_last ? "," : ",\n";
    is_last ? void(text += element_text(dump, next++)) : add_dimension(text, dump, dim + 1, next);
  }
  text += ']';
}

void add_shaped(std::string& text, const Dump& dump) {
  uint64_t elements = 1;
  std::string shape;
  for (int dim = 0; dim < dump.dims; ++dim) {
    elements *= dump.shape[dim];
    shape += (dim ? ", " : "") + std::to_string(dump.shape[dim]);
  }
  if (elements != dump.count) {
    text += "shape is [" + shape + "], dumpSize is " + std::to_string(dump.count);
    text += elements < dump.count ? ", dumpSize is greater than shapeSize.\n"
                                  : ", data is not enough.\n";
  }
  uint64_t next = 0;
  add_dimension(text, dump, 0, next);
}

void add_flat(std::string& text, const Dump& dump) {
  text += '[';
  for (uint32_t i = 0; i < dump.count; ++i) text += (i ? ", " : "") + element_text(dump, i);
  text += ']';
}

}  // namespace

void print_dump(const Dump& dump) {
  emu::Core& core = emu::this_core();
  const bool in_register = dump.place == Dumped::kRegister;
  const bool in_ub =
      dump.place == Dumped::kUb || (dump.place == Dumped::kGmOrUb && core.ub().is_near(dump.data));
  if (!in_register && dump.count > 0) {
    // As on a device, a dump comes after all earlier work and before all later.
    barrier(Pipe::kAll, dump.api);
    access(in_ub ? Space::kUb : Space::kGm, Access::kRead, Pipe::kScalar, dump.data,
           dump.count * size_of(dump.type), dump.api);
    barrier(Pipe::kAll, dump.api);
  }

  char heading[160];
  snprintf(heading, sizeof heading,
           "DumpTensor: desc=%u, addr=%tx, data_type=%s, position=%s, dump_size=%u\n", dump.label,
           in_register ? 0
           : in_ub     ? ub_offset(dump.data)
                       : reinterpret_cast<intptr_t>(dump.data),
           name_of(dump.type),
           in_register ? "REG"
           : in_ub     ? "UB"
                       : "GM",
           dump.count);
  // One write, so that the dumps of different blocks do not mix.
  const emu::Core::Uninterrupted guard(core);
  std::string text = heading;
  dump.dims ? add_shaped(text, dump) : add_flat(text, dump);
  text += '\n';
  write_output(text.data(), text.size());
}

void print_time_stamp(uint32_t label) {
  // The first stamp of a block stands in for its start.
  struct Entry {
    int64_t cycle;
  };
  const int64_t now = system_cycle();
  int64_t& entry = per_block<Entry>().cycle;
  if (!entry) entry = now;
  char line[160];
  const int bytes = snprintf(
      line, sizeof line, "descId is %u, rsv is 0, timeStamp is %ld, pcPtr is %ld, entry is %ld.\n",
      label, now, reinterpret_cast<intptr_t>(__builtin_return_address(0)), entry);
  write_output(line, bytes);
}

}  // namespace pyacl::simd
