earful_library(
  clip_encoding.cpp
  formats/json.cpp
  formats/subtitles.cpp
  formats/transcript_formats.cpp
  gate.cpp
  language.cpp
  segmentation.cpp
  segmenter.cpp
  transcriber.cpp
  transcript.cpp
  window.cpp
  window_decoder.cpp
  window_packer.cpp
  window_stream.cpp
)
target_link_libraries(earful_pipeline
  PUBLIC earful_audio earful_models
  PRIVATE nlohmann_json::nlohmann_json
)
