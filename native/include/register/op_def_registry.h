// OP_ADD and REGISTER_OP_AICORE_CONFIG. Each registers for its own library alone.
#pragma once

#include "pyacl/abi_stamp.h"
#include "register/op_def.h"

namespace ops {

using OpDefCreator = std::function<OpDef(const char*)>;
using OpDefFuncPtr = OpDef (*)(const char*);
using OpAICoreConfigFunc = OpAICoreConfig (*)();

}  // namespace ops

namespace pyacl::op {

// Nothing is constructed while the library loads, so the order of its files does not matter.
struct DefinitionRegistry {
  struct Operator {
    std::string type;
    ops::OpDefCreator create;
  };
  struct Config {
    std::string type, chip;
    ops::OpAICoreConfigFunc create;
  };

  const char* abi = PYACL_ABI_STAMP;  // First in every version.
  std::vector<Operator> operators;
  std::vector<Config> configs;

  void add(const char* type, const ops::OpDefCreator& create);
  void add(const char* type, const char* chip, ops::OpAICoreConfigFunc create);
};

[[gnu::visibility("hidden")]] inline DefinitionRegistry& own_definitions() {
  static DefinitionRegistry registry;
  return registry;
}

}  // namespace pyacl::op

// The emulator finds a library's registry through this function.
extern "C" [[gnu::used, gnu::visibility("default")]] inline const void* pyacl_op_definitions() {
  return &pyacl::op::own_definitions();
}

namespace ops {

class [[gnu::visibility("hidden")]] OpDefFactory {
 public:
  static int OpDefRegister(const char* type, OpDefCreator create) {
    pyacl::op::own_definitions().add(type, create);
    return 0;
  }
  static int OpDefRegisterV2(const char* type, OpDefFuncPtr create) {
    return OpDefRegister(type, create);
  }
};

class [[gnu::visibility("hidden")]] OpConfigRegistry {
 public:
  void RegisterOpAICoreConfig(const char* type, const char* chip, OpAICoreConfigFunc create) {
    pyacl::op::own_definitions().add(type, chip, create);
  }
};

}  // namespace ops

// Older projects pass their compile info too, which CANN no longer uses.
#define OP_ADD(Type, ...)                                                              \
  [[maybe_unused]] static int g_##Type##_added = ::ops::OpDefFactory::OpDefRegisterV2( \
      #Type, [](const char* name) -> ::ops::OpDef { return Type(name); })

#define REGISTER_OP_AICORE_CONFIG(Type, chip, ...) \
  PYACL_AICORE_CONFIG(__COUNTER__, #Type, #chip, __VA_ARGS__)
#define PYACL_AICORE_CONFIG(...) PYACL_NUMBERED_AICORE_CONFIG(__VA_ARGS__)
#define PYACL_NUMBERED_AICORE_CONFIG(number, ...)            \
  [[maybe_unused]] static int pyacl_aicore_config_##number = \
      (::ops::OpConfigRegistry().RegisterOpAICoreConfig(__VA_ARGS__), 0)
