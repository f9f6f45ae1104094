cmake_minimum_required(VERSION 3.16)
project(older)
set(SOC_VERSION Ascend910B1)
set(CMAKE_INSTALL_PREFIX ${PROJECT_SOURCE_DIR}/out)
include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)

ascendc_library(kernels ${TYPE} kernels.cpp)
ascendc_include_directories(kernels PRIVATE include)
ascendc_compile_definitions(kernels PRIVATE $<$<BOOL:1>:-DFACTOR=${FACTOR}> $<$<BOOL:0>:UNUSED>
                            "NAME=\"it's $(x) a b\"")
ascendc_compile_options(kernels PRIVATE "SHELL:-mllvm -cce-aicore-stack-size=0x8000" -Wall)

ascendc_fatbin_library(binary workspace.cpp)
ascendc_compile_definitions(binary PRIVATE HAVE_WORKSPACE -DHAVE_TILING)

add_executable(main main.cpp)
target_include_directories(main PRIVATE include)
target_compile_definitions(main PRIVATE "BINARY=\"${CMAKE_INSTALL_PREFIX}/fatbin/binary/binary.o\"")
target_link_libraries(main PRIVATE host_intf_pub kernels ascendcl)
set_target_properties(main PROPERTIES INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
install(TARGETS main)
