set(CMAKE_AUTOMOC ON)

# A library, so that the benchmark can time the real window.
earful_find_sources(sources main.cpp)
add_library(earful_desktop STATIC ${sources})
earful_embed_text(earful_desktop ${CMAKE_CURRENT_SOURCE_DIR}/look/style.qss)
target_include_directories(earful_desktop PUBLIC ${PROJECT_BINARY_DIR}/include/app)
earful_unite(earful_desktop)
earful_precompile(earful_desktop <QApplication> <QBoxLayout> <QPainter> <QWidget>)
target_compile_definitions(earful_desktop PUBLIC QT_NO_KEYWORDS)
# It does no heavy work, and builds much sooner.
target_compile_options(earful_desktop PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_link_libraries(earful_desktop PUBLIC earful_pipeline earful_capture earful_screen Qt6::Widgets Qt6::DBus Qt6::Network)

add_executable(earful-desktop main.cpp)
target_compile_definitions(earful-desktop PRIVATE EARFUL_VERSION="${PROJECT_VERSION}")
target_link_libraries(earful-desktop PRIVATE earful_desktop)
install(TARGETS earful-desktop COMPONENT desktop)
