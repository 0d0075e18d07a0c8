# A script: writes to OUTPUT, as a string literal, a hash of the C++ files under FOLDER.
cmake_minimum_required(VERSION 3.22)
file(GLOB_RECURSE sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source IN LISTS sources)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "\"@hash@\"\n" @ONLY)
