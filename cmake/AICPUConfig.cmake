# find_package(AICPU): makes AICPU, the language of .aicpu files, known to project().
include("${CMAKE_CURRENT_LIST_DIR}/modules/PyaclPackage.cmake")
