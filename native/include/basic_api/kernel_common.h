// A part of the C++ API, all of which comes in one piece here.
#pragma once

#include "kernel_operator.h"
