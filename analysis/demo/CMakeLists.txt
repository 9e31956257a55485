lume_library(lume_demo PUBLIC lume_core PRIVATE lume_output lume_synthetic)
