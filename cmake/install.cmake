# Install rules and the Debian package. The shaders, looks and font are embedded in the executable.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME package)
set(data_directory ${CMAKE_INSTALL_DATADIR})
set(manual_directory ${data_directory}/doc/chronolume)

install(TARGETS chronolume)
install(FILES assets/chronolume.desktop DESTINATION ${data_directory}/applications)
install(FILES assets/chronolume.svg DESTINATION ${data_directory}/icons/hicolor/scalable/apps)
install(FILES assets/chronolume-mime.xml DESTINATION ${data_directory}/mime/packages RENAME chronolume.xml)
install(CODE "
    set(unit_template [[${CMAKE_SOURCE_DIR}/assets/chronolume-kiosk.service.in]])
    set(unit_file [[${CMAKE_BINARY_DIR}/kiosk-unit/chronolume-kiosk.service]])
    set(bin_directory [[${CMAKE_INSTALL_BINDIR}]])
    set(unit_directory [[${data_directory}/systemd/user]])")
install(SCRIPT cmake/install_kiosk_unit.cmake)
install(FILES README.md LICENSE DESTINATION ${manual_directory})
install(DIRECTORY docs DESTINATION ${manual_directory})
install(FILES LICENSE DESTINATION ${manual_directory} RENAME copyright)
# Debian's copyright files for the font and libraries that are compiled into the executable.
foreach(package fonts-inter libcli11-dev libeigen3-dev libglm-dev libimgui-dev libstb-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${manual_directory}/built-in RENAME ${package} OPTIONAL)
endforeach()

# Updates the MIME and desktop databases after a direct install. For a package, the package manager does this.
install(CODE "
    if(NOT DEFINED ENV{DESTDIR})
        execute_process(COMMAND update-mime-database \"\${CMAKE_INSTALL_PREFIX}/${data_directory}/mime\" ERROR_QUIET)
        execute_process(COMMAND update-desktop-database \"\${CMAKE_INSTALL_PREFIX}/${data_directory}/applications\" ERROR_QUIET)
    endif()")

# dpkg-shlibdeps detects linked libraries. FFmpeg and the Vulkan driver are loaded at run time, so they are listed here.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(runtime_packages "mesa-vulkan-drivers | vulkan-icd")
foreach(library libavcodec libavformat libavutil libswscale)
    string(REGEX MATCH "^[0-9]+" major_version "${ffmpeg_${library}_VERSION}")
    list(APPEND runtime_packages ${library}${major_version})
endforeach()
list(JOIN runtime_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

set(CPACK_GENERATOR DEB)
# Packaging by component leaves the install_manifest.txt of a direct install unchanged.
set(CPACK_INSTALL_CMAKE_PROJECTS ${CMAKE_BINARY_DIR} ${PROJECT_NAME} package /)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_NAME chronolume)
set(CPACK_PACKAGE_CONTACT "The Chronolume authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "time-lapse relighting and shape-time photography")
set(CPACK_PACKAGE_DESCRIPTION
    "Chronolume turns footage from a fixed camera into a scene that can be\nscrubbed, relit and restyled in real time, exported as video or shown in a\nkiosk.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
include(CPack)
