include("${CMAKE_CURRENT_LIST_DIR}/PyaclCompiler.cmake")
pyacl_record_compiler(AICPU aicpu 25)
