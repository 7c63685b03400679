# The relocatable install tree, and the packages that CPack makes of it.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_DATADIR}/cmake/hallmote)
set(source_folder ${CMAKE_INSTALL_DATADIR}/hallmote/src)
set(made ${PROJECT_BINARY_DIR}/package)
configure_package_config_file(cmake/package/hallmote-config.cmake.in ${made}/hallmote-config.cmake
                              INSTALL_DESTINATION ${config_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR source_folder)
# Before 1.0, a new minor version may change interfaces.
write_basic_package_version_file(${made}/hallmote-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(TARGET hallmote_io)  # stb's own .pc file, where there is one, would add a library to link
  find_path(HALLMOTE_FAST_FLOAT_DIR fast_float/fast_float.h)
  foreach(folder IN ITEMS ${HALLMOTE_STB_DIR} ${HALLMOTE_FAST_FLOAT_DIR})
    if(folder AND NOT folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
      string(APPEND pc_flags " -isystem ${folder}")
    endif()
  endforeach()
endif()
configure_file(cmake/package/hallmote-core.pc.in ${made}/hallmote-core.pc @ONLY)
configure_file(cmake/package/hallmote.pc.in ${made}/hallmote.pc @ONLY)

install(DIRECTORY include/hallmote TYPE INCLUDE)
install(DIRECTORY src/ DESTINATION ${source_folder})
install(FILES ${made}/hallmote-config.cmake ${made}/hallmote-config-version.cmake cmake/dependencies.cmake
              cmake/targets.cmake DESTINATION ${config_folder})
install(FILES ${made}/hallmote-core.pc ${made}/hallmote.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY data/office DESTINATION ${CMAKE_INSTALL_DATADIR}/hallmote/data PATTERN *.sh EXCLUDE)
get_property(programs GLOBAL PROPERTY HALLMOTE_PROGRAMS)
if(programs)
  install(TARGETS ${programs})
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The hallmote authors")
  set(CPACK_PACKAGE_DESCRIPTION "Headers and programs that turn a noisy position into a path that could be walked.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libeigen3-dev (>= 3.4), nlohmann-json3-dev, libfast-float-dev, libstb-dev")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(CMAKE_CXX_FLAGS MATCHES "=native")
    set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/package/refuse_native.cmake)
  endif()
  include(CPack)
endif()
