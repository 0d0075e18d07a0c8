earful_library(
  cmvn.cpp
  kaldi_fbank.cpp
  leveller.cpp
  mel_filterbank.cpp
  nemo_log_mel.cpp
  power_spectrum.cpp
  whisper_log_mel.cpp
)
target_link_libraries(earful_features PUBLIC earful_support PRIVATE PkgConfig::ffmpeg PkgConfig::kissfft)
