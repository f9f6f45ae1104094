// The release of Ascend C that the dialect follows. An operator's kernel sees it with no include.
#pragma once

#define ASC_DEVKIT_VERSION_STR "9.1.0"
#define ASC_DEVKIT_MAJOR 9
#define ASC_DEVKIT_MINOR 1
#define ASC_DEVKIT_PATCH 0
#define ASC_DEVKIT_PRERELEASE ""
#define ASC_DEVKIT_VERSION_NUM 90100000
