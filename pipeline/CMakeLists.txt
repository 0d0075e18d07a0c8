earful_library()
target_link_libraries(earful_pipeline
  PUBLIC earful_audio earful_models
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::opencc PkgConfig::pugixml
)
target_link_libraries(earful_pipeline PRIVATE ${stemmer_library})
earful_embed_text(earful_pipeline ${PROJECT_SOURCE_DIR}/assets/page.html)
earful_precompile(earful_pipeline)
