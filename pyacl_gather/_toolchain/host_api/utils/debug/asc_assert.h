// The host's build of an .aicpu file has assert already.
#include "aicpu_api.h"
