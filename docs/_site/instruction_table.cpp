// Prints docs/reference/dialect/instructions.md from the emulator's instruction table.
#include <algorithm>
#include <cstdio>
#include <string>

#include "pyacl/simd/instructions.h"

using namespace pyacl::simd;

namespace {

std::string listed(int types) {
  std::string text;
  const auto add = [&](int some, const char* name) {
    if ((types & some) != some) return;
    text += (text.empty() ? "" : ", ") + std::string(name);
    types &= ~some;
  };
  add(kIntegers, "all integers");
  add(kIntegers & ~k64Bit, "integers to 32 bits");
#define TYPE(name, bit, T, text) add(k##name, text);
  PYACL_ELEMENT_TYPES(TYPE)
  return text;
}

void print(Api api, const char* title) {
  const bool on_2201 = api == Api::kTensor || api == Api::kPointer;
  std::printf("\n## %s\n\n| Function | Pipe |%s dav-3510 |\n|---|---|%s---|\n", title,
              on_2201 ? " dav-2201 |" : "", on_2201 ? "---|" : "");
  for (const Instruction& row : kInstructions) {
    const auto [name, types_2201, types_3510] = row.functions[static_cast<int>(api)];
    if (!name) continue;
    const char* pipes[] = {"S", "V", "MTE2", "MTE3", "all"};
    const auto is_namesake = [api, own = std::string(name)](const Instruction& other) {
      const char* function = other.functions[static_cast<int>(api)].name;
      return function && function == own;
    };
    const bool has_forms =
        std::count_if(std::begin(kInstructions), std::end(kInstructions), is_namesake) > 1;
    const std::string form = has_forms ? std::string(" (") + row.name + ")" : "";
    std::printf("| `%s`%s | %s |", name, form.c_str(), pipes[static_cast<int>(row.pipe)]);
    if (on_2201) std::printf(" %s |", listed(types_2201).c_str());
    const bool has_more = types_2201 && (types_3510 & types_2201) == types_2201;
    const std::string more = listed(types_3510 & ~types_2201);
    const std::string cell = !has_more      ? listed(types_3510)
                             : more.empty() ? "the same"
                                            : "also " + more;
    std::printf(" %s |\n", cell.c_str());
  }
}

}  // namespace

int main() {
  std::puts(
      "# Instructions and their types\n\n"
      "<!-- `make format` writes this page from the instruction table. -->\n\n"
      "These tables give the element types that each instruction takes on each architecture. An\n"
      "empty cell means that the architecture lacks the function. For a conversion they are the\n"
      "types of the source. One row stands for all forms and older names of a function, which the\n"
      "[pages of the dialect](../dialect.md) list. Where its forms take different types,\n"
      "each has a row, with a name in brackets.");
  print(Api::kTensor, "The C++ API on tensors");
  print(Api::kReg, "The C++ API on registers");
  print(Api::kPointer, "The C API on pointers");
  print(Api::kCReg, "The C API on registers");
}
