lume_tests(layout_tests lume_core)
target_compile_definitions(layout_tests PRIVATE LUME_SOURCE_DIR="${CMAKE_SOURCE_DIR}")
