lume_library(lume_timelapse PUBLIC lume_scene lume_media PRIVATE lume_analysis hwy::hwy)
