lume_library(lume_test_support PUBLIC lume_core GTest::gtest)
target_compile_definitions(lume_test_support PRIVATE LUME_PROGRAM="${CMAKE_BINARY_DIR}/chronolume")
