# Run by CPack. dpkg-shlibdeps cannot see what logicov loads on demand, so dpkg is asked for it.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
foreach(file ${CPACK_LOGICOV_LOADED_FILES})
  execute_process(COMMAND dpkg-query --search ${file} OUTPUT_VARIABLE owner RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${file} is in no Debian package, so a .deb cannot depend on it. "
                        "Build with the system's libclang and Z3.")
  endif()
  string(REGEX MATCH "^[^:,]+" owner "${owner}")
  list(APPEND owners ${owner})
endforeach()
list(JOIN owners ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
