# The toolchain of the wheel: conda-forge's GCC, for glibc 2.28 and with its own libstdc++ inside.
get_filename_component(portable_root ${CMAKE_CURRENT_LIST_DIR}/../../build-portable ABSOLUTE)
set(portable_target linux)
set(CMAKE_C_COMPILER ${portable_root}/compiler/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${portable_root}/compiler/bin/x86_64-conda-linux-gnu-g++)
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc -pthread -Wl,--gc-sections,--as-needed")
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
