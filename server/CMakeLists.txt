earful_library()
target_link_libraries(earful_server
  PUBLIC earful_pipeline nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::curl PkgConfig::crypto PkgConfig::zlib
)
# Nothing here is hot, and Beast takes twice as long to compile at -O3.
target_compile_options(earful_server PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
# Boost 1.74 uses std::exchange without including its header.
target_compile_options(earful_server PRIVATE "SHELL:-include utility")
# Each of Asio's loops has one thread, and ThreadSanitizer cannot follow fences.
target_compile_definitions(earful_server PRIVATE BOOST_ASIO_DISABLE_FENCED_BLOCK BOOST_BEAST_USE_STD_STRING_VIEW)
foreach(file index.html page.js recorder.js)
  earful_embed_text(earful_server ${CMAKE_CURRENT_SOURCE_DIR}/page/${file})
endforeach()
