# find_package(ASC): makes ASC, the language of .asc files, known to project().
include("${CMAKE_CURRENT_LIST_DIR}/modules/PyaclPackage.cmake")
pyacl_apply_settings()
