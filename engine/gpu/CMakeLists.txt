find_package(Vulkan REQUIRED)
lume_library(lume_gpu PUBLIC lume_core Vulkan::Vulkan)
