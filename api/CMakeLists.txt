# The library for other programs. It hides all of its dependencies and of our own inner names.
add_library(earful_interface OBJECT call.cpp conversions.cpp live.cpp speakers.cpp speech.cpp
                                    transcriber.cpp transcript.cpp)
earful_unite(earful_interface)
target_include_directories(earful_interface PUBLIC include)
target_link_libraries(earful_interface PUBLIC earful_pipeline earful_capture)

add_library(earful_api SHARED)
set_target_properties(earful_api PROPERTIES
  OUTPUT_NAME earful EXPORT_NAME earful VERSION ${PROJECT_VERSION} SOVERSION 0
)
target_include_directories(earful_api PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
)
target_compile_features(earful_api PUBLIC cxx_std_20)
target_link_libraries(earful_api PRIVATE earful_interface)
target_link_options(earful_api PRIVATE LINKER:--exclude-libs,ALL)

# CI also builds it alone, against the installed package.
if(EARFUL_TESTS)
  add_executable(earful-example example/subtitles.cpp)
  target_link_libraries(earful-example PRIVATE earful_api)
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/earful)
write_basic_package_version_file(earful-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS earful_api EXPORT earful LIBRARY COMPONENT runtime NAMELINK_COMPONENT library)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT library)
install(EXPORT earful FILE earful-config.cmake NAMESPACE earful:: DESTINATION ${package_folder}
        COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/earful-config-version.cmake DESTINATION ${package_folder}
        COMPONENT library)
