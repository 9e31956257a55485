pkg_check_modules(sdl2 REQUIRED IMPORTED_TARGET sdl2)
# Dear ImGui has no build system of its own, so each distribution describes it in another way.
find_package(imgui CONFIG QUIET)
if(NOT imgui_FOUND)
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
    find_path(IMGUI_BACKENDS imgui_impl_vulkan.h HINTS ${imgui_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)
    target_include_directories(PkgConfig::imgui INTERFACE ${IMGUI_BACKENDS})
    add_library(imgui::imgui ALIAS PkgConfig::imgui)
endif()
find_file(INTER_FONT Inter-Medium.otf PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter inter rsms-inter-fonts REQUIRED)
lume_embed(lume_fonts ui embedded_fonts ${INTER_FONT})
lume_library(lume_ui PUBLIC lume_export lume_jobs lume_show PRIVATE
    lume_demo lume_fonts lume_media lume_shapetime lume_timelapse imgui::imgui PkgConfig::sdl2)
