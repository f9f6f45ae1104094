# Finds the host's tools, and writes the file from which later runs of CMake know a language.
function(pyacl_record_compiler language extension linker_preference)
  if(CMAKE_CXX_COMPILER)
    separate_arguments(arguments UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
    set(host ${CMAKE_CXX_COMPILER} ${arguments})
  elseif(EXISTS "$ENV{CXX}")
    set(host "$ENV{CXX}")
  elseif(NOT "$ENV{CXX}" STREQUAL "")
    separate_arguments(host UNIX_COMMAND "$ENV{CXX}")
  else()
    find_program(PYACL_HOST_COMPILER NAMES c++ g++ clang++)
    mark_as_advanced(PYACL_HOST_COMPILER)
    set(host "${PYACL_HOST_COMPILER}")
  endif()
  if(NOT host)
    message(FATAL_ERROR "The emulator builds ${language} files with a C++17 compiler, and none "
                        "was found. Install one, or set CXX.")
  endif()

  # A project need not enable a language of CMake's own, which would find these.
  find_program(CMAKE_AR ar)
  find_program(CMAKE_RANLIB ranlib)
  set(CMAKE_EXECUTABLE_FORMAT ELF CACHE INTERNAL "Executable file format")

  # The compiler is not recorded, so a build folder follows the toolkit that was found.
  file(WRITE "${CMAKE_PLATFORM_INFO_DIR}/CMake${language}Compiler.cmake" "\
set(CMAKE_${language}_COMPILER \"\${PYACL_HOME}/bin/pyacl-compiler\")
set(CMAKE_${language}_COMPILER_ENV_VAR ${language}_COMPILER)
set(CMAKE_${language}_COMPILER_ID PyaclEmulator)
set(CMAKE_${language}_COMPILER_LOADED TRUE)
set(CMAKE_${language}_HOST_COMPILER [==[${host}]==])
set(CMAKE_${language}_SOURCE_FILE_EXTENSIONS ${extension})
set(CMAKE_${language}_LINKER_PREFERENCE ${linker_preference})
set(CMAKE_${language}_LINKER_PREFERENCE_PROPAGATES TRUE)
set(CMAKE_SIZEOF_VOID_P 8)
")
  set(CMAKE_${language}_COMPILER "${PYACL_HOME}/bin/pyacl-compiler" PARENT_SCOPE)
  set(CMAKE_${language}_COMPILER_ENV_VAR ${language}_COMPILER PARENT_SCOPE)
endfunction()
