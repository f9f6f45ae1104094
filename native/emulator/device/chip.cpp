#include "device/chip.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>

#include "device/error.h"

namespace emu {
namespace {

constexpr uint64_t kGiB = 1 << 30;

// The first that matches counts.
constexpr Memories kMemories[] = {
    {"Ascend310B1", 4, 32 * kGiB, 17},
    {"Ascend310B[23]", 4, 0, 17},
    {"Ascend310B4", 4, 0, 8},
    {"Ascend310P?", 16, 24'000'000'000, 17},
    {"Ascend350_354f", 56, 56 * kGiB, 27},
    {"Ascend350_355e", 64, 64 * kGiB, 31},
    {"Ascend910B[123]", 192, 64 * kGiB, 32},
    {"Ascend910B2C", 192, 0, 32},
    {"Ascend910B4", 96, 32 * kGiB, 32},
    {"Ascend910B4-1", 168, 32 * kGiB, 32},
    {"Ascend910_9362", 168, 64 * kGiB, 32},
    {"Ascend910_9363", 168, 32 * kGiB, 32},
    {"Ascend910_93??", 192, 64 * kGiB, 32},
    {"Ascend910*[AB]", 32, 0, 32},
    {"Ascend950DT_950x", 32, 24 * kGiB, 19},
    {"Ascend950DT_950y", 32, 16 * kGiB, 14},
    {"Ascend950DT_95?1*", 128, 144 * kGiB, 80},
    {"Ascend950DT_95?2*", 128, 96 * kGiB, 80},
    {"Ascend950DT_9573", 112, 126 * kGiB + 100'000, 70},
    {"Ascend950DT_9583", 112, 126 * kGiB, 70},
    {"Ascend950DT_95[78]4", 112, 84 * kGiB, 70},
    {"Ascend950DT_95[789]5", 128, 96 * kGiB, 61},
    {"Ascend950DT_95[789]6", 128, 64 * kGiB, 61},
    {"Ascend950DT_95[78]7", 112, 84 * kGiB, 54},
    {"Ascend950DT_95[78]8", 112, 56 * kGiB, 54},
    {"Ascend950PR_950z", 16, 24 * kGiB, 4},
    {"Ascend950PR_95[789]9", 128, 128 * kGiB, 31},
    {"Ascend950PR_95[78]b*", 112, 112 * kGiB, 27},
    {"Ascend950PR_957c", 112, 84 * kGiB, 27},
    {"Ascend950PR_957d", 96, 96 * kGiB, 23},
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

const Memories* find_memories(const char* chip) {
  for (const Memories& row : kMemories) {
    if (fnmatch(row.pattern, chip, 0) == 0) return &row;
  }
  return nullptr;
}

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
