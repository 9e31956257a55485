lume_tests(stereo_tests lume_stereo lume_synthetic hwy::hwy)
