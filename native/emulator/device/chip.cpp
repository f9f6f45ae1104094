#include "device/chip.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>

#include "device/error.h"

namespace emu {
namespace {

struct Model {
  const char* pattern;
  Arch arch;
  int ai_cores;
  int vector_cores;
};

constexpr Model kModels[] = {
    {"Ascend910A", Arch::k910, 32, 0},
    {"Ascend910ProA", Arch::k910, 32, 0},
    {"Ascend910PremiumA", Arch::k910, 32, 0},
    {"Ascend910B", Arch::k910, 30, 0},
    {"Ascend910ProB", Arch::k910, 30, 0},
    {"Ascend310P1", Arch::k310P, 10, 8},
    {"Ascend310P[357]", Arch::k310P, 8, 7},
    {"Ascend310B[1-4]", Arch::k310B, 1, 1},
    {"Ascend910B[12]", Arch::kA2, 24, 48},
    {"Ascend910B2C", Arch::kA2, 24, 48},
    {"Ascend910_93[89][12]", Arch::kA2, 24, 48},
    {"Ascend910B[34]", Arch::kA2, 20, 40},
    {"Ascend910B4-1", Arch::kA2, 20, 40},
    {"Ascend910_936[23]", Arch::kA2, 20, 40},
    {"Ascend910_9372", Arch::kA2, 20, 40},
    {"Ascend950PR_957?*", Arch::k950, 28, 56},
    {"Ascend950DT_957?*", Arch::k950, 28, 56},
    {"Ascend950PR_958?*", Arch::k950, 32, 64},
    {"Ascend950DT_958?*", Arch::k950, 32, 64},
    {"Ascend950PR_95[9A]?*", Arch::k950, 36, 72},
    {"Ascend950DT_95[9A]?*", Arch::k950, 36, 72},
    {"Ascend950DT_950[xy]", Arch::k950, 8, 16},
    {"Ascend950PR_950z", Arch::k950, 4, 8},
};

// The names in build scripts, and the chip that stands for each. _toolkit/chips.py has them too.
constexpr std::pair<const char*, const char*> kFamilies[] = {
    {"310b", "Ascend310B1"},       {"310p", "Ascend310P3"},       {"910", "Ascend910A"},
    {"910b", "Ascend910B1"},       {"910_93", "Ascend910_9391"},  {"950", "Ascend950PR_9579"},
    {"950pr", "Ascend950PR_9579"}, {"950dt", "Ascend950DT_9571"},
};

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
  for (const auto& [family, chip] : kFamilies) {
    if (name == family) return chip;
  }
  for (const Model& model : kModels) {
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
  for (const Model& model : kModels) {
    if (fnmatch(model.pattern, full.c_str(), 0) == 0) {
      return {full, model.arch, model.ai_cores, model.vector_cores};
    }
  }
  std::string families, models;
  for (const auto& [family, chip] : kFamilies) families += concat(family, ", ");
  for (const Model& model : kModels) models += concat(" ", model.pattern + std::strlen("Ascend"));
  fail(ACL_ERROR_RT_SOC_VERSION, "'", name,
       "' is not a chip that the emulator knows. Set PYACL_GATHER_SOC, or soc=, to one of ",
       families,
       "or to a full name such as Ascend910B1. The chips, with a shell's wildcards, are:", models);
}

}  // namespace emu
