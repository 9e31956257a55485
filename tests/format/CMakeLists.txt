lume_tests(format_tests lume_media)
add_dependencies(format_tests chronolume)
target_compile_definitions(format_tests PRIVATE LUME_FORMAT_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
