include("${CMAKE_CURRENT_LIST_DIR}/PyaclCompiler.cmake")
# As a linker it ranks below C++, and above C, whose driver would leave out the C++ library.
pyacl_record_compiler(ASC asc 26)
