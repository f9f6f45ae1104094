// The host's build of an .aicpu file has printf already.
#include "aicpu_api.h"
