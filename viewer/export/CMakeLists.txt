lume_library(lume_export PUBLIC lume_output lume_project)
