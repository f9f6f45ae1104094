cmake_minimum_required(VERSION 3.16)
project(opp CXX)
find_package(ASC REQUIRED HINTS ${ASCEND_CANN_PACKAGE_PATH}/compiler/tikcpp/ascendc_kernel_cmake)
npu_op_package(${vendor_name} TYPE ${FORM} CONFIG ENABLE_SOURCE_PACKAGE True)

add_library(rows STATIC rows/rows.cpp)
target_include_directories(rows PUBLIC rows/include)
set_target_properties(rows PROPERTIES POSITION_INDEPENDENT_CODE ON)
npu_op_library(cust_onnx_parsers ONNX_PLUGIN plugin.cc)
target_include_directories(cust_onnx_parsers PRIVATE json)
npu_op_package_add(${vendor_name} LIBRARY cust_onnx_parsers)

add_subdirectory(op_host)
add_subdirectory(op_kernel)
