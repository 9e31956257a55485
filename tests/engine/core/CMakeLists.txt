lume_tests(core_tests lume_core)
