# What is installed, and the archive that cpack makes of it. Nothing in it depends on its prefix.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS twill EXPORT twill INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/twill TYPE INCLUDE PATTERN scene.h EXCLUDE)
install(FILES LICENSE TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC OPTIONAL)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/twill)
install(EXPORT twill NAMESPACE twill:: FILE twill-targets.cmake DESTINATION ${config_dir})
write_basic_package_version_file(twill-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/twill-config.cmake ${PROJECT_BINARY_DIR}/twill-config-version.cmake
    DESTINATION ${config_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
    ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM TWILL_SYSTEM_LIBRARIES REPLACE "^([^-])" " -l\\1" OUTPUT_VARIABLE pc_system)
list(JOIN pc_system " " pc_system)
if(BUILD_SHARED_LIBS)
    set(pc_flags -DTWILL_SHARED)
else()
    set(pc_libraries ${pc_system})
endif()
configure_file(cmake/twill.pc.in twill.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/twill.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET twill_scene)
    if(BUILD_SHARED_LIBS)
        set_target_properties(twill_scene PROPERTIES
            INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
    else()
        list(JOIN TWILL_SCENE_LINK_FLAGS " " pc_scene_libraries)
    endif()
    install(TARGETS twill_scene EXPORT twill)
    install(FILES include/twill/scene.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/twill)
    configure_file(cmake/twill-scene.pc.in twill-scene.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/twill-scene.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

if(TARGET twill_command)
    if(BUILD_SHARED_LIBS)
        file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
        set_target_properties(twill_command PROPERTIES
            INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${bin_to_lib})
    endif()
    install(TARGETS twill_command)
    install(FILES docs/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/twill OPTIONAL)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/build[^/]*/")
    include(CPack)
endif()
