# The wheel holds the sources, which CANN compiles on first use, and their builds for the emulator.
find_package(Python REQUIRED COMPONENTS Interpreter)

set(package ${PROJECT_SOURCE_DIR}/pyacl_gather)
set(compile_step ${package}/_toolchain/emulator)
set(dialect ${PROJECT_SOURCE_DIR}/native/include)
file(GLOB_RECURSE tools CONFIGURE_DEPENDS ${compile_step}/*.py ${package}/_ascendc/*.py
     ${package}/_toolchain/options.py ${package}/_text.py ${dialect}/*.h)
file(GLOB headers CONFIGURE_DEPENDS *.h)
install(FILES ${headers} DESTINATION pyacl_gather/_kernel_sources)

set(options -Wall -Wextra -DPYACL_CALLER_CHECKS_LAUNCH -I${generated_include_dir})
if(PYACL_GATHER_SANITIZE)
  # A kernel's division by zero goes to the emulator's own handler, as in any other build.
  list(APPEND options ${sanitizer_options} -fsanitize-recover=integer-divide-by-zero -Wno-tsan)
endif()
if(PYACL_GATHER_WERROR)
  list(APPEND options -Werror)
endif()

set(index ${generated_include_dir}/pyacl/index.json)
add_custom_command(
  OUTPUT ${index}
  COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} ${Python_EXECUTABLE} -B ${compile_step}
          --index ${dialect} ${generated_include_dir}
  DEPENDS ${tools}
  VERBATIM)
add_custom_target(header_index ALL DEPENDS ${index})

set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
file(GENERATE OUTPUT ${exports} CONTENT "{ global: launch_*; local: *; };\n")

function(add_object name file)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  add_custom_command(
    OUTPUT ${name}.o
    COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} ${Python_EXECUTABLE} -B
            ${compile_step} --include ${dialect} ${ARGN} ${source} -o ${name}.o -- ${options}
            ${${name}_options}
    DEPENDS ${source} ${headers} ${tools} ${generated_include_dir}/pyacl/abi_stamp.h
    VERBATIM)
  install(FILES ${source} DESTINATION pyacl_gather/_kernel_sources)
endfunction()

function(link_kernels name)
  add_library(${name} MODULE ${ARGN})
  # It needs no run path: whichever release of the emulator is loaded has this soname.
  target_link_libraries(${name} PRIVATE emulator_9)
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports},--no-undefined)
  set_target_properties(${name} PROPERTIES PREFIX "" LINKER_LANGUAGE CXX SKIP_BUILD_RPATH ON)
  install(TARGETS ${name} DESTINATION pyacl_gather/_emulator/kernels)
endfunction()

function(add_kernels name)
  add_object(${name} ${name}.asc ${ARGN})
  link_kernels(${name} ${name}.o)
endfunction()

add_kernels(gather_simd --npu-arch=dav-2201)
add_kernels(linearize_simd --npu-arch=dav-2201)
# Its instrumented build may be optimised, since it only loads and stores.
set(gather_simt_options -DPYACL_OPTIMISE_INSTRUMENTED)
add_kernels(gather_simt --npu-arch=dav-3510 --enable-simt)
add_kernels(linearize_hybrid --npu-arch=dav-3510)
add_kernels(reg_gather --npu-arch=dav-3510)

foreach(arch dav-2201 dav-3510)
  add_object(copy_strided-${arch} copy_strided.asc --npu-arch=${arch})
  link_kernels(copy_strided-${arch} copy_strided-${arch}.o)
  add_object(pipelines-${arch} pipelines.asc --npu-arch=${arch})
  add_object(tilers-${arch} tilers.aicpu --npu-arch=${arch})
  link_kernels(pipelines-${arch} pipelines-${arch}.o tilers-${arch}.o)
endforeach()

# Plain host code, which serves both toolkits.
add_library(host_tilers MODULE host_tilers.cpp)
target_include_directories(host_tilers PRIVATE ${package}/_toolchain/host_api ${dialect})
target_link_options(host_tilers PRIVATE LINKER:--version-script=${exports},--no-undefined)
set_target_properties(host_tilers PROPERTIES PREFIX "")
install(TARGETS host_tilers DESTINATION pyacl_gather)
