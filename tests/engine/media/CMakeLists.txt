pkg_check_modules(media_fixtures REQUIRED IMPORTED_TARGET libtiff-4)
lume_tests(media_tests lume_media PkgConfig::media_fixtures rapidcheck)
