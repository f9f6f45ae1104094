# compile_operator and `pyacl-gather build-op` do not need this file. It builds the installer
# custom_opp_*.run, with CANN or after `eval "$(pyacl-gather env)"`.
cmake_minimum_required(VERSION 3.16)
project(linearize LANGUAGES C CXX)
find_package(ASC REQUIRED)

set(ASCEND_COMPUTE_UNIT ascend910b ascend950)
npu_op_package(linearize TYPE RUN CONFIG INSTALL_PATH ${CMAKE_BINARY_DIR})

file(GLOB host_sources op_host/*.cpp)
npu_op_code_gen(SRC ${host_sources} PACKAGE linearize OUT_DIR ${ASCEND_AUTOGEN_PATH})
npu_op_library(cust_optiling TILING ${host_sources})

file(GLOB api_sources ${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp)
set_source_files_properties(${api_sources} PROPERTIES GENERATED TRUE)
npu_op_library(cust_opapi ACLNN ${api_sources})

npu_op_kernel_sources(ascendc_kernels KERNEL_DIR ./)
npu_op_kernel_library(ascendc_kernels SRC_BASE ${CMAKE_CURRENT_SOURCE_DIR}/op_kernel
                      TILING_LIBRARY cust_optiling)

npu_op_package_add(linearize LIBRARY cust_optiling cust_opapi ascendc_kernels)
