lume_tests(project_tests lume_fixtures lume_media lume_export lume_jobs)
target_compile_definitions(project_tests PRIVATE LUME_SOURCE_DIR="${CMAKE_SOURCE_DIR}")
