set(CMAKE_AUTOMOC ON)

# A library, so that the benchmark can time the real window.
add_library(earful_desktop STATIC
  files/file_queue.cpp
  files/file_row.cpp
  files/files_page.cpp
  live/captions.cpp
  live/level_meter.cpp
  live/live_page.cpp
  live/live_run.cpp
  live/live_view.cpp
  look/icons.cpp
  look/theme.cpp
  main_window.cpp
  review/export_button.cpp
  review/review_page.cpp
  review/search_bar.cpp
  review/transcript_editor.cpp
  review/transcript_file.cpp
  segments/segment_controls.cpp
  segments/segments_page.cpp
  settings.cpp
  setup/model_panel.cpp
  setup/settings_page.cpp
  single_instance.cpp
  stored_file.cpp
  strings.cpp
  text/ask_tab.cpp
  text/names_tab.cpp
  text/result_list.cpp
  text/text_panel.cpp
  text/text_tab.cpp
  widgets/audio_panel.cpp
  widgets/banner.cpp
  widgets/controls.cpp
  widgets/dialogs.cpp
  widgets/waveform.cpp
  work.cpp
)
earful_embed_text(earful_desktop ${CMAKE_CURRENT_SOURCE_DIR}/look/style.qss)
target_include_directories(earful_desktop PUBLIC ${PROJECT_BINARY_DIR}/include/app)
earful_unite(earful_desktop)
earful_precompile(earful_desktop <QApplication> <QBoxLayout> <QPainter> <QWidget>)
target_compile_definitions(earful_desktop PUBLIC QT_NO_KEYWORDS)
target_compile_options(earful_desktop PRIVATE -O1)  # It does no heavy work, and builds much sooner.
target_link_libraries(earful_desktop PUBLIC earful_pipeline Qt6::Widgets Qt6::DBus Qt6::Network)

add_executable(earful-desktop main.cpp)
target_compile_definitions(earful-desktop PRIVATE EARFUL_VERSION="${PROJECT_VERSION}")
target_link_libraries(earful-desktop PRIVATE earful_desktop)
install(TARGETS earful-desktop COMPONENT desktop)
