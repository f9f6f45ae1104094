find_package(Python REQUIRED COMPONENTS Interpreter)
set(chip_tools ${CMAKE_CURRENT_SOURCE_DIR}/device/generate.py
               ${PROJECT_SOURCE_DIR}/pyacl_gather/_toolkit/chip_table.py)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${chip_tools})
execute_process(COMMAND ${Python_EXECUTABLE} -B ${chip_tools} ${generated}/device/chip_table.h
                        ${generated}/PyaclChips.cmake COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${generated}/PyaclChips.cmake DESTINATION pyacl_gather/_emulator/cmake/modules)

set(objects "")
file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(TRANSFORM paths REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES paths)
foreach(path IN LISTS paths)
  file(GLOB sources CONFIGURE_DEPENDS ${path}/*.cpp)
  string(REPLACE / _ folder ${path})
  add_library(emulator_${folder} OBJECT ${sources})
  target_include_directories(emulator_${folder} PRIVATE . ${generated} ${include_dir}
                             ${generated_include_dir})
  # C callers may pass any int as an enum.
  target_compile_options(emulator_${folder} PRIVATE -fno-strict-enums -fno-semantic-interposition)
  # Observers follow frame pointers from their hooks up to the user's line.
  if(path MATCHES "^(aicore|check|profile|simd)")
    target_compile_options(emulator_${folder} PRIVATE -fno-omit-frame-pointer)
  endif()
  # An element-wise loop that happens to cross a cache line is much slower.
  # A fused multiply-add would make results depend on the host.
  if(path MATCHES "^ops" AND NOT path STREQUAL "ops/framework")
    target_compile_options(emulator_${folder} PRIVATE -falign-loops=64 -ffp-contract=off)
  endif()
  list(APPEND objects $<TARGET_OBJECTS:emulator_${folder}>)
endforeach()
# A dtype that the table lacks is an error in any build.
target_compile_options(emulator_ops_framework PRIVATE -Werror=switch)
# What the compiler inlines into these loops must not depend on the rest of their folder.
set_source_files_properties(ops/families/gather_kernels.cpp ops/families/gather_rows.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The headers mark what CANN 8.1 lacks, and the library built for 8.1 does not export it.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${include_dir}/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(newer_symbols "")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REPLACE ";" "@" text "${text}")
  string(REGEX MATCHALL "acl[A-Za-z0-9]+\\([^@]*@ +/\\* 9\\.x \\*/" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH "^[A-Za-z0-9]+" name "${declaration}")
    string(APPEND newer_symbols "${name}; ")
  endforeach()
endforeach()

function(add_emulator target release hidden_symbols)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports-${release}.map)
  file(GENERATE OUTPUT ${exports}
       CONTENT "{ global: acl*; Acl*; pyaclEmu*; _ZN5pyacl*; local: ${hidden_symbols}*; };\n")
  add_library(${target} SHARED ${objects})
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  # Symbolic: never call into a CANN that is also loaded. Nodelete: the workers never end.
  target_link_options(${target} PRIVATE
                      LINKER:--version-script=${exports},-Bsymbolic,-z,nodelete)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME pyacl_emulator LINK_DEPENDS ${exports}
                        LIBRARY_OUTPUT_DIRECTORY ${release})
  install(TARGETS ${target} DESTINATION pyacl_gather/_emulator/lib/${release})
endfunction()

add_emulator(emulator_9 9 "")
add_emulator(emulator_8_1 8.1 "${newer_symbols}")
install(DIRECTORY ${include_dir} DESTINATION pyacl_gather/_emulator FILES_MATCHING PATTERN *.h)
