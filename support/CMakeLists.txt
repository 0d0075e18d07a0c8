earful_library(
  common_subsequence.cpp
  error.cpp
  file.cpp
  fingerprint.cpp
  machine.cpp
  text.cpp
  text_file.cpp
  thread_pool.cpp
)
target_link_libraries(earful_support PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::utf8proc)
