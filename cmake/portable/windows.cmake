# The toolchain of the Windows zip: Debian's MinGW.
get_filename_component(portable_root ${CMAKE_CURRENT_LIST_DIR}/../../build-portable ABSOLUTE)
set(portable_target windows)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
# GCC cannot align the stack for AVX on Windows, and would still spill as if it had.
set(CMAKE_C_FLAGS_INIT -Wa,-muse-unaligned-vector-move)
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -Wa,-mbig-obj")  # For a folder in one object file.
foreach(kind EXE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-s -static -Wl,--gc-sections")
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
