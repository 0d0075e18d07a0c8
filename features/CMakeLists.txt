earful_library()
target_link_libraries(earful_features PUBLIC earful_support PRIVATE PkgConfig::ffmpeg PkgConfig::kissfft)
