# What dictation needs of X11 and Wayland and Qt lacks. Xlib's macros clash with Qt's names, so this
# is a library of its own, whose headers include neither.
earful_find_library(screen x11 xtst xkbcommon wayland-client)
earful_find_sources(sources "$")
add_library(earful_screen STATIC ${sources})
target_include_directories(earful_screen PUBLIC ${PROJECT_BINARY_DIR}/include/app)
earful_unite(earful_screen)
target_link_libraries(earful_screen PUBLIC earful_support PRIVATE PkgConfig::screen)
