lume_library(lume_settings PUBLIC lume_core)
