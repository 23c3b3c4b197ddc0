cmake_minimum_required(VERSION 3.20)
project(logicov VERSION 0.1.0 DESCRIPTION "Logic coverage for C" LANGUAGES C)

option(LOGICOV_WERROR "Treat compiler warnings as errors" OFF)
option(LOGICOV_TESTS "Build the tests, if Check is installed" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions guard the answers, so they stay on in the optimised build.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${LOGICOV_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0 libcjson libxxhash yaml-0.1)
include(scripts/cmake/libclang.cmake)
include(scripts/cmake/libz3.cmake)
include(scripts/cmake/embed.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS analyzer/*.c)
list(FILTER sources EXCLUDE REGEX "analyzer/cli/main.c$")
add_library(analyzer STATIC ${sources})
target_include_directories(analyzer PUBLIC analyzer PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_include_directories(analyzer SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR} ${LIBZ3_INCLUDE_DIR})
target_compile_definitions(analyzer PRIVATE
  LOGICOV_VERSION="${PROJECT_VERSION}" LOGICOV_LIBCLANG="${LIBCLANG_RUNTIME}"
  LOGICOV_LIBZ3="${LIBZ3_RUNTIME}")
target_link_libraries(analyzer PUBLIC PkgConfig::LIBRARIES Threads::Threads ${CMAKE_DL_LIBS} m)
logicov_embed(analyzer wide_runtime runtime/wide.c)
logicov_embed(analyzer test_heap runtime/test_heap.c)
include(scripts/cmake/runtime.cmake)
set(page_scripts model widgets overview detail highlight listing file records page)
list(TRANSFORM page_scripts REPLACE ".+" "analyzer/report/html/\\0.js")
logicov_embed(analyzer html_script ${page_scripts})
logicov_embed(analyzer html_style analyzer/report/html/page.css)

add_executable(logicov analyzer/cli/main.c)
target_link_libraries(logicov PRIVATE analyzer)
include(scripts/cmake/install.cmake)

pkg_check_modules(CHECK IMPORTED_TARGET check)
if(LOGICOV_TESTS AND CHECK_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
