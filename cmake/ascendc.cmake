# The older toolchain: ascendc_library() and the functions that go with it.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/modules/PyaclPackage.cmake")
if(POLICY CMP0116)
  cmake_policy(SET CMP0116 NEW)
endif()

if("${RUN_MODE}" STREQUAL "cpu")
  include("${CMAKE_CURRENT_LIST_DIR}/tikicpulibConfig.cmake")
endif()
pyacl_architecture(_pyacl_architecture SOC_VERSION)

# Every link goes through our driver, which adds the emulator.
pyacl_quote(_pyacl_driver "${PYACL_HOME}/bin/pyacl-compiler")
set_property(DIRECTORY "${CMAKE_SOURCE_DIR}" PROPERTY RULE_LAUNCH_LINK "${_pyacl_driver} link")

# Projects link their host code with this.
add_library(host_intf_pub INTERFACE)
target_compile_options(host_intf_pub INTERFACE -fPIC $<$<COMPILE_LANGUAGE:CXX>:-std=c++17>)
target_include_directories(host_intf_pub SYSTEM INTERFACE "${PYACL_HOME}/include")

# Sets `result` to the command of our bisheng.
function(pyacl_bisheng result)
  separate_arguments(arguments UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
  set(host ${CMAKE_CXX_COMPILER} ${arguments})
  list(TRANSFORM host PREPEND "--host=")
  set(${result} "${PYACL_HOME}/bin/pyacl-compiler" bisheng ${host} PARENT_SCOPE)
endfunction()

# Adds the rules that compile `sources` and write their headers. Sets `result` to the objects.
# As with CANN, only the ascendc_ functions give them options.
function(pyacl_add_kernel_objects result target sources)
  pyacl_architecture(architecture SOC_VERSION)
  pyacl_bisheng(bisheng)
  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.kernels")
  foreach(kind OPTIONS DEFINITIONS)
    set(${kind} "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},PYACL_${kind}>>")
  endforeach()
  set(options --npu-arch=${architecture} --cce-auto-sync -O2 $<$<CONFIG:Debug>:-g> ${ARGN}
              "${OPTIONS}" "--define=$<JOIN:${DEFINITIONS},$<SEMICOLON>--define=>")
  # Make would expand a $(x) in a command, and does not notice when a command changes.
  file(GENERATE OUTPUT "${folder}/options.txt" CONTENT "${options}")

  set(objects "")
  set(chevrons "")
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME_WE)
    list(LENGTH objects index)
    string(MAKE_C_IDENTIFIER "${target}_${index}_${name}" name)
    set(object "${folder}/${name}.o")
    if(CMAKE_GENERATOR MATCHES "Ninja" OR CMAKE_VERSION VERSION_GREATER_EQUAL 3.20)
      set(dependencies DEPFILE "${object}.d")
    else()
      set(dependencies IMPLICIT_DEPENDS CXX "${source}")
    endif()
    add_custom_command(
      OUTPUT "${object}" BYPRODUCTS "${headers}/${name}.h" "${headers}/${name}.chevrons.h"
      COMMAND ${bisheng} "--stubs=${headers}/${name}.h" "--options-in=${folder}/options.txt"
              -MD -MF "${object}.d" -o "${object}" -xcce -c "${source}"
      DEPENDS "${source}" "${folder}/options.txt" ${dependencies}
      COMMENT "Building Ascend C object ${name}.o" COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
    string(APPEND chevrons "#include \"${name}.chevrons.h\"\n")
  endforeach()
  file(GENERATE OUTPUT "${headers}/aclrtlaunch_triple_chevrons_func.h" CONTENT "${chevrons}")
  set(${result} "${objects}" PARENT_SCOPE)
endfunction()

function(ascendc_library target type)
  string(TOUPPER "${type}" type)
  if(NOT type MATCHES "^(STATIC|SHARED)$")
    message(FATAL_ERROR "ascendc_library(${target} ${type}): the emulator builds STATIC and SHARED "
                        "libraries. For a binary to load, use ascendc_fatbin_library().")
  endif()
  pyacl_add_kernel_objects(objects ${target} "${ARGN}")
  add_library(${target} ${type} ${objects})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX
                        ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  target_include_directories(${target} INTERFACE "${CMAKE_BINARY_DIR}/include/${target}")
  target_include_directories(${target} SYSTEM INTERFACE "${PYACL_HOME}/include")
  include(GNUInstallDirs)
  install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT asc-devkit)
  install(DIRECTORY "${CMAKE_BINARY_DIR}/include/" DESTINATION include COMPONENT asc-devkit)
endfunction()

# A binary for aclrtBinaryLoadFromFile. As with CANN, the build writes it into the install prefix.
function(ascendc_fatbin_library target)
  pyacl_add_kernel_objects(objects ${target} "${ARGN}" --function-handles)
  pyacl_bisheng(bisheng)
  get_filename_component(folder "${CMAKE_INSTALL_PREFIX}/fatbin/${target}" ABSOLUTE)
  add_custom_command(OUTPUT "${folder}/${target}.o"
                     COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
                     COMMAND ${bisheng} -shared -o "${folder}/${target}.o" ${objects}
                     DEPENDS ${objects} VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${folder}/${target}.o")
endfunction()

# The scope has no effect in these three, as with CANN.
function(ascendc_compile_options target scope)
  foreach(option IN LISTS ARGN)
    if(option MATCHES "^SHELL:(.*)")
      separate_arguments(option UNIX_COMMAND "${CMAKE_MATCH_1}")
    elseif(option STREQUAL "-forward-options-to-host-compiler")
      set(is_for_host TRUE)
      continue()
    endif()
    if(is_for_host)
      target_compile_options(host_intf_pub INTERFACE ${option})
    endif()
    set_property(TARGET ${target} APPEND PROPERTY PYACL_OPTIONS "${option}")
  endforeach()
endfunction()

function(ascendc_compile_definitions target scope)
  set_property(TARGET ${target} APPEND PROPERTY PYACL_DEFINITIONS "${ARGN}")
endfunction()

function(ascendc_include_directories target scope)
  foreach(folder IN LISTS ARGN)
    get_filename_component(folder "${folder}" ABSOLUTE)
    set_property(TARGET ${target} APPEND PROPERTY PYACL_OPTIONS "-I${folder}")
  endforeach()
endfunction()
