earful_library(
  audio_reader.cpp
  byte_input.cpp
  decoder.cpp
  downmix.cpp
  resampler.cpp
)
target_link_libraries(earful_audio PUBLIC earful_support PRIVATE PkgConfig::ffmpeg PkgConfig::samplerate)
