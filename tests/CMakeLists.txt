add_executable(earful-probe bench/probe.cpp)
target_link_libraries(earful-probe PRIVATE earful_pipeline)
