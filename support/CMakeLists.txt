if(WIN32)
  earful_library(platform/posix/)
  target_link_libraries(earful_support PUBLIC ws2_32 mswsock)
else()
  earful_library(platform/windows/)
endif()
target_link_libraries(earful_support PUBLIC fmt::fmt Threads::Threads
                      PRIVATE PkgConfig::archive PkgConfig::pcre2 PkgConfig::utf8proc ${CMAKE_DL_LIBS})
