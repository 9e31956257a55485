lume_library(lume_synthetic PUBLIC lume_media)
