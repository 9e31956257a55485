pkg_check_modules(XCB REQUIRED IMPORTED_TARGET xcb)
lume_tests(window_tests PkgConfig::XCB lume_fixtures lume_media lume_project lume_synthetic)
add_dependencies(window_tests chronolume)
