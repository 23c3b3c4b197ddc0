# Finds Z3. It is loaded on first use, so the program needs only its headers and its path.
find_path(LIBZ3_INCLUDE_DIR z3.h PATH_SUFFIXES z3)
find_library(LIBZ3_LIBRARY z3)
if(NOT LIBZ3_INCLUDE_DIR OR NOT LIBZ3_LIBRARY)
  message(FATAL_ERROR "Z3 was not found; install libz3-dev, or set CMAKE_PREFIX_PATH")
endif()
get_filename_component(LIBZ3_RUNTIME ${LIBZ3_LIBRARY} REALPATH)
