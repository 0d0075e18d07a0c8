add_library(earful_fuzz OBJECT targets.cpp)
target_link_libraries(earful_fuzz PUBLIC earful_server)

# With libFuzzer it mutates. Without, it runs the files that it is given, so the targets always build.
add_executable(earful-fuzz)
target_link_libraries(earful-fuzz PRIVATE earful_fuzz)
if(EARFUL_SANITIZE MATCHES "fuzzer")
  target_link_options(earful-fuzz PRIVATE -fsanitize=fuzzer)
else()
  target_sources(earful-fuzz PRIVATE replay.cpp)
endif()
