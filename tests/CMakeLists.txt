find_package(Catch2 REQUIRED)

file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*_test.cpp)
if(WIN32)
  list(REMOVE_ITEM sources support/machine_test.cpp)  # It is about cgroups.
endif()
add_executable(earful-tests ${sources} helpers/data.cpp helpers/forced_logits.cpp helpers/main.cpp
                            helpers/numbers.cpp helpers/scripted_speech.cpp)
target_include_directories(earful-tests PRIVATE .)
target_compile_definitions(earful-tests PRIVATE
  EARFUL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  EARFUL_CATCH2_MAJOR=${Catch2_VERSION_MAJOR}
)
target_compile_options(earful-tests PRIVATE -O0)  # Catch2 takes three times as long to optimise.
set_source_files_properties(helpers/scripted_speech.cpp PROPERTIES COMPILE_OPTIONS -O2)
earful_unite(earful-tests)
earful_precompile(earful-tests helpers/catch.h)
set_source_files_properties(helpers/main.cpp helpers/scripted_speech.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
)
target_link_libraries(earful-tests PRIVATE earful_interface earful_app Catch2::Catch2 nlohmann_json::nlohmann_json)
earful_program(earful-tests)
add_test(NAME unit COMMAND earful-tests)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(simd ${PROJECT_SOURCE_DIR}/models/kernels/simd)
  add_library(earful_emulated OBJECT ${simd}/avx512.cpp ${simd}/avx_vnni.cpp)
  target_include_directories(earful_emulated SYSTEM BEFORE PRIVATE helpers/emulated)
  foreach(table avx512_kernels avx_vnni_kernels)
    target_compile_definitions(earful_emulated PRIVATE ${table}=emulated_${table})
  endforeach()
  target_compile_definitions(earful_emulated PRIVATE simde_math_roundevenf=nearbyintf)  # MinGW lacks it.
  target_compile_options(earful_emulated PRIVATE -O0 -fno-sanitize=all -Wno-psabi)
  set_target_properties(earful_emulated PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(earful_emulated PRIVATE earful_models)
  target_link_libraries(earful-tests PRIVATE earful_emulated)
endif()

add_library(earful-sleeper MODULE helpers/sleeper.cpp)
set_target_properties(earful-sleeper PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(earful-probe bench/probe.cpp helpers/forced_logits.cpp helpers/numbers.cpp)
target_include_directories(earful-probe PRIVATE .)
target_link_libraries(earful-probe PRIVATE earful_pipeline)

add_executable(earful-text-probe bench/text_probe.cpp)
target_link_libraries(earful-text-probe PRIVATE earful_models nlohmann_json::nlohmann_json)

add_executable(earful-crowd bench/crowd.cpp)
target_link_libraries(earful-crowd PRIVATE earful_pipeline)

add_subdirectory(fuzz)

if(EARFUL_DESKTOP)
  add_executable(earful-window bench/window.cpp)
  target_link_libraries(earful-window PRIVATE earful_desktop)
endif()
