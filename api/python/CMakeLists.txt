# The Python package. In a build folder, python/ can be put on PYTHONPATH.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(earful_python STABLE_ABI NB_SUPPRESS_WARNINGS attendant.cpp module.cpp)
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM targets earful_python)
target_compile_options(${targets} PRIVATE -w)  # nanobind's own library.
earful_unite(earful_python)
set(package ${PROJECT_BINARY_DIR}/python/earful)
set_target_properties(earful_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(earful_python PRIVATE EARFUL_VERSION="${PROJECT_VERSION}")
target_link_libraries(earful_python PRIVATE earful_interface earful_app)
target_link_options(earful_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

file(GLOB files CONFIGURE_DEPENDS earful/*.py*)
file(MAKE_DIRECTORY ${package})
foreach(path IN LISTS files ITEMS ${CMAKE_CURRENT_SOURCE_DIR}/earful/py.typed)
  get_filename_component(name ${path} NAME)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()

install(TARGETS earful_python DESTINATION earful COMPONENT python EXCLUDE_FROM_ALL)
if(EARFUL_PREFIX)
  install(DIRECTORY ${EARFUL_PREFIX}/bundled ${EARFUL_PREFIX}/licences DESTINATION earful
          COMPONENT python EXCLUDE_FROM_ALL)
endif()
file(GLOB nanobind_licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_licence} DESTINATION earful/licences/nanobind COMPONENT python EXCLUDE_FROM_ALL)
# The licence of nanobind's hash map is the opening comment of its header.
file(READ ${nanobind_DIR}/../ext/robin_map/include/tsl/robin_map.h header)
string(FIND "${header}" "#ifndef" end)
string(SUBSTRING "${header}" 0 ${end} licence)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/robin-map/LICENSE "${licence}")
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/robin-map DESTINATION earful/licences
        COMPONENT python EXCLUDE_FROM_ALL)
