set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The static libraries also go into the shared one.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these, ccache keeps nothing that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wnon-virtual-dtor -fno-math-errno)
# A fused multiply-add rounds differently, so it happens only where a kernel asks for it.
add_compile_options(-ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  add_compile_options(-Wno-restrict)  # GCC 12 misjudges std::string's own code.
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND EARFUL_UNITY)
  add_compile_options(-Wno-subobject-linkage)  # It takes each included source for a header.
endif()
if(EARFUL_UNITY STREQUAL "TARGET")
  add_compile_options(-Wno-shadow)  # Each file would see the private names of all before it.
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # It blames us for the insides of libstdc++ 12's stable_sort and of Catch2's macros.
  add_compile_options(-Wno-deprecated-declarations -Wno-unknown-warning-option -Wno-c2y-extensions)
endif()
if(EARFUL_WERROR)
  add_compile_options(-Werror)
endif()
if(EARFUL_SANITIZE)
  add_compile_options(-fsanitize=${EARFUL_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND EARFUL_SANITIZE MATCHES address)
    add_compile_options(-fsanitize-address-use-after-return=never)  # As in GCC 12; it is slow.
  endif()
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${EARFUL_SANITIZE})
endif()
