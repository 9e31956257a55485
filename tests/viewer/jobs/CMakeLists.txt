lume_tests(job_tests lume_jobs lume_media lume_synthetic)
