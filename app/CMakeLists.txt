earful_library(
  cli/arguments.cpp
  cli/ask.cpp
  cli/batch.cpp
  cli/console.cpp
  cli/devices.cpp
  cli/encode.cpp
  cli/entities.cpp
  cli/export.cpp
  cli/lengths.cpp
  cli/live.cpp
  cli/live_output.cpp
  cli/live_screen.cpp
  cli/models.cpp
  cli/profile_report.cpp
  cli/redact.cpp
  cli/signals.cpp
  cli/term_lists.cpp
  cli/terminal.cpp
  cli/text_input.cpp
  cli/transcribe.cpp
  cli/transcript_output.cpp
  cli/vad.cpp
  cli/vad_outputs.cpp
)
target_link_libraries(earful_app PUBLIC earful_pipeline PRIVATE CLI11::CLI11)
set_source_files_properties(cli/arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS EARFUL_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -O1  # Halves the time that CLI11 takes to compile.
)

add_executable(earful cli/main.cpp)
target_link_libraries(earful PRIVATE earful_app)
install(TARGETS earful COMPONENT cli)

if(EARFUL_DESKTOP)
  find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets DBus Network)
  add_subdirectory(desktop)
endif()
