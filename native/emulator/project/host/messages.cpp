#include "project/host/messages.h"

#include <cstring>

namespace emu::project {
namespace {

std::string_view take_bytes(std::string_view& rest, size_t count) {
  if (count > rest.size()) fail(ACL_ERROR_INVALID_PARAM, "the request is cut short");
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(count);
  return taken;
}

}  // namespace

int64_t Reader::number() {
  int64_t value;
  std::memcpy(&value, take_bytes(rest, sizeof value).data(), sizeof value);
  return value;
}

std::string Reader::text() { return std::string(take_bytes(rest, number())); }

// The bindings name every member, so that a new one cannot be left out of the cache's key.
void write_call(Writer& write, const Call& call) {
  const auto& [type, chip, inputs, outputs, attributes] = call;
  write(type);
  write(chip);
  for (const auto* side : {&inputs, &outputs}) {
    write(side->size());
    for (const HostArgument& argument : *side) {
      write(argument.tensors.size());
      for (const auto& [dtype, format, shape, values, strides, offset] : argument.tensors) {
        write(dtype);
        write(format);
        write(shape);
        write(values);
        write(strides);
        write(offset);
      }
    }
  }
  write(attributes.size());
  for (const auto& [form, element_bytes, bytes] : attributes) {
    write(form);
    write(element_bytes);
    write(bytes);
  }
}

Call read_call(Reader& read) {
  const auto number = [&] { return read.number(); };
  const auto tensor = [&] {
    HostTensor result;
    result.dtype = static_cast<int>(number());
    result.format = static_cast<int>(number());
    result.shape = read.list(number);
    if (number()) result.values = read.text();
    result.strides = read.list(number);
    result.offset = number();
    return result;
  };
  const auto argument = [&] { return HostArgument{read.list(tensor)}; };
  const auto attribute = [&] {
    return HostAttribute{static_cast<HostAttribute::Form>(number()), static_cast<size_t>(number()),
                         read.text()};
  };
  return {read.text(), read.text(), read.list(argument), read.list(argument), read.list(attribute)};
}

}  // namespace emu::project
