lume_tests(timelapse_tests lume_timelapse lume_synthetic hwy::hwy)
