cmake_minimum_required(VERSION 3.26)
project(pyacl_gather LANGUAGES CXX)

# Off for users, whose newer compiler may warn about new things. CI turns it on.
option(PYACL_GATHER_WERROR "Treat compiler warnings as errors" OFF)
set(PYACL_GATHER_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

# Most of a small file's compile time goes to the standard headers.
option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PYACL_GATHER_WERROR})
add_compile_options(-Wall -Wextra)
if(PYACL_GATHER_SANITIZE)
  set(optimisation -O1)
  if(PYACL_GATHER_SANITIZE MATCHES undefined)
    set(optimisation -O0) # Optimising its checks takes longer than the tests would gain.
  endif()
  # C callers may pass any int as an enum.
  set(sanitizer_options -fsanitize=${PYACL_GATHER_SANITIZE} -fno-sanitize=enum
                        -fno-sanitize-recover=all -fno-omit-frame-pointer ${optimisation} -g1)
  add_compile_options(${sanitizer_options})
  add_link_options(-fsanitize=${PYACL_GATHER_SANITIZE})
endif()

find_package(Threads REQUIRED)

# The stamp of the kernel ABI is a hash of every header that users' code sees, except the vendor's C
# API, which is fixed. Kernels carry it, and native/emulator/abi/stamp.cpp refuses any other.
set(include_dir ${PROJECT_SOURCE_DIR}/native/include)
set(generated_include_dir ${PROJECT_BINARY_DIR}/include)
file(GLOB_RECURSE abi_headers CONFIGURE_DEPENDS RELATIVE ${include_dir} ${include_dir}/*.h)
list(FILTER abi_headers EXCLUDE REGEX "^(acl|aclnn|aclnnop)/")
set(hashes "")
foreach(header IN LISTS abi_headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${include_dir}/${header})
  file(SHA256 ${include_dir}/${header} hash)
  string(APPEND hashes "${header} ${hash}\n")
endforeach()
string(SHA256 stamp "${hashes}")
string(SUBSTRING ${stamp} 0 16 stamp)
file(CONFIGURE OUTPUT ${generated_include_dir}/pyacl/abi_stamp.h CONTENT [[
// A hash of the emulator's headers, written by the build.
#pragma once

#define PYACL_ABI_STAMP "@stamp@"
]] @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${include_dir}/secondary_headers.txt)
include(${include_dir}/secondary_headers.cmake)
install(DIRECTORY ${generated_include_dir} DESTINATION pyacl_gather/_emulator)

add_subdirectory(native/emulator)
add_subdirectory(native/missing)
add_subdirectory(native/binding)
add_subdirectory(native/kernels)
if(SKBUILD_STATE STREQUAL "editable")
  install(FILES pytest_pyacl_gather/editable.pth DESTINATION . RENAME pytest_pyacl_gather.pth)
endif()
install(DIRECTORY cmake DESTINATION pyacl_gather/_emulator)
