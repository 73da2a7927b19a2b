# What `cmake --install` and the package hold. The program embeds its calendars, rules and charts, so it reads
# none of the other files.
include(GNUInstallDirs)

# It looks for libraries beside itself, and then where it was built with them. The build has that path too, or
# CMake would pad its own with empty entries, which stand for the current folder.
set_target_properties(fareflow PROPERTIES
                      INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS fareflow)

configure_file(cmake/package/fareflow-mpirun package/fareflow-mpirun @ONLY)
install(PROGRAMS "${CMAKE_BINARY_DIR}/package/fareflow-mpirun" TYPE BIN)

install(DIRECTORY config slurm DESTINATION "${CMAKE_INSTALL_DATADIR}/fareflow" USE_SOURCE_PERMISSIONS)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES src/cli/completion/fareflow.bash
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME fareflow)
install(FILES src/cli/completion/fareflow.zsh
        DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" RENAME _fareflow)

# A build on conda's libraries can be taken to another machine, which fetches the same ones.
cmake_path(SET conda_prefix NORMALIZE "${CMAKE_CXX_COMPILER}/../..")
if(EXISTS "${conda_prefix}/conda-meta")
  set(runtime "${CMAKE_BINARY_DIR}/package/runtime.yml")
  install(CODE "
    set(program \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/fareflow\")
    set(objdump [[${CMAKE_OBJDUMP}]])
    set(conda_prefix [[${conda_prefix}]])
    set(runtime [[${runtime}]])")
  install(SCRIPT cmake/package/runtime.cmake)
  install(FILES "${runtime}" DESTINATION "${CMAKE_INSTALL_DATADIR}/fareflow")
  install(PROGRAMS cmake/package/fareflow-install TYPE BIN)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "fareflow-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
include(CPack)
