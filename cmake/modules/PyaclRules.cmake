# The flags and link rules that the two languages share.
macro(pyacl_set_rules language)
  set(CMAKE_${language}_OUTPUT_EXTENSION .o)
  set(CMAKE_INCLUDE_FLAG_${language} -I)
  set(CMAKE_INCLUDE_SYSTEM_FLAG_${language} "-isystem ")
  set(CMAKE_${language}_COMPILE_OPTIONS_VISIBILITY -fvisibility=)
  set(CMAKE_${language}_COMPILE_OPTIONS_WARNING_AS_ERROR -Werror)

  string(APPEND CMAKE_${language}_FLAGS_DEBUG_INIT " -O0 -g")
  string(APPEND CMAKE_${language}_FLAGS_RELEASE_INIT " -O3 -DNDEBUG")
  string(APPEND CMAKE_${language}_FLAGS_RELWITHDEBINFO_INIT " -O2 -g -DNDEBUG")
  string(APPEND CMAKE_${language}_FLAGS_MINSIZEREL_INIT " -O2 -DNDEBUG")
  cmake_initialize_per_config_variable(CMAKE_${language}_FLAGS "Flags used by the ${language} compiler")

  if(CMAKE_VERSION VERSION_LESS 3.20)
    set(CMAKE_DEPFILE_FLAGS_${language} "-MT <OBJECT> -MF <DEPFILE>")
  else()
    set(CMAKE_DEPFILE_FLAGS_${language} "-MT <DEP_TARGET> -MF <DEP_FILE>")
    set(CMAKE_${language}_DEPFILE_FORMAT gcc)
    set(CMAKE_${language}_DEPENDS_USE_COMPILER TRUE)
  endif()

  set(CMAKE_${language}_LINK_MODE DRIVER)
  set(CMAKE_${language}_LINKER_WRAPPER_FLAG -Wl,)
  set(CMAKE_${language}_LINKER_WRAPPER_FLAG_SEP ,)
  set(CMAKE_EXE_EXPORTS_${language}_FLAG -Wl,--export-dynamic)
  set(CMAKE_SHARED_LIBRARY_SONAME_${language}_FLAG -Wl,-soname,)
  foreach(_kind EXECUTABLE SHARED_LIBRARY)
    set(CMAKE_${_kind}_RUNTIME_${language}_FLAG -Wl,-rpath,)
    set(CMAKE_${_kind}_RUNTIME_${language}_FLAG_SEP :)
    set(CMAKE_${_kind}_RPATH_LINK_${language}_FLAG -Wl,-rpath-link,)
  endforeach()

  pyacl_quote(_pyacl_host ${CMAKE_${language}_HOST_COMPILER})
  set(_pyacl_files "-o <TARGET> <OBJECTS> <LINK_LIBRARIES>")
  set(CMAKE_${language}_LINK_EXECUTABLE "${_pyacl_host} <FLAGS> <LINK_FLAGS> ${_pyacl_files}")
  set(CMAKE_${language}_CREATE_SHARED_MODULE
      "${_pyacl_host} -shared <LANGUAGE_COMPILE_FLAGS> <LINK_FLAGS> ${_pyacl_files}")
  set(CMAKE_${language}_CREATE_SHARED_LIBRARY
      "${CMAKE_${language}_CREATE_SHARED_MODULE} <SONAME_FLAG><TARGET_SONAME>")
  set(CMAKE_${language}_ARCHIVE_CREATE "<CMAKE_AR> qc <TARGET> <LINK_FLAGS> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_APPEND "<CMAKE_AR> q <TARGET> <LINK_FLAGS> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "<CMAKE_RANLIB> <TARGET>")

  # Any language may link kernels, and a target may be older than this file. So every link of the
  # project goes through our driver, which adds the emulator and checks AI CPU templates.
  pyacl_quote(_pyacl_driver "${CMAKE_${language}_COMPILER}")
  set_property(DIRECTORY "${CMAKE_SOURCE_DIR}" PROPERTY RULE_LAUNCH_LINK "${_pyacl_driver} link")

  set(CMAKE_${language}_INFORMATION_LOADED TRUE)
endmacro()
