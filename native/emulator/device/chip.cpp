#include "device/chip.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>

#include "device/error.h"

namespace emu {
namespace {

// Not by the locale, in which "I" may have another lower case.
char lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter; }
char upper_case(char letter) { return letter >= 'a' && letter <= 'z' ? letter - 32 : letter; }

// Spells a name as aclrtGetSocName would, if there is such a chip.
std::string full_name(const std::string& given) {
  constexpr const char* kBlanks = " \t\r\n";
  std::string name = given.substr(0, given.find_last_not_of(kBlanks) + 1);
  name.erase(0, name.find_first_not_of(kBlanks));
  // A first-generation chip has this very name. Any other spelling means the A2 family.
  if (name == "Ascend910B") return name;
  std::transform(name.begin(), name.end(), name.begin(), lower_case);
  if (name.rfind("ascend", 0) == 0) name.erase(0, name.find_first_not_of(' ', 6));
  for (const auto& [family, chip] : kChipFamilies) {
    if (name == family) return chip;
  }
  for (const ChipModel& model : kChipModels) {
    std::string pattern = model.pattern + std::strlen("Ascend");
    std::transform(pattern.begin(), pattern.end(), pattern.begin(), lower_case);
    if (name == pattern && !std::strpbrk(model.pattern, "[?*")) return model.pattern;
  }
  // Only the end of a 950's name is in lower case, as in 950PR_957b.
  const size_t capitals = std::min(name.size(), std::strlen("950PR_957"));
  std::transform(name.begin(), name.begin() + capitals, name.begin(), upper_case);
  return "Ascend" + name;
}

}  // namespace

Chip find_chip(const std::string& name) {
  const std::string full = full_name(name);
  for (const ChipModel& model : kChipModels) {
    if (fnmatch(model.pattern, full.c_str(), 0) == 0) {
      return {full, model.arch, model.ai_cores, model.vector_cores};
    }
  }
  std::string families, models;
  for (const auto& [family, chip] : kChipFamilies) families += concat(family, ", ");
  for (const ChipModel& model : kChipModels)
    models += concat(" ", model.pattern + std::strlen("Ascend"));
  fail(ACL_ERROR_RT_SOC_VERSION, "'", name,
       "' is not a chip that the emulator knows. Set PYACL_GATHER_SOC, or soc=, to one of ",
       families,
       "or to a full name such as Ascend910B1. The chips, with a shell's wildcards, are:", models);
}

}  // namespace emu
