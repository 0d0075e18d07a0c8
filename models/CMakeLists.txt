earful_library(
  aligner.cpp
  bert/answers.cpp
  bert/encoder.cpp
  bert/tagger.cpp
  buffered_clip.cpp
  canary/canary.cpp
  canary/network.cpp
  canary/vocabulary.cpp
  checkpoint/checkpoint.cpp
  checkpoint/packed_cache.cpp
  checkpoint/pickle.cpp
  checkpoint/safetensors.cpp
  checkpoint/settings.cpp
  checkpoint/tensor.cpp
  checkpoint/torch_archive.cpp
  choice.cpp
  compute.cpp
  conformer/block.cpp
  conformer/config.cpp
  conformer/encoder.cpp
  conformer/stem.cpp
  decoding/alphabet.cpp
  decoding/beam_search.cpp
  decoding/candidates.cpp
  decoding/greedy_search.cpp
  decoding/opening.cpp
  decoding/search_batch.cpp
  decoding/words.cpp
  families.cpp
  gliner/deberta.cpp
  gliner/gliner.cpp
  gliner/heads.cpp
  hub/catalogue.cpp
  hub/content_hash.cpp
  hub/http.cpp
  hub/hub_cache.cpp
  hub/hub_client.cpp
  hub/model_files.cpp
  kernels/blas.cpp
  kernels/buffer.cpp
  kernels/cpu.cpp
  kernels/openblas.cpp
  kernels/preferred.cpp
  kernels/scalar.cpp
  kernels/scalar_bytes.cpp
  layers/attention.cpp
  layers/convolution.cpp
  layers/cross_decoder.cpp
  layers/cross_kv_projector.cpp
  layers/encoder_block.cpp
  layers/frame_format.cpp
  layers/fsmn_memory.cpp
  layers/image_convolution.cpp
  layers/key_value_cache.cpp
  layers/linear.cpp
  layers/linear_source.cpp
  layers/lstm.cpp
  layers/post_norm_block.cpp
  layers/relative_attention.cpp
  layers/stack.cpp
  layers/text_decoder.cpp
  layers/weight_matrix.cpp
  limits.cpp
  parakeet/parakeet.cpp
  parakeet/search.cpp
  parakeet/transducer.cpp
  qwen3_asr/clip.cpp
  qwen3_asr/config.cpp
  qwen3_asr/decoder.cpp
  qwen3_asr/encoder.cpp
  qwen3_asr/forced_aligner.cpp
  qwen3_asr/network.cpp
  qwen3_asr/qwen3_asr.cpp
  qwen3_asr/vocabulary.cpp
  recogniser.cpp
  store.cpp
  text/text_models.cpp
  text/windows.cpp
  tokenizers/byte_pair_encoder.cpp
  tokenizers/sentence_piece.cpp
  tokenizers/token_table.cpp
  tokenizers/word_piece.cpp
  vad/builtin_weights.cpp
  vad/detectors.cpp
  vad/fsmn.cpp
  vad/fsmn_detector.cpp
  vad/open_detector.cpp
  vad/voice_check.cpp
  whisper/alignment.cpp
  whisper/clip.cpp
  whisper/config.cpp
  whisper/encoder.cpp
  whisper/network.cpp
  whisper/phrases.cpp
  whisper/vocabulary.cpp
  whisper/whisper.cpp
)
target_link_libraries(earful_models
  PUBLIC earful_features
  PRIVATE CURL::libcurl LibArchive::LibArchive nlohmann_json::nlohmann_json OpenSSL::Crypto
          PkgConfig::sentencepiece PkgConfig::xxhash ${CMAKE_DL_LIBS}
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
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC's own AVX-512 headers leave values undefined on purpose, and then it warns of them.
    list(APPEND avx512 -Wno-uninitialized -Wno-maybe-uninitialized)
  endif()
  set_source_files_properties(kernels/simd/avx2.cpp PROPERTIES COMPILE_OPTIONS "${avx2}")
  set_source_files_properties(kernels/simd/avx512.cpp PROPERTIES COMPILE_OPTIONS "${avx512}")
  set_source_files_properties(kernels/simd/avx_vnni.cpp PROPERTIES COMPILE_OPTIONS "${avx2};-mavxvnni")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_sources(earful_models PRIVATE kernels/simd/neon.cpp)
  set_source_files_properties(kernels/simd/neon.cpp PROPERTIES COMPILE_OPTIONS -march=armv8.2-a+dotprod)
endif()
