// Device printf. Each value is printed as what it is, whatever length the format claims.
#include <algorithm>
#include <cstring>

#include "aicore/core.h"

namespace pyacl {
namespace {

constexpr int kWidestField = 4096;

// One conversion, such as %-08.3f.
struct Field {
  char flags[8] = "";
  int width = 0;
  int precision = -1;
  size_t bytes = 0;  // What h and hh narrow the value to.
  char letter = '\0';
};

class Formatter {
 public:
  Formatter(std::string& text, const PrintArgument* values, size_t count)
      : text_(text), next_(values), end_(values + count) {}

  void format(const char* at) {
    while (const char* percent = std::strchr(at, '%')) {
      add(at, percent - at);
      at = percent + 1;
      const Field field = read_field(at);
      if (field.letter == '%') {
        add("%", 1);
      } else if (next_ == end_ || !convert(field, *next_++)) {
        add(percent, at - percent);  // What cannot be printed stays visible.
      }
    }
    add(at, std::strlen(at));
  }

 private:
  // Growing the text allocates, which an interruption must not cut short.
  char* extend(size_t bytes) {
    std::optional<emu::Core::Uninterrupted> guard;
    if (running_block) guard.emplace(emu::this_core());
    text_.resize(text_.size() + bytes);
    return text_.data() + text_.size() - bytes;
  }

  void add(const char* part, size_t bytes) { std::memcpy(extend(bytes), part, bytes); }

  int read_number(const char*& at) {
    int64_t number = 0;
    if (*at == '*') {
      ++at;
      if (next_ != end_) number = static_cast<int64_t>(next_++->integer);
    }
    for (; *at >= '0' && *at <= '9'; ++at) number = number % 100000 * 10 + (*at - '0');
    return static_cast<int>(std::clamp<int64_t>(number, -kWidestField, kWidestField));
  }

  Field read_field(const char*& at) {
    Field field;
    for (; *at && std::strchr("-+ #0", *at); ++at) {
      if (!std::strchr(field.flags, *at)) field.flags[std::strlen(field.flags)] = *at;
    }
    field.width = read_number(at);
    if (*at == '.') field.precision = read_number(++at);
    for (; *at && std::strchr("hlLzjt", *at); ++at) {
      if (*at == 'h') field.bytes = field.bytes ? 1 : 2;
    }
    if (*at) field.letter = *at++;
    return field;
  }

  template <class T>
  bool put(const Field& field, const char* length, char letter, T value) {
    char format[24];
    std::snprintf(format, sizeof format, "%%%s*.*%s%c", field.flags, length, letter);
    const int bytes = std::snprintf(nullptr, 0, format, field.width, field.precision, value);
    if (bytes < 0) return false;
    std::snprintf(extend(bytes), bytes + 1, format, field.width, field.precision, value);
    return true;
  }

  bool convert(const Field& field, const PrintArgument& value) {
    const char letter = field.letter;
    const auto as_signed = static_cast<long long>(value.integer);
    if (!letter || !std::strchr("diuxXocfFeEgGaAsp", letter)) return false;
    if (std::strchr("fFeEgGaA", letter)) {
      if (value.kind == PrintArgument::kFloat) return put(field, "", letter, value.real);
      const bool is_signed = value.kind == PrintArgument::kSigned;
      return put(field, "", letter, is_signed ? double(as_signed) : double(value.integer));
    }
    if (value.kind == PrintArgument::kFloat) return put(field, "", 'g', value.real);
    if (letter == 's') {
      if (value.kind != PrintArgument::kPointer) return false;
      return put(field, "", 's', value.pointer ? (const char*)value.pointer : "(null)");
    }
    if (letter == 'p') return put(field, "", 'p', const_cast<const void*>(value.pointer));
    if (letter == 'c') return put(field, "", 'c', static_cast<int>(as_signed));
    if (letter == 'd' || letter == 'i') {
      const bool is_huge = value.kind != PrintArgument::kSigned && as_signed < 0;
      return put(field, "ll", is_huge ? 'u' : 'd', as_signed);
    }
    const size_t bytes = field.bytes ? field.bytes : std::max<size_t>(value.bytes, sizeof(int));
    return put(field, "ll", letter, as_signed & (~0ull >> (64 - 8 * bytes)));
  }

  std::string& text_;
  const PrintArgument* next_;
  const PrintArgument* const end_;
};

}  // namespace

void write_output(const char* text, size_t bytes) {
  if (!running_block) {
    std::fwrite(text, 1, bytes, stdout);
    return;
  }
  emu::Core& core = emu::this_core();
  {
    const emu::Core::Uninterrupted guard(core);
    core.kernel().print(running_block->index, {text, bytes});
  }
  // A kernel that prints for ever is seldom caught in its own code.
  if (emu::Clock::now() >= core.kernel().deadline()) core.abandon_block("");
}

int print_formatted(const char* format, const PrintArgument* arguments, size_t count) {
  std::string on_host;
  std::string& text = running_block ? emu::this_core().scratch() : on_host;
  text.clear();
  Formatter(text, arguments, count).format(format);
  write_output(text.data(), text.size());
  return static_cast<int>(text.size());
}

}  // namespace pyacl
