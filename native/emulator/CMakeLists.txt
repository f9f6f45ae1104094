file(GLOB sources CONFIGURE_DEPENDS abi/*.cpp check/*.cpp core/*.cpp device/*.cpp ops/*.cpp simd/*.cpp)
add_library(emulator_objects OBJECT ${sources})
target_include_directories(emulator_objects PRIVATE . include)
# C callers may pass any int as an enum.
target_compile_options(emulator_objects PRIVATE -fno-strict-enums -fno-semantic-interposition)
# The checker follows frame pointers from its hooks up to the user's line.
file(GLOB called_by_kernels CONFIGURE_DEPENDS check/*.cpp core/*.cpp simd/*.cpp)
set_source_files_properties(${called_by_kernels} PROPERTIES COMPILE_OPTIONS -fno-omit-frame-pointer)

# The headers mark what CANN 8.1 lacks, and the library built for 8.1 does not export it.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.h)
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
  add_library(${target} SHARED $<TARGET_OBJECTS:emulator_objects>)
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
install(DIRECTORY include DESTINATION pyacl_gather/_emulator)
