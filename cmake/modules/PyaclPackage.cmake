# What the two packages and ascendc.cmake share. `pyacl-gather env` copies them into a tree in CANN's shape.
get_filename_component(_pyacl_home "${CMAKE_CURRENT_LIST_DIR}/../../../.." ABSOLUTE)
if(NOT EXISTS "${_pyacl_home}/bin/pyacl-compiler")
  message(FATAL_ERROR "Run eval \"$(pyacl-gather env)\", and let CMake find this package through "
                      "the CMAKE_PREFIX_PATH that it exports.")
endif()
set(PYACL_HOME "${_pyacl_home}" CACHE INTERNAL "The emulator's tree")
set(PYACL_MODULES "${CMAKE_CURRENT_LIST_DIR}" CACHE INTERNAL "The folder of this file")

list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
list(REMOVE_DUPLICATES CMAKE_MODULE_PATH)
# Before project(), CMake does not know this yet, and would make a SHARED library static.
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS TRUE)
include_directories(SYSTEM "${PYACL_HOME}/include")

# Sets `result` to the words that follow it, as a build tool's shell must be given them.
function(pyacl_quote result)
  set(quoted "")
  foreach(word IN LISTS ARGN)
    string(REGEX REPLACE "([\\\"`])" "\\\\\\1" word "${word}")
    string(APPEND quoted " \"${word}\"")
  endforeach()
  string(STRIP "${quoted}" quoted)
  set(${result} "${quoted}" PARENT_SCOPE)
endfunction()

function(pyacl_set_compile_rule language options)
  list(TRANSFORM CMAKE_${language}_HOST_COMPILER PREPEND "--host=" OUTPUT_VARIABLE host)
  if(CMAKE_GENERATOR MATCHES "Makefiles" AND CMAKE_VERSION VERSION_LESS 3.20)
    list(APPEND host "--make-root=${CMAKE_BINARY_DIR}")
  endif()
  pyacl_quote(host ${host})
  set(CMAKE_${language}_COMPILE_OBJECT
      "<CMAKE_${language}_COMPILER> compile ${host} ${options} <DEFINES> <INCLUDES> <FLAGS> \
-o <OBJECT> -c <SOURCE>" PARENT_SCOPE)
endfunction()

# Sets `result` to the architecture that a variable names, itself or through a chip.
function(pyacl_architecture result variable)
  string(TOLOWER "${${variable}}" name)
  string(STRIP "${name}" name)
  string(REGEX REPLACE "^ascend *" "" name "${name}")
  include("${PYACL_MODULES}/PyaclChips.cmake")
  foreach(architecture IN LISTS PYACL_ARCHITECTURES)
    if(name MATCHES "${PYACL_NAMES_OF_${architecture}}")
      set(${result} ${architecture} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  string(REPLACE ";" " and " choices "${PYACL_ARCHITECTURES}")
  message(FATAL_ERROR "${variable} is '${${variable}}'; set it to one of ${choices}, or to a chip "
                      "that runs kernels: ${PYACL_CHIP_FAMILIES}, or a full name such as "
                      "Ascend910B1.")
endfunction()

# Turns the CMAKE_ASC_ variables into options. Those of a target come later, and win.
function(pyacl_read_settings)
  if(NOT "${CMAKE_ASC_RUN_MODE}" MATCHES "^(npu|sim|cpu|)$")
    message(FATAL_ERROR "CMAKE_ASC_RUN_MODE is '${CMAKE_ASC_RUN_MODE}'; set it to npu, sim or "
                        "cpu. The emulator runs all three on the CPU.")
  endif()
  set(options "-x asc")
  foreach(variable CMAKE_ASC_ARCHITECTURES SOC_VERSION)
    if(NOT "${${variable}}" STREQUAL "")
      pyacl_architecture(architecture ${variable})
      string(APPEND options " --npu-arch=${architecture}")
      if(NOT "${CMAKE_ASC_ARCHITECTURES}" STREQUAL "${architecture}")
        message(STATUS "${variable} is '${${variable}}', so kernels are built for ${architecture}. "
                       "With CANN, set CMAKE_ASC_ARCHITECTURES to that.")
      endif()
      break()
    endif()
  endforeach()
  if(CMAKE_ASC_RUN_MODE STREQUAL "cpu")
    string(APPEND options " -DASCENDC_CPU_DEBUG=1")
  endif()
  if(CMAKE_ASC_ENABLE_SIMT)
    string(APPEND options " --enable-simt")
  endif()
  pyacl_set_compile_rule(ASC "${options}")
  set(CMAKE_ASC_COMPILE_OBJECT "${CMAKE_ASC_COMPILE_OBJECT}" PARENT_SCOPE)

  # Make rebuilds when a definition changes, but not when a rule does.
  string(MAKE_C_IDENTIFIER "PYACL_BUILT_WITH ${options}" stamp)
  set_property(DIRECTORY APPEND PROPERTY COMPILE_DEFINITIONS $<$<COMPILE_LANGUAGE:ASC>:${stamp}>)
endfunction()

macro(pyacl_apply_settings)
  pyacl_read_settings()
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19) # They may still be set further down.
    cmake_language(DEFER CALL pyacl_read_settings)
  endif()
endmacro()
