# One folder, which holds earful.exe and all that it needs.
file(GLOB libraries ${EARFUL_PREFIX}/bin/*.dll)
install(PROGRAMS ${libraries} $<TARGET_FILE:earful> DESTINATION . COMPONENT zip)
install(DIRECTORY ${EARFUL_PREFIX}/bundled ${EARFUL_PREFIX}/licences ../docs DESTINATION . COMPONENT zip)
install(FILES windows/START.txt ../assets/sample.flac ../README.md ../CHANGELOG.md ../LICENSE ../NOTICE
        DESTINATION . COMPONENT zip)

set(CPACK_GENERATOR ZIP)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} earful zip /)
set(CPACK_PACKAGE_FILE_NAME earful-${PROJECT_VERSION}-windows-x86_64)
include(CPack)
