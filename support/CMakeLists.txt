earful_library()
target_link_libraries(earful_support PUBLIC fmt::fmt Threads::Threads
                      PRIVATE LibArchive::LibArchive PkgConfig::pcre2 PkgConfig::utf8proc ${CMAKE_DL_LIBS})
