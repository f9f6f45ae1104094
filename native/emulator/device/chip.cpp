#include "device/chip.h"

#include <fnmatch.h>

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

}  // namespace

Chip find_chip(const std::string& name) {
  for (const Model& model : kModels) {
    if (fnmatch(model.pattern, name.c_str(), 0) == 0) {
      return {name, model.arch, model.ai_cores, model.vector_cores};
    }
  }
  fail(ACL_ERROR_RT_SOC_VERSION, "'", name,
       "' is not a chip that the emulator knows. Set PYACL_GATHER_SOC, or soc=, to a full name "
       "such as Ascend950PR_9579, Ascend910B1, Ascend910_9391 or Ascend310P3");
}

}  // namespace emu
