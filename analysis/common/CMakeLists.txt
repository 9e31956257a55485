lume_library(lume_analysis PUBLIC lume_math opencv::core opencv::imgproc PRIVATE hwy::hwy)
