if(WIN32)
  earful_library(platform/posix/)
  target_link_libraries(earful_support PUBLIC ws2_32 mswsock synchronization)
  foreach(mended mbrtowc __cxa_thread_atexit)  # See utf8_paths.cpp and thread_locals.cpp.
    target_link_options(earful_support PUBLIC LINKER:--wrap=${mended},--undefined=__wrap_${mended})
  endforeach()
else()
  earful_library(platform/windows/)
endif()
target_link_libraries(earful_support PUBLIC fmt::fmt Threads::Threads
                      PRIVATE PkgConfig::archive PkgConfig::pcre2 PkgConfig::utf8proc ${CMAKE_DL_LIBS})
