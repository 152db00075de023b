minicu_file_tests(kernels MODES gpu check SLOW_MODES ptxas nvcc nvcc-gpu)
