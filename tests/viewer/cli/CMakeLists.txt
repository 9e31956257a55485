lume_tests(command_tests lume_fixtures lume_media lume_jobs lume_synthetic)
add_dependencies(command_tests chronolume)
target_compile_definitions(command_tests PRIVATE LUME_SOURCE_DIR="${CMAKE_SOURCE_DIR}")
