pkg_check_modules(stills REQUIRED IMPORTED_TARGET libjpeg libpng libtiff-4 libwebp libwebpdemux libraw_r libexif lcms2 stb zlib)
# LibRaw asks for -fopenmp, which only its own code needs, and which clang cannot link without a further package.
set_target_properties(PkgConfig::stills PROPERTIES INTERFACE_LINK_OPTIONS "")
# It also names the shared libstdc++, which would take precedence over the static one.
list(FILTER stills_LINK_LIBRARIES EXCLUDE REGEX "stdc\\+\\+")
set_target_properties(PkgConfig::stills PROPERTIES INTERFACE_LINK_LIBRARIES "${stills_LINK_LIBRARIES}")
# Headers only: ffmpeg.cpp loads the libraries on first use.
pkg_check_modules(ffmpeg REQUIRED libavformat libavcodec libavutil libswscale)
lume_library(lume_media PUBLIC lume_math PRIVATE PkgConfig::stills hwy::hwy ${CMAKE_DL_LIBS})
target_include_directories(lume_media SYSTEM PRIVATE ${ffmpeg_INCLUDE_DIRS})
