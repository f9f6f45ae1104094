# find_package(ASC): makes ASC, the language of .asc files, known to project(), and defines the
# npu_op_ functions of operator projects.
include("${CMAKE_CURRENT_LIST_DIR}/modules/PyaclPackage.cmake")
pyacl_apply_settings()
include("${CMAKE_CURRENT_LIST_DIR}/operators/Settings.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/operators/Libraries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/operators/Packages.cmake")
