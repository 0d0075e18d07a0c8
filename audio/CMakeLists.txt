earful_library(
  audio_reader.cpp
  byte_input.cpp
  capture/device_clock.cpp
  capture/device_producer.cpp
  capture/devices.cpp
  capture/live_source.cpp
  capture/mailbox.cpp
  capture/pipe_producer.cpp
  capture/port_audio.cpp
  capture/sound_server.cpp
  decoder.cpp
  downmix.cpp
  resampler.cpp
  sound_writer.cpp
  source_spool.cpp
  tabulated_filter.cpp
  track_clock.cpp
  wav_header.cpp
  wav_writer.cpp
)
target_link_libraries(earful_audio
  PUBLIC earful_support
  PRIVATE PkgConfig::ffmpeg PkgConfig::portaudio PkgConfig::pulse PkgConfig::samplerate
          PkgConfig::sndfile
)
