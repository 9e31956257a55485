pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(libzstd REQUIRED IMPORTED_TARGET libzstd)
lume_library(lume_scene PUBLIC lume_math lume_settings PRIVATE lume_media nlohmann_json::nlohmann_json PkgConfig::libzip PkgConfig::libzstd)
