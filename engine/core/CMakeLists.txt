lume_library(lume_core PUBLIC glm::glm PRIVATE TBB::tbb)
