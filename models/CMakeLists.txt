earful_library(kernels/simd/)
target_link_libraries(earful_models
  PUBLIC earful_features
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::archive PkgConfig::curl PkgConfig::crypto
          PkgConfig::sentencepiece PkgConfig::xxhash
)
# OpenBLAS is loaded at run time; see kernels/openblas.h.
target_include_directories(earful_models SYSTEM PRIVATE ${openblas_INCLUDE_DIRS})
set_source_files_properties(hub/http.cpp PROPERTIES
  COMPILE_DEFINITIONS EARFUL_VERSION="${PROJECT_VERSION}"
)
earful_precompile(earful_models)
earful_hash_sources(earful_models)
earful_embed_text(earful_models ${PROJECT_SOURCE_DIR}/assets/catalogue.json)
earful_embed_words(earful_models ${PROJECT_SOURCE_DIR}/assets/voice_check.bin)
earful_embed_words(earful_models ${PROJECT_SOURCE_DIR}/assets/speech_edges.safetensors)
earful_embed_words(earful_models ${PROJECT_SOURCE_DIR}/assets/word_edges.bin)
earful_embed_words(earful_models ${PROJECT_SOURCE_DIR}/assets/idle_units.bin)
earful_embed_words(earful_models ${PROJECT_SOURCE_DIR}/assets/builtin_gate.safetensors)

# The kernels may not see library templates, which would be compiled for their instruction sets.
file(GLOB simd_sources kernels/simd/*.cpp)
set_source_files_properties(${simd_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# Only these files may use more than the architecture's baseline; kernels/cpu.cpp guards them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(earful_models PRIVATE kernels/simd/avx2.cpp kernels/simd/avx512.cpp
                                       kernels/simd/avx_vnni.cpp)
  set(avx2 -mavx2 -mfma -mf16c)
  set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vnni)
  set(avx_vnni ${avx2} -mavxvnni)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Or it keeps two copies of a tile's sums, which then spill, and products take twice as long.
    list(APPEND avx512 -fno-tree-coalesce-vars)
    list(APPEND avx_vnni -fno-tree-coalesce-vars)
    # GCC's own AVX-512 headers leave values undefined on purpose, and then it warns of them.
    list(APPEND avx512 -Wno-uninitialized -Wno-maybe-uninitialized)
  endif()
  set_source_files_properties(kernels/simd/avx2.cpp PROPERTIES COMPILE_OPTIONS "${avx2}")
  set_source_files_properties(kernels/simd/avx512.cpp PROPERTIES COMPILE_OPTIONS "${avx512}")
  set_source_files_properties(kernels/simd/avx_vnni.cpp PROPERTIES COMPILE_OPTIONS "${avx_vnni}")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_sources(earful_models PRIVATE kernels/simd/neon.cpp)
  set_source_files_properties(kernels/simd/neon.cpp PROPERTIES COMPILE_OPTIONS -march=armv8.2-a+dotprod)
endif()
