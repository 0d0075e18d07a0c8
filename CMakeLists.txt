cmake_minimum_required(VERSION 3.22)
project(earful VERSION 0.1.0 DESCRIPTION "Local speech-to-text for ordinary CPUs" LANGUAGES CXX)

option(EARFUL_TESTS "Build the tests and the benchmark's tools" OFF)
option(EARFUL_WERROR "Treat warnings as errors" OFF)
set(EARFUL_SANITIZE "" CACHE STRING "A list for -fsanitize, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)

add_subdirectory(support)
add_subdirectory(audio)
add_subdirectory(features)
add_subdirectory(models)
add_subdirectory(pipeline)
add_subdirectory(app)

if(EARFUL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

install(FILES LICENSE NOTICE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
