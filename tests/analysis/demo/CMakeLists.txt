lume_tests(demo_tests lume_demo lume_jobs lume_media lume_scene)
add_dependencies(demo_tests chronolume)
