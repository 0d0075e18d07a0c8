earful_library(capture/)
target_link_libraries(earful_audio
  PUBLIC earful_support
  PRIVATE PkgConfig::ffmpeg PkgConfig::samplerate PkgConfig::sndfile
)

# Microphones and loudspeakers are a library of their own, so that files need no sound server.
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS capture/*.cpp)
if(WIN32)
  list(REMOVE_ITEM sources capture/sound_server.cpp)
else()
  list(REMOVE_ITEM sources capture/no_sound_server.cpp)
endif()
add_library(earful_capture STATIC ${sources})
earful_unite(earful_capture)
target_link_libraries(earful_capture PUBLIC earful_audio PRIVATE PkgConfig::portaudio)
