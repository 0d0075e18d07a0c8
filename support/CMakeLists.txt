earful_library(
  audience.cpp
  common_subsequence.cpp
  error.cpp
  file.cpp
  fingerprint.cpp
  json_depth.cpp
  machine.cpp
  pattern.cpp
  profile.cpp
  text.cpp
  text_file.cpp
  thread_pool.cpp
  user_folders.cpp
)
target_link_libraries(earful_support PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::pcre2 PkgConfig::utf8proc)
