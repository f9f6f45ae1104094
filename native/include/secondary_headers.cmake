# Writes the headers that secondary_headers.txt lists into ${generated_include_dir}.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/secondary_headers.txt lines REGEX "^[^#]")
foreach(line IN LISTS lines)
  if(line MATCHES "^(.+): (.+)$")
    set(ours ${CMAKE_MATCH_1})
    separate_arguments(folders UNIX_COMMAND ${CMAKE_MATCH_2})
    continue()
  endif()
  separate_arguments(names UNIX_COMMAND ${line})
  foreach(folder IN LISTS folders)
    foreach(name IN LISTS names)
      if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/${folder}/${name}.h)
        file(REMOVE ${generated_include_dir}/${folder}/${name}.h) # From a build before we had it.
      elseif(ours MATCHES "/$")
        file(CONFIGURE OUTPUT ${generated_include_dir}/${folder}/${name}.h
             CONTENT "#include <${ours}${name}.h>\n")
      else()
        file(CONFIGURE OUTPUT ${generated_include_dir}/${folder}/${name}.h
             CONTENT "#include <${ours}>\n")
      endif()
    endforeach()
  endforeach()
endforeach()
