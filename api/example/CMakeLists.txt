cmake_minimum_required(VERSION 3.22)
project(subtitles LANGUAGES CXX)

find_package(earful 0.1 REQUIRED)
add_executable(subtitles subtitles.cpp)
target_link_libraries(subtitles PRIVATE earful::earful)
