lume_library(lume_stereo
    PUBLIC lume_analysis
    PRIVATE hwy::hwy opencv::features2d opencv::flann)
# Lets the compiler vectorise clamping loops, and keeps results independent of the instruction set.
target_compile_options(lume_stereo PRIVATE -fno-trapping-math -ffp-contract=off)
