lume_library(lume_shapetime PUBLIC lume_media lume_scene lume_stereo PRIVATE hwy::hwy)
# Lets the compiler vectorise loops that clamp.
target_compile_options(lume_shapetime PRIVATE -fno-trapping-math -ffp-contract=off)
