find_package(spdlog REQUIRED)
pkg_check_modules(liblo REQUIRED IMPORTED_TARGET liblo)
lume_library(lume_show PUBLIC lume_export PRIVATE lume_jobs nlohmann_json::nlohmann_json PkgConfig::liblo spdlog::spdlog)
