lume_library(lume_report PUBLIC lume_media lume_scene)
