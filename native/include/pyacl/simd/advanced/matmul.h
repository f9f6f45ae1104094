// Many kernels include Matmul's header and open its namespace, and then use only vector cores.
#pragma once

#include "kernel_operator.h"

namespace matmul {}
