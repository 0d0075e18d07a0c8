# What is installed beside the programs, and the Debian packages or the Windows zip.

if(WIN32)
  include(windows/Zip.cmake)
  return()
endif()

function(earful_install_man_page page component)
  get_filename_component(name ${page} NAME)
  add_custom_command(OUTPUT ${name}.gz DEPENDS ${page} COMMAND gzip -9nc ${page} > ${name}.gz)
  add_custom_target(${name}-page ALL DEPENDS ${name}.gz)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
          COMPONENT ${component})
endfunction()

set(CPACK_PACKAGE_CONTACT "The Earful project <earful@example.org>"
    CACHE STRING "Who maintains the packages; set it before you give them to others")
# Debian's changelog needs a date; that of the last change gives the same package each time.
file(TIMESTAMP ${PROJECT_SOURCE_DIR}/CHANGELOG.md changed "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(changelog.in changelog @ONLY)
execute_process(COMMAND gzip -9nf ${CMAKE_CURRENT_BINARY_DIR}/changelog)

function(earful_package component name summary)
  string(TOUPPER ${component} upper)
  set(CPACK_COMPONENTS_ALL ${CPACK_COMPONENTS_ALL} ${component} PARENT_SCOPE)
  set(CPACK_DEBIAN_${upper}_PACKAGE_NAME ${name} PARENT_SCOPE)
  set(CPACK_DEBIAN_${upper}_DESCRIPTION ${summary} PARENT_SCOPE)
  install(FILES copyright ../NOTICE ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz
          DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${name} COMPONENT ${component})
endfunction()

# A program for another machine cannot run here.
if(NOT CMAKE_CROSSCOMPILING)
  add_executable(earful-manual manual/completion.cpp manual/main.cpp manual/man_page.cpp)
  earful_unite(earful-manual)
  earful_embed_text(earful-manual ${CMAKE_CURRENT_SOURCE_DIR}/manual/opening.man)
  earful_embed_text(earful-manual ${CMAKE_CURRENT_SOURCE_DIR}/manual/closing.man)
  target_link_libraries(earful-manual PRIVATE earful_app)
  add_custom_command(OUTPUT earful.1 earful.bash _earful earful.fish COMMAND earful-manual
                     DEPENDS earful-manual)
  set(made ${CMAKE_CURRENT_BINARY_DIR})
  set(data ${CMAKE_INSTALL_DATADIR})
  earful_install_man_page(${made}/earful.1 cli)
  install(FILES ${made}/earful.bash DESTINATION ${data}/bash-completion/completions RENAME earful
          COMPONENT cli)
  install(FILES ${made}/_earful DESTINATION ${data}/zsh/vendor-completions COMPONENT cli)
  install(FILES ${made}/earful.fish DESTINATION ${data}/fish/vendor_completions.d COMPONENT cli)
endif()
install(FILES ../README.md ../CHANGELOG.md TYPE DOC COMPONENT cli)
install(DIRECTORY ../docs TYPE DOC COMPONENT cli)
install(FILES nginx.conf DESTINATION ${CMAKE_INSTALL_DOCDIR}/packaging COMPONENT cli)
install(FILES earful.service DESTINATION lib/systemd/system COMPONENT cli)

# dpkg-shlibdeps finds the libraries. These are what is loaded or read at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, libasound2-plugins, libopenblas0, libpulse0")
earful_package(cli earful "The command line: transcribes files and live audio, and finds speech.")
earful_package(runtime libearful0 "The C++ library.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
# Debian wants a trigger for ldconfig. CPack writes scripts for it unless some are named, and it
# passes over those that do not exist.
foreach(name triggers postinst postrm)
  list(APPEND CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/${name})
endforeach()
foreach(field BREAKS REPLACES)  # That package once held the library too.
  set(CPACK_DEBIAN_RUNTIME_PACKAGE_${field} "libearful-dev (<< ${PROJECT_VERSION})")
endforeach()
earful_package(library libearful-dev "The headers and the CMake package of the C++ library.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "libearful0 (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)

if(EARFUL_DESKTOP)
  earful_package(desktop earful-desktop "The window: live captions, dictation, a queue of files, and review.")
  set(CPACK_DEBIAN_DESKTOP_PACKAGE_DEPENDS "${CPACK_DEBIAN_PACKAGE_DEPENDS}, qt6-qpa-plugins, qt6-wayland")
  set(CPACK_DEBIAN_DESKTOP_PACKAGE_RECOMMENDS "earful, xdg-utils")
  earful_install_man_page(${CMAKE_CURRENT_SOURCE_DIR}/earful-desktop.1 desktop)
  install(FILES earful.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT desktop)
  install(FILES ../assets/earful.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps
          COMPONENT desktop)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
