find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})

set(acl_include ${PROJECT_SOURCE_DIR}/native/include)
file(GLOB_RECURSE acl_headers CONFIGURE_DEPENDS ${acl_include}/*.h)
add_custom_command(
  OUTPUT _native.cpp acl_functions.h
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${acl_include}
          ${CMAKE_CURRENT_BINARY_DIR}
  COMMAND ${CMAKE_COMMAND} -E touch _native.cpp # cffi leaves an unchanged file alone.
  DEPENDS generate.py core.h dlpack.h operators.h ${acl_headers}
  VERBATIM)
# cffi's output is not ours to keep free of warnings, and passes any int as an enum. Its
# hundreds of wrappers gain nothing from more optimisation, which would triple its compile time.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/_native.cpp
                            PROPERTIES COMPILE_OPTIONS "-w;-fno-strict-enums;-O1")

if(SKBUILD_SABI_COMPONENT)
  set(stable_abi USE_SABI 3.10)
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp api/*.cpp launch/*.cpp memory/*.cpp observe/*.cpp
                                    stream/*.cpp)
file(GLOB fast_path CONFIGURE_DEPENDS python/*.cpp)
# At exit Python unwinds daemon threads without the GIL, so no destructor there may run then.
set_source_files_properties(${fast_path} PROPERTIES COMPILE_OPTIONS -fno-exceptions)
Python_add_library(_native MODULE ${stable_abi} WITH_SOABI ${sources} ${fast_path}
                   ${CMAKE_CURRENT_BINARY_DIR}/_native.cpp)
target_include_directories(_native PRIVATE . ${CMAKE_CURRENT_BINARY_DIR} ${acl_include})
target_link_libraries(_native PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(_native PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
install(TARGETS _native DESTINATION pyacl_gather)
