# Two libraries that stand in front of the emulator under CANN's names, for frameworks that link or
# look up more than it has. They stay apart from it, so that a program which uses such a name fails
# to link, and so that a custom operator can have the name of a missing one.
file(GLOB headers CONFIGURE_DEPENDS ${include_dir}/aclnnop/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS operators.txt ${headers})
file(STRINGS operators.txt lines REGEX "^[A-Za-z]")
string(REPLACE " " ";" names "${lines}")
list(TRANSFORM names PREPEND aclnn)
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "aclnn[A-Za-z0-9]+" declared "${text}")
  list(FILTER declared INCLUDE REGEX "GetWorkspaceSize$")
  list(TRANSFORM declared REPLACE "GetWorkspaceSize$" "")
  list(REMOVE_ITEM names ${declared})
endforeach()
list(TRANSFORM names REPLACE ".+" "MISSING(\\0)\n")
list(JOIN names "" rows)
file(CONFIGURE OUTPUT missing_operators.inc CONTENT "${rows}")

foreach(kind runtime operators)
  add_library(pyacl_missing_${kind} SHARED ${kind}.cpp)
  target_include_directories(pyacl_missing_${kind} PRIVATE ${include_dir}
                             ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(pyacl_missing_${kind} PRIVATE emulator_9)
  install(TARGETS pyacl_missing_${kind} DESTINATION pyacl_gather/_emulator/lib)
endforeach()
