// Definitions as JSON, under the names of the fields in _opproject/definition.py.
#include <cstdio>
#include <exception>

#include "device/error.h"
#include "project/host/library.h"

namespace emu::project {
namespace {

// A piece of JSON.
struct Json {
  std::string text;
};

Json json(const Parameter& parameter);
Json json(const Attribute& attribute);
Json json(const Definition& definition);

Json json(const Json& value) { return value; }
Json json(bool value) { return {value ? "true" : "false"}; }

template <class T, class = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
Json json(T number) {
  return {std::to_string(static_cast<int64_t>(number))};
}

// Python reads bytes that are no UTF-8 as it does a file's name.
Json json(const std::string& text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    char escaped[8];
    std::snprintf(escaped, sizeof escaped, "\\u%04x", letter);
    const bool is_plain = letter >= ' ' && letter != '"' && letter != '\\';
    is_plain ? quoted += static_cast<char>(letter) : quoted += escaped;
  }
  return {quoted + "\""};
}

Json json(const char* text) { return text ? json(std::string(text)) : Json{"null"}; }

// Its bits, since JSON has no infinity.
Json json(float value) { return json(__builtin_bit_cast(uint32_t, value)); }

template <class T>
Json json(const std::vector<T>& values) {
  std::string text;
  for (const T& value : values) text += (text.empty() ? "" : ",") + json(value).text;
  return {"[" + text + "]"};
}

class JsonObject {
 public:
  template <class T>
  JsonObject& add(const std::string& key, const T& value) {
    members_ += concat(members_.empty() ? "" : ",", json(key).text, ":", json(value).text);
    return *this;
  }
  // A negative index stands for none.
  JsonObject& add_index(const char* key, int index) { return index < 0 ? *this : add(key, index); }
  template <class Enum>
  JsonObject& add_name(const char* key, Enum value, std::initializer_list<const char*> names) {
    return add(key, names.begin()[static_cast<int>(value)]);
  }

  operator Json() const { return {"{" + members_ + "}"}; }

 private:
  std::string members_;
};

Json json(const Parameter& parameter) {
  return JsonObject()
      .add("name", parameter.name)
      .add_name("kind", parameter.kind, {"required", "optional", "dynamic"})
      .add("dtypes", parameter.dtypes)
      .add("formats", parameter.formats)
      .add_name("form", parameter.form, {"tensor", "scalar", "scalar_list"})
      .add_index("to_input", parameter.to_input)
      .add_index("to_dtype", parameter.to_dtype == ge::DT_UNDEFINED ? -1 : parameter.to_dtype)
      .add_name("value_depend", parameter.value_depend, {nullptr, "optional", "required"})
      .add_name("host_array", parameter.host_array, {nullptr, "int", "float", "bool"})
      .add("auto_contiguous", parameter.auto_contiguous)
      .add("ignore_contiguous", parameter.ignore_contiguous)
      .add("version", parameter.version)
      .add_index("in_place", parameter.in_place)
      .add_index("follows_shape", parameter.follows_shape)
      .add_index("follows_dtype", parameter.follows_dtype)
      .add("has_init_value", !parameter.init_values.empty())
      .add("shape_depends_on_compute", parameter.shape_depends_on_compute);
}

Json json(const Attribute& attribute) {
  using Type = ops::AttrDataType;
  const Type type = attribute.type;
  const bool is_float = type == Type::ATTR_DT_FLOAT || type == Type::ATTR_DT_LIST_FLOAT;
  const Json numbers = is_float ? json(attribute.floats) : json(attribute.ints);
  return JsonObject()
      .add("name", attribute.name)
      .add_name("type", type,
                {"bool", "float", "int", "str", "list_bool", "list_float", "list_int"})
      .add("is_required", attribute.is_required)
      .add("default", type == Type::ATTR_DT_STR ? json(attribute.text) : numbers)
      .add("version", attribute.version);
}

Json json(const Definition& definition) {
  JsonObject settings;
  for (const auto& [key, value] : definition.settings) settings.add(key, value);
  return JsonObject()
      .add("type", definition.type)
      .add("inputs", definition.inputs)
      .add("outputs", definition.outputs)
      .add("attributes", definition.attributes)
      .add("chips", definition.chips)
      .add("chip", definition.chip)
      .add("columns", definition.columns)
      .add("kernel_columns", definition.kernel_columns)
      .add("kernel_file", definition.kernel_file)
      .add("kernel_function", definition.kernel_function)
      .add("settings", Json(settings))
      .add("api_problem", definition.api_problem);
}

Json definitions_or_error(const char* library, const char* chip) {
  try {
    return json(read_definitions(load_host_library(library).handle, chip));
  } catch (const Error& error) {
    return json(error.text);
  } catch (const std::exception& error) {
    return json(error.what());
  }
}

}  // namespace
}  // namespace emu::project

// Returns a list of the definitions, or a string that says what is wrong with one. It is good until
// the thread's next call. No device is needed, so this also serves a process that uses CANN.
extern "C" const char* pyaclEmuDescribeOperators(const char* library, const char* chip) {
  thread_local std::string text;
  text = emu::project::definitions_or_error(library, chip).text;
  return text.c_str();
}
