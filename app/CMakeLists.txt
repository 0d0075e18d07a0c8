earful_library(cli/main.cpp desktop/ screen/)
target_link_libraries(earful_app PUBLIC earful_pipeline earful_capture earful_server PRIVATE CLI11::CLI11)
set_source_files_properties(cli/arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS EARFUL_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>  # Halves the time that CLI11 takes to compile.
)

add_executable(earful cli/main.cpp)
target_link_libraries(earful PRIVATE earful_app)
earful_program(earful)
install(TARGETS earful COMPONENT cli)

if(EARFUL_DESKTOP)
  find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets DBus Network)
  add_subdirectory(screen)
  add_subdirectory(desktop)
endif()
