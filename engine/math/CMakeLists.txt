find_package(Eigen3 REQUIRED NO_MODULE)
lume_library(lume_math PUBLIC lume_core PRIVATE Eigen3::Eigen)
