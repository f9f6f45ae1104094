# CPack runs this once it has installed a RUN package. The installer is a script and then an archive.
file(MAKE_DIRECTORY "${CPACK_PACKAGE_DIRECTORY}")
set(installer "${CPACK_PACKAGE_DIRECTORY}/${CPACK_PACKAGE_FILE_NAME}")
execute_process(COMMAND sh -c [[{ cat "$0" && tar czf - .; } > "$1" && chmod +x "$1"]]
                        "${CMAKE_CURRENT_LIST_DIR}/unpack.sh" "${installer}"
                WORKING_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}" RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  file(REMOVE "${installer}")
  message(FATAL_ERROR "${installer} cannot be written. The reason is above.")
endif()
message(STATUS "Wrote ${installer}")
