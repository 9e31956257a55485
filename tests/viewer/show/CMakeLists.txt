pkg_check_modules(show_sdl2 REQUIRED IMPORTED_TARGET sdl2)
lume_tests(show_tests lume_fixtures lume_show lume_synthetic lume_ui PkgConfig::show_sdl2)
add_dependencies(show_tests chronolume)
