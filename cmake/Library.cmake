# Sets `variable` to the sources under the current folder, but for those that match `excluded`.
function(earful_find_sources variable excluded)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "^(${excluded})")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Makes the current folder the library earful_<folder>, without any sources that match the argument.
#
# Its include path holds a link to that folder alone, so "models/x.h" is found only by targets that
# link earful_models: an include against the layering does not compile.
function(earful_library)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(include_root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${folder} SYMBOLIC)
  string(JOIN "|" excluded "$" ${ARGN})
  earful_find_sources(sources "${excluded}")
  add_library(earful_${folder} STATIC ${sources})
  target_include_directories(earful_${folder} PUBLIC ${include_root})
  earful_unite(earful_${folder})
endfunction()

# Compiles each folder of the target's sources as one unit, so that its headers and templates are
# worked through once. With EARFUL_UNITY=TARGET they are all one unit, which is quickest from
# nothing. Names that are private to a file must therefore differ within a library.
# A source with options of its own stays apart.
function(earful_unite target)
  if(NOT EARFUL_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)"
  )
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    if(EARFUL_UNITY STREQUAL "TARGET")
      set(folder all)
    endif()
    # Clang's analyser follows the includes of a file only if this word is in its name.
    string(MAKE_C_IDENTIFIER "UnifiedSource_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Precompiles the headers that most sources need, and any others named, to shorten the build.
function(earful_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex> <optional>
    <span> <string> <thread> <vector> <fmt/format.h> ${ARGN}
  )
endfunction()

# Writes a text file as a raw string literal, <its name>.inc, for the target to include.
function(earful_embed_text target path)
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# Writes a file of little-endian 32-bit words as a list of numbers, <its name>.inc.
function(earful_embed_words target path)
  get_filename_component(name ${path} NAME)
  file(READ ${path} digits HEX)
  string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words "${digits}")
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "@words@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# Keeps source_hash.inc, for the target to include, up to date with the current folder's sources.
function(earful_hash_sources target)
  set(command ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}
              -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded/source_hash.inc
              -P ${PROJECT_SOURCE_DIR}/cmake/HashSources.cmake)
  execute_process(COMMAND ${command})  # The linter needs it before any build.
  add_custom_target(${target}_hash COMMAND ${command} BYPRODUCTS embedded/source_hash.inc)
  add_dependencies(${target} ${target}_hash)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# On Windows, a program gets UTF-8 throughout, and its arguments' wildcards expanded as by a shell.
function(earful_program target)
  if(WIN32)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows/earful.rc)
    target_link_libraries(${target} PRIVATE -l:CRT_glob.o)
    target_link_options(${target} PRIVATE LINKER:--stack,8388608)
  endif()
endfunction()
