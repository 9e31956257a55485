add_test(NAME Package.ContainsAllRequiredFilesAndDependencies COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test ${CMAKE_BINARY_DIR})
