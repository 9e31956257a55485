lume_library(lume_render PUBLIC lume_gpu lume_scene PRIVATE lume_media lume_shaders)
