// REG_OP, the prototype of an operator in a graph. The two-stage API reads the OpDef instead.
#pragma once

#include "graph/operator.h"

namespace pyacl::op {

// Each macro below becomes a call of the one member, without its arguments.
struct GraphPrototype {
  constexpr GraphPrototype next() const { return {}; }
};

}  // namespace pyacl::op

#define REG_OP(Type) \
  [[maybe_unused]] static constexpr auto pyacl_prototype_##Type = ::pyacl::op::GraphPrototype()
#define INPUT(...) next()
#define OPTIONAL_INPUT(...) next()
#define DYNAMIC_INPUT(...) next()
#define OUTPUT(...) next()
#define DYNAMIC_OUTPUT(...) next()
#define ATTR(...) next()
#define REQUIRED_ATTR(...) next()
#define DATATYPE(...) next()
#define OP_END_FACTORY_REG(...) next();
