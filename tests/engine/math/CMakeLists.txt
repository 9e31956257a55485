lume_tests(math_tests lume_math)
